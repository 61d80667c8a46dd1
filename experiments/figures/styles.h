/* The colour, dashes and marker of each series. */
#pragma once

#include "figures/grouping.h"

enum {
    STYLE_GREY = 0x808080,
    STYLE_BLACK = 0x202020,
    STYLE_WHITE = 0xffffff,
    STYLE_NO_MARKER = -1
};

/* Markers come filled, then hollow in the same shapes, then as a plus and a cross. Series take the
 * filled ones, and leave the hollow ones to published values. */
enum { STYLE_SHAPES = 6, STYLE_PLUS = 2 * STYLE_SHAPES, STYLE_CROSS };

typedef struct {
    unsigned colour; /* 0xrrggbb */
    int dash;        /* from 0, which is solid */
    int marker;      /* from 0 */
} Style;

/* A Style for each of the grouping's series. Free with g_free(). */
Style *styles_choose(const FigureSpec *spec, const Grouping *grouping);

/* For the dots of one class among many. The first 56 differ in colour or marker. */
Style style_of_label(guint index);

unsigned style_darker(unsigned colour);
