#include "verdicts/query.h"

#include "store/cell_labels.h"
#include "verdicts/probes.h"

#include <math.h>

#define USE_REACH "'reach' counts a run that never gets to a value"

typedef struct {
    const Inquiry *inquiry;
    const GPtrArray *cells;
    Excerpt *excerpt;
    guint first_rows;
    bool are_outcomes; /* every row so far is a whole number of folds, as a share of them */
} Reader;

static void add_mean(GArray *samples, const GArray *numbers) {
    double sum = 0;
    for (guint i = 0; i < numbers->len; i++)
        sum += g_array_index(numbers, double, i);
    g_array_append_vals(samples, &(Sample){numbers->len ? sum / numbers->len : NAN, 0}, 1);
}

/* The trials of such a setting are neither checked nor given the repeats that the others get. */
static char *unselected_setting(const Reader *reader) {
    const GPtrArray *all = reader->inquiry->cells;
    excerpt_load(reader->excerpt, reader->cells, 1);
    for (guint c = 0; c < all->len; c++) {
        if (g_ptr_array_find((GPtrArray *)reader->cells, all->pdata[c], NULL) ||
            !probe_reads_cell(reader->excerpt, all->pdata[c], reader->cells))
            continue;
        g_autofree char *label = label_of_cell(all->pdata[c], all);
        return g_strdup_printf("its query reads %s, which 'only' or :dataset leaves out", label);
    }
    return NULL;
}

static char *lost_rows(const Reader *reader, guint rows, guint others, size_t repeat) {
    if (others || !rows)
        return g_strdup_printf("its query gives %s in repeat %zu; " USE_REACH,
                               others ? "a row that is no number" : "no row", repeat);
    guint most = probe_most_numbers(reader->excerpt);
    if (most > rows)
        return g_strdup_printf(
            "its query keeps only %u of %u rows in repeat %zu, by their values; " USE_REACH, rows,
            most, repeat);
    if (rows != reader->first_rows)
        return g_strdup_printf(
            "its query gives %u rows in repeat 1 and %u in repeat %zu; " USE_REACH,
            reader->first_rows, rows, repeat);
    for (guint c = 0; c < reader->cells->len; c++) {
        if (probe_counts_trial(reader->excerpt, reader->cells->pdata[c]))
            continue;
        g_autofree char *label = label_of_cell(reader->cells->pdata[c], reader->inquiry->cells);
        return g_strdup_printf(
            "its query drops repeat %zu of %s; 'only' can leave a setting out, and " USE_REACH,
            repeat, label);
    }
    return NULL;
}

/* Returns why the repeat cannot be used, or NULL. */
static char *read_repeat(Samples *samples, Reader *reader, size_t repeat) {
    excerpt_load(reader->excerpt, reader->cells, repeat);
    guint others = 0;
    g_autoptr(GArray) numbers = excerpt_numbers(reader->excerpt, &others);
    if (repeat == 1)
        reader->first_rows = numbers->len;
    char *lost = lost_rows(reader, numbers->len, others, repeat);
    if (lost)
        return lost;
    add_mean(samples->values, numbers);
    for (guint i = 0; i < numbers->len; i++) {
        double number = g_array_index(numbers, double, i);
        reader->are_outcomes &=
            fabs(number) <= 1 && fabs(remainder(number * (double)MAX(samples->folds, 1), 1)) < 1e-9;
    }
    for (size_t fold = 1; fold <= samples->folds; fold++) {
        excerpt_show_fold(reader->excerpt, fold);
        g_autoptr(GArray) on_fold = excerpt_numbers(reader->excerpt, NULL);
        add_mean(samples->fold_values, on_fold);
    }
    return NULL;
}

/* A 0 may be an outcome or an exact difference. Only the first stays small whatever the values. */
static void note_share(Samples *samples, const Reader *reader) {
    double low = 0, high = 0;
    excerpt_load(reader->excerpt, reader->cells, 1);
    probe_range(reader->excerpt, reader->cells, &low, &high);
    samples->is_share = low >= -1 && high <= 1;
    samples->is_positive = samples->is_share && low >= 0;
    for (guint r = 0; r < samples->values->len; r++)
        samples->is_positive &= g_array_index(samples->values, Sample, r).ours >= 0;
}

Lack read_query(Samples *samples, const Inquiry *inquiry, const Comparison *comparison) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Excerpt) excerpt =
        excerpt_new(inquiry->database, inquiry->spec->experiment,
                    cell_text(comparison->cells->pdata[0], "dataset"), inquiry->spec->sql, &error);
    if (!excerpt)
        return (Lack){g_strdup(error->message), NOT_RUN, false};
    Reader reader = {inquiry, comparison->cells, excerpt, .are_outcomes = true};
    g_autofree char *reason = unselected_setting(&reader);
    for (size_t repeat = 1; repeat <= samples->repeats && !reason; repeat++)
        reason = read_repeat(samples, &reader, repeat);
    if (!reason && reader.are_outcomes)
        note_share(samples, &reader);
    if (!excerpt_check(excerpt, &error))
        return (Lack){g_strdup(error->message), NOT_RUN, false};
    return (Lack){g_steal_pointer(&reason), INCONCLUSIVE, false};
}
