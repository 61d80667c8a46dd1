/* Both rules measure a sample's absolute deviations from its median, apart from those that are 0.
 * Winsorising puts the limits at three times their 98th percentile. */
#include "preprocess/limits.h"

#include "base/growth.h"

#include <float.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

enum { MOST_SAMPLED = 500, WIDEST_SPARSE = 4096, ONE_IN = 50, FEW_VALUES = 10 };

bool limits_init(Limits *limits, size_t dim, GError **error) {
    return ALLOCATE(limits->low, dim, error) && ALLOCATE(limits->high, dim, error);
}

void limits_clear(Limits *limits) {
    g_free(limits->low);
    g_free(limits->high);
}

typedef struct {
    double *columns; /* `room` values of each */
    size_t room, count, seen, spacing;
} Sample;

static void add_row(void *context, RowView row, double label G_GNUC_UNUSED) {
    Sample *sample = context;
    if (sample->seen++ % sample->spacing || sample->count == sample->room)
        return;
    for (size_t at = 0; at < row.count; at++)
        sample->columns[(row.columns ? row.columns[at] : at) * sample->room + sample->count] =
            row.values[at];
    sample->count++;
}

/* Rows in memory may be sorted, so the sample is spread over them. A stream's are shuffled. */
static bool draw_sample(Sample *sample, const Rows *rows, GError **error) {
    *sample = (Sample){.room = MIN(rows->count, MOST_SAMPLED), .spacing = 1};
    if (!ALLOCATE(sample->columns, sample->room * rows->dim, error))
        return false;
    for (size_t i = 0; !rows->stream && i < sample->room; i++)
        add_row(sample, row_at(rows, i * rows->count / sample->room), 0);
    for (size_t chunk = 0;
         rows->stream && chunk < rows->stream->chunks && sample->count < sample->room; chunk++)
        if (!stream_visit(rows->stream, chunk, add_row, sample, error))
            return false;
    return true;
}

/* How many of the deviations come before the first that is `ratio` times the one before it. The
 * search starts at `first`. Values beyond such a gap are no tail, but codes for "unknown". */
static size_t count_below_gap(double *deviations, size_t count, size_t first, double ratio) {
    gsl_sort(deviations, 1, count);
    size_t below = MAX(first, 1);
    while (below < count && deviations[below] < ratio * deviations[below - 1])
        below++;
    return MIN(below, count);
}

static double percentile_98(double *deviations, size_t count) {
    return gsl_stats_select(deviations, 1, count, count - 1 - (count > 1) - count / ONE_IN);
}

/* A narrower gap will do if all that lie beyond it are equal, as a code such as −99 is. */
static double winsorising_reach(double *deviations, size_t count, bool *has_codes) {
    static const double GAP = 10, WIDE_GAP = 100;
    double large = percentile_98(deviations, count);
    if (count < 2 * FEW_VALUES || large <= GAP * gsl_stats_select(deviations, 1, count, count / 2))
        return 3 * large;
    size_t below = count_below_gap(deviations, count, count / 2, GAP);
    if (below < count && deviations[below] < deviations[count - 1])
        below = count_below_gap(deviations, count, count / 2, WIDE_GAP);
    *has_codes |= below < count;
    return 3 * percentile_98(deviations, below);
}

/* A sample's largest value is no bound on the others', so this leaves much room above it. */
static double dropping_reach(double *deviations, size_t count) {
    static const double GAP = 30;
    if (count < FEW_VALUES)
        return INFINITY;
    size_t below = count_below_gap(deviations, count, count - 1 - count / 5, GAP);
    return deviations[below - 1] * (below < count ? GAP / 2 : 100);
}

static void set_limits(Limits *limits, size_t j, double *values, size_t count) {
    size_t known = 0, differing = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            values[known++] = values[i];
    double median = known ? gsl_stats_select(values, 1, known, known / 2) : 0;
    for (size_t i = 0; i < known; i++)
        if (fabs(values[i] - median) > 8 * DBL_EPSILON * fabs(median))
            values[differing++] = fabs(values[i] - median);
    double reach = !differing      ? INFINITY
                   : limits->drops ? dropping_reach(values, differing)
                                   : winsorising_reach(values, differing, &limits->has_codes);
    limits->low[j] = fmax(median - reach, -DBL_MAX);
    limits->high[j] = fmin(median + reach, DBL_MAX);
}

bool limits_learn(Limits *limits, const Rows *rows, bool drops, GError **error) {
    if (rows_are_sparse(rows) && rows->dim > WIDEST_SPARSE)
        return true;
    limits->drops = drops;
    Sample sample = {0};
    bool ok = draw_sample(&sample, rows, error) && limits_init(limits, rows->dim, error);
    for (size_t j = 0; ok && j < rows->dim; j++) {
        set_limits(limits, j, sample.columns + j * sample.room, sample.count);
        /* The zeros that sparse rows leave out cannot be changed. */
        if (rows_are_sparse(rows)) {
            limits->low[j] = fmin(limits->low[j], 0);
            limits->high[j] = fmax(limits->high[j], 0);
        }
    }
    g_free(sample.columns);
    return ok;
}
