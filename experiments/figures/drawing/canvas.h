/* Text and pens in gnuplot's language. Lengths are in points, from the page's top left corner.
 * Users' text enters a script through canvas_quote() alone. */
#pragma once

#include "figures/styles.h"

typedef struct {
    double left, top, width, height;
} Box;

typedef enum { TEXT_LEFT, TEXT_CENTRED, TEXT_UPWARDS } TextLayout;

enum { FONT_SMALL = 8, FONT_NORMAL = 9, FONT_LABEL = 10, FONT_TITLE = 11 };

/* Like printf, with each # standing for the next of `numbers`, written in no locale. */
void canvas_write(GString *script, const char *pattern, const double *numbers);
#define canvas_numbers(script, pattern, ...)                                                       \
    canvas_write(script, pattern, (const double[]){__VA_ARGS__})

/* Appends an expression whose value is the text, on one line. */
void canvas_quote(GString *script, const char *words);

/* An estimate that errs on the wide side. */
double canvas_text_width(const char *text, int font);

/* The height of `text` when it is wrapped to `width`. */
double canvas_text_height(const char *text, int font, double width);

/* Wraps `text` to the box's width and writes it from its top, or for TEXT_UPWARDS to its height
 * and from its left. Returns the room that the lines take. */
double canvas_text(GString *script, const char *text, int font, TextLayout layout, Box box);

/* Each appends options of a plot element, an arrow or a label. */
void canvas_colour(GString *script, const char *option, unsigned colour);
void canvas_pen(GString *script, const Style *style, double width);
void canvas_marker(GString *script, const Style *style, double size);
