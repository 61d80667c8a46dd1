#include "verdicts/probes.h"

#include <math.h>

/* The middle ones are for conditions on logarithms, ratios and shares. */
static const double constants[] = {-1e100, 1e100, 0, 1e-100, 1};
enum { CONSTANTS = G_N_ELEMENTS(constants) };

static bool gives_other_than(Excerpt *excerpt, const GArray *before) {
    g_autoptr(GArray) now = excerpt_numbers(excerpt, NULL);
    bool differs = now->len != before->len;
    for (guint i = 0; i < now->len && !differs; i++)
        differs = g_array_index(now, double, i) != g_array_index(before, double, i);
    return differs;
}

guint probe_most_numbers(Excerpt *excerpt) {
    guint most = 0;
    for (size_t i = 0; i < CONSTANTS; i++) {
        excerpt_replace(excerpt, NULL, constants[i]);
        g_autoptr(GArray) numbers = excerpt_numbers(excerpt, NULL);
        most = MAX(most, numbers->len);
    }
    excerpt_restore(excerpt, NULL);
    return most;
}

/* A change to one cell, which is made and undone. It tells whether the numbers moved. */
typedef bool (*Change)(Excerpt *excerpt, const StoredCell *cell, const GArray *before);

static bool blank(Excerpt *excerpt, const StoredCell *cell, const GArray *before) {
    excerpt_replace(excerpt, cell, NAN);
    bool moved = gives_other_than(excerpt, before);
    excerpt_restore(excerpt, cell);
    return moved;
}

static bool make_extreme(Excerpt *excerpt, const StoredCell *cell, const GArray *before) {
    bool moved = false;
    for (size_t i = 0; i < CONSTANTS && !moved; i++) {
        excerpt_replace(excerpt, cell, constants[i]);
        moved = gives_other_than(excerpt, before);
    }
    excerpt_restore(excerpt, cell);
    return moved;
}

static bool hide(Excerpt *excerpt, const StoredCell *cell, const GArray *before) {
    excerpt_set_hidden(excerpt, cell, true);
    bool moved = gives_other_than(excerpt, before);
    excerpt_set_hidden(excerpt, cell, false);
    return moved;
}

static bool moves_now(Excerpt *excerpt, const StoredCell *cell, Change change) {
    excerpt_restore(excerpt, cell);
    g_autoptr(GArray) before = excerpt_numbers(excerpt, NULL);
    return change(excerpt, cell, before);
}

/* A maximum rightly passes over all trials but one. So the change is also tried while the other
 * cells' values are NULL, and while they are each constant. */
static bool ever_moves(Excerpt *excerpt, const StoredCell *cell, Change change) {
    bool moved = moves_now(excerpt, cell, change);
    for (size_t i = 0; i <= CONSTANTS && !moved; i++) {
        excerpt_replace(excerpt, NULL, i ? constants[i - 1] : NAN);
        moved = moves_now(excerpt, cell, change);
    }
    excerpt_restore(excerpt, NULL);
    return moved;
}

/* If its own values are as good as none while others would count, it is dropped for them. A query
 * that reads no values at all, such as one for the last step, must at least notice the trial. */
bool probe_counts_trial(Excerpt *excerpt, const StoredCell *cell) {
    return ever_moves(excerpt, cell, blank) ||
           (!ever_moves(excerpt, cell, make_extreme) && ever_moves(excerpt, cell, hide));
}

/* The cell gets a copy of a loaded trial, so the answer does not depend on whether it has run. */
bool probe_reads_cell(Excerpt *excerpt, const StoredCell *cell, const GPtrArray *loaded) {
    g_autoptr(GArray) before = excerpt_numbers(excerpt, NULL);
    excerpt_add_copy(excerpt, cell, loaded->pdata[0]);
    bool moved = gives_other_than(excerpt, before) || make_extreme(excerpt, cell, before);
    excerpt_set_hidden(excerpt, cell, true);
    return moved;
}

void probe_range(Excerpt *excerpt, const GPtrArray *cells, double *low, double *high) {
    for (guint c = 0; c < cells->len; c++) {
        for (size_t i = 0; i < CONSTANTS; i++) {
            excerpt_replace(excerpt, cells->pdata[c], constants[i]);
            g_autoptr(GArray) numbers = excerpt_numbers(excerpt, NULL);
            for (guint n = 0; n < numbers->len; n++) {
                *low = fmin(*low, g_array_index(numbers, double, n));
                *high = fmax(*high, g_array_index(numbers, double, n));
            }
        }
        excerpt_restore(excerpt, cells->pdata[c]);
    }
}
