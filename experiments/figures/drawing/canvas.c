#include "figures/drawing/canvas.h"

#include "base/text.h"
#include "figures/labels.h"

#include <string.h>

static const double LINE_SPACING = 1.35;

void canvas_write(GString *script, const char *pattern, const double *numbers) {
    for (; *pattern; pattern++) {
        if (*pattern == '#')
            g_string_append(script, number_rounded(*numbers++, 14).text);
        else
            g_string_append_c(script, *pattern);
    }
}

/* In units of the font size, for DejaVu Sans. */
static double letter_width(gunichar letter) {
    if (letter >= 128)
        return g_unichar_iswide(letter) ? 1 : 0.7;
    if (strchr(" ,.:;'ijlI|", (int)letter))
        return 0.32;
    if (strchr("frt()[]-/!", (int)letter))
        return 0.41;
    if (strchr("mwMW%@=+<>#&", (int)letter))
        return 0.95;
    return g_ascii_isupper(letter) ? 0.75 : 0.64;
}

double canvas_text_width(const char *text, int font) {
    g_autofree char *line = label_on_one_line(text);
    double width = 0;
    for (const char *c = line; *c; c = g_utf8_next_char(c))
        width += font * letter_width(g_utf8_get_char(c));
    return width;
}

/* Breaks at the last space that fits, or else within the word. */
static const char *end_of_line(const char *text, int font, double width) {
    const char *space = NULL;
    double used = 0;
    const char *c = text;
    for (; *c; c = g_utf8_next_char(c)) {
        space = *c == ' ' ? c : space;
        used += font * letter_width(g_utf8_get_char(c));
        if (used > width && c != text)
            return space ? space : c;
    }
    return c;
}

static GPtrArray *wrap(const char *text, int font, double width) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *clean = label_on_one_line(text);
    for (const char *start = g_strstrip(clean); *start; start += strspn(start, " ")) {
        const char *end = end_of_line(start, font, width);
        g_ptr_array_add(lines, g_strndup(start, (size_t)(end - start)));
        start = end;
    }
    return lines;
}

double canvas_text_height(const char *text, int font, double width) {
    g_autoptr(GPtrArray) lines = wrap(text, font, width);
    return LINE_SPACING * font * lines->len;
}

/* Backquotes are harmless between single quotes. gnuplot misreads a doubled quote at the start or
 * beside another, so each quote is joined on as a string of its own. */
void canvas_quote(GString *script, const char *words) {
    g_autofree char *line = label_on_one_line(words);
    g_autoptr(GString) text = g_string_new(line);
    g_string_replace(text, "'", "'.\"'\".'", 0);
    /* The search for @macros loses track of mixed quotes, so it must find no @. */
    g_string_replace(text, "@", "'.\"\\100\".'", 0);
    /* The SVG terminal would pass these on as markup. A zero-width space parts them. */
    g_string_replace(text, "&#", "&\u200b#", 0);
    g_string_replace(text, "]]>", "]]\u200b>", 0);
    g_string_append_printf(script, "'%s'", text->str);
}

double canvas_text(GString *script, const char *text, int font, TextLayout layout, Box box) {
    bool upwards = layout == TEXT_UPWARDS;
    g_autoptr(GPtrArray) lines = wrap(text, font, upwards ? box.height : box.width);
    for (guint i = 0; i < lines->len; i++) {
        double depth = (i + 0.5) * font * LINE_SPACING;
        double along = layout == TEXT_CENTRED ? box.width / 2 : 0;
        g_string_append(script, "set label ");
        canvas_quote(script, lines->pdata[i]);
        canvas_numbers(script, " at screen X(#), Y(#) font ',#' noenhanced",
                       box.left + (upwards ? depth : along),
                       box.top + (upwards ? box.height / 2 : depth), font);
        g_string_append_printf(script, " %s%s\n", layout == TEXT_LEFT ? "left" : "center",
                               upwards ? " rotate by 90" : "");
    }
    return LINE_SPACING * font * lines->len;
}

void canvas_colour(GString *script, const char *option, unsigned colour) {
    g_string_append_printf(script, " %s rgb '#%06x'", option, colour);
}

void canvas_pen(GString *script, const Style *style, double width) {
    static const char *const dashes[] = {"solid",  "(8,4)",         "(2,3)", "(9,3,2,3)",
                                         "(14,4)", "(9,3,2,3,2,3)", "(4,6)"};
    canvas_colour(script, "lc", style->colour);
    canvas_numbers(script, " lw #", width);
    g_string_append_printf(script, " dt %s", dashes[style->dash % (int)G_N_ELEMENTS(dashes)]);
}

void canvas_marker(GString *script, const Style *style, double size) {
    /* Circle, square, two triangles, diamond and pentagon, in the order that styles.h gives. */
    static const int point_types[] = {7, 5, 9, 11, 13, 15, 6, 4, 8, 10, 12, 14, 1, 2};
    int type = point_types[MAX(style->marker, 0) % (int)G_N_ELEMENTS(point_types)];
    canvas_numbers(script, " pt # ps #*dot", type, size);
}
