#include "verdicts/recommendation.h"

#include "verdicts/pairing.h"

#include <math.h>

static const char *name_of(const StoredCell *cell) {
    return cell_text(cell, "method");
}

static Interval compare_errors(Database *database, const StoredCell *ours, const StoredCell *theirs,
                               double tail) {
    g_auto(Samples) samples = samples_new();
    read_paired_samples(&samples, database, ours, theirs, "error");
    return interval_of(&samples, ours == theirs ? OF_VALUE : OF_DIFFERENCE, ON_NEW_DATA, tail);
}

static void append_list(GString *text, const char *opening, const GPtrArray *items,
                        const char *closing) {
    for (guint i = 0; i < items->len; i++)
        g_string_append_printf(text, "%s%s%s",
                               !i                   ? opening
                               : i + 1 < items->len ? ", "
                                                    : " and ",
                               (char *)items->pdata[i], i + 1 < items->len ? "" : closing);
}

char *recommend_method(Database *database, const char *experiment, double majority_error,
                       GString *sentences) {
    g_autoptr(GPtrArray) cells = cells_read(database, experiment);
    /* The best of several is picked after the fact, so each test gets a share of the 5%. */
    double tail = 0.05 / MAX(cells->len * (cells->len - 1), 2);
    const StoredCell *best = NULL;
    Interval least = {.estimate = INFINITY};
    for (guint i = 0; i < cells->len; i++) {
        const StoredCell *cell = cells->pdata[i];
        Interval error = compare_errors(database, cell, cell, 0.05 / cells->len);
        if (!cell->failed && cell->ended == cell->planned && error.estimate < least.estimate) {
            best = cell;
            least = error;
        }
    }
    if (!best)
        return NULL;
    g_autoptr(GPtrArray) beaten = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) close = g_ptr_array_new_with_free_func(g_free), broken = g_ptr_array_new();
    for (guint i = 0; i < cells->len; i++) {
        const StoredCell *other = cells->pdata[i];
        Interval gap = compare_errors(database, best, other, tail);
        if (other->failed)
            g_ptr_array_add(broken, (char *)name_of(other));
        else if (other != best)
            g_ptr_array_add(gap.high < 0 ? beaten : close,
                            g_strdup_printf("%s (%.1f%%)", name_of(other), 100 * gap.reference));
    }
    if (least.high >= majority_error)
        g_string_append_printf(
            sentences,
            "No method clearly beats always predicting the majority class, whose "
            "error is %.1f%%.\nThe least error is that of %s, %.1f%%.\n",
            100 * majority_error, name_of(best), 100 * least.estimate);
    else
        g_string_append_printf(sentences, "Use %s: it has the least error, %.1f%%.\n",
                               name_of(best), 100 * least.estimate);
    append_list(sentences, "Its lead over ", beaten,
                " is real, by the corrected test for new data.\n");
    append_list(sentences, "Its lead over ", close, " may be the luck of this sample.\n");
    append_list(sentences, "Trials of ", broken, " diverged or failed.\n");
    return g_strdup(name_of(best));
}
