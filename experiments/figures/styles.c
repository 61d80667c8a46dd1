#include "figures/styles.h"

#include "base/text.h"

#include <math.h>

enum { BLACK = 0x000000, SERIES_DASHES = 3 };

static double channel(unsigned colour, int shift) {
    return (colour >> shift) & 0xff;
}

static unsigned blend(unsigned from, unsigned to, double share) {
    unsigned blended = 0;
    for (int shift = 0; shift <= 16; shift += 8)
        blended |= (unsigned)lround((1 - share) * channel(from, shift) + share * channel(to, shift))
                   << shift;
    return blended;
}

unsigned style_darker(unsigned colour) {
    return blend(colour, BLACK, 0.45);
}

static double lightness(unsigned colour) {
    return (0.299 * channel(colour, 16) + 0.587 * channel(colour, 8) + 0.114 * channel(colour, 0)) /
           255;
}

/* Shades run from dark to light, and the one nearest to `colour` is `colour` itself. */
static unsigned shade(unsigned colour, int index, int count) {
    const double darkest = 0.26, lightest = 0.7;
    if (count == 1)
        return colour;
    double own = lightness(colour);
    double gap = (lightest - darkest) / (count - 1);
    double nearest = round((CLAMP(own, darkest, lightest) - darkest) / gap);
    double wanted = darkest + gap * index;
    if (index == nearest)
        return colour;
    return wanted < own ? blend(colour, BLACK, 1 - wanted / own)
                        : blend(colour, STYLE_WHITE, (wanted - own) / (1 - own));
}

/* Okabe and Ito's colours, which colour-blind readers can tell apart. */
static const unsigned palette[] = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                   0xe69f00, 0x56b4e9, 0x000000};

/* Those while they last, and otherwise a ramp from blue to orange. */
static unsigned palette_colour(int index, int count) {
    return count <= (int)G_N_ELEMENTS(palette) ? palette[index]
                                               : blend(0x003a8c, 0xf5b000, index / (count - 1.0));
}

/* A method has one colour in every figure. They suit colour-blind readers. */
static unsigned own_colour(const StoredCell *cell) {
    static const struct {
        const char *methods;
        unsigned colour;
    } colours[] = {
        {"flat", 0x0072b2},          {"polar", 0xd55e00},          {"affine-invariant", 0x332288},
        {"log-euclidean", 0x44aa99}, {"auto", 0xee3377},           {"sgd", 0x117733},
        {"oja", 0x999933},           {"itml|logdet-kl", 0x009e73}, {"lego", 0xcc79a7},
        {"pola", 0xe69f00},          {"lmnn", 0x56b4e9},           {"ksr", 0x882255},
        {"mvu", 0x785ef0},           {"pca|kpca", 0x000000},       {"euclidean", 0x777777},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(colours); i++)
        if (words_include(colours[i].methods, cell_text(cell, "algorithm")))
            return colours[i].colour;
    return 0xaa4499;
}

/* Numbers texts in the order in which they first come. */
static int number_of(GPtrArray *seen, const char *text) {
    guint index = seen->len;
    if (!g_ptr_array_find_with_equal_func(seen, text, g_str_equal, &index))
        g_ptr_array_add(seen, g_strdup(text));
    return (int)index;
}

static const StoredCell *cell_of_series(const Grouping *grouping, guint index) {
    const Group *series = grouping->series->pdata[index];
    return series->cells->pdata[0];
}

static Style style_by_algorithm(const Grouping *grouping, guint index) {
    const StoredCell *cell = cell_of_series(grouping, index);
    int before = 0, siblings = 0;
    for (guint i = 0; i < grouping->series->len; i++) {
        if (own_colour(cell_of_series(grouping, i)) == own_colour(cell)) {
            before += i < index;
            siblings++;
        }
    }
    /* With no other algorithm to be mistaken for, hues tell series apart better than shades. */
    int count = (int)grouping->series->len, marker = (int)index % STYLE_SHAPES;
    if (grouping->across_methods || (count > 1 && siblings == count))
        return (Style){palette_colour((int)index, count), (int)index % SERIES_DASHES, marker};
    return (Style){shade(own_colour(cell), before, siblings), before, marker};
}

static char *uncoloured_values(const FigureSpec *spec, const Grouping *grouping,
                               const StoredCell *cell) {
    GString *values = g_string_new(NULL);
    for (guint i = 0; i < grouping->series_keys->len; i++) {
        const char *key = grouping->series_keys->pdata[i];
        const char *text = grouping_series_text(spec, cell, key);
        if (g_ascii_strcasecmp(key, spec->colour) != 0)
            g_string_append_printf(values, "%s\n", text ? text : "");
    }
    return g_string_free(values, false);
}

static void style_by_key(const FigureSpec *spec, const Grouping *grouping, Style *styles) {
    g_autoptr(GPtrArray) hues = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) variants = g_ptr_array_new_with_free_func(g_free);
    g_autofree int *hue_of = g_new(int, grouping->series->len);
    const guint count = grouping->series->len;
    for (guint i = 0; i < count; i++) {
        const StoredCell *cell = cell_of_series(grouping, i);
        const char *value = cell_text(cell, spec->colour);
        g_autofree char *others = uncoloured_values(spec, grouping, cell);
        hue_of[i] = value ? number_of(hues, value) : -1;
        styles[i].dash = number_of(variants, others);
    }
    for (guint i = 0; i < count; i++) {
        Style *style = &styles[i];
        style->colour = hue_of[i] < 0 ? STYLE_GREY : palette_colour(hue_of[i], (int)hues->len);
        /* Solid against dashed is clear without markers, which crowd a bundle of curves. */
        bool plain = spec->type == FIGURE_CURVES && variants->len <= 2;
        style->marker = plain ? STYLE_NO_MARKER : style->dash % STYLE_SHAPES;
        if (spec->type == FIGURE_BARS)
            style->colour = shade(style->colour, style->dash, (int)variants->len);
    }
}

Style *styles_choose(const FigureSpec *spec, const Grouping *grouping) {
    Style *styles = g_new0(Style, grouping->series->len);
    if (*spec->colour)
        style_by_key(spec, grouping, styles);
    else
        for (guint i = 0; i < grouping->series->len; i++)
            styles[i] = style_by_algorithm(grouping, i);
    return styles;
}

/* Seven colours and eight markers go round at different paces. */
Style style_of_label(guint index) {
    static const int markers[] = {
        0, 2, STYLE_SHAPES + 1, STYLE_PLUS, 4, STYLE_SHAPES, STYLE_CROSS, STYLE_SHAPES + 3};
    return (Style){palette[index % G_N_ELEMENTS(palette)], 0,
                   markers[index % G_N_ELEMENTS(markers)]};
}
