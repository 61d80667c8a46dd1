#include "verdicts/evidence.h"

#include "store/cell_labels.h"
#include "verdicts/metrics.h"
#include "verdicts/query.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* The first ?2 repeats of the cell ?1. Repeats are paired: the same repeat of two cells met the
 * same data and the same draws. */
#define OF_REPEATS                                                                                 \
    " FROM slots CROSS JOIN trials ON id = slots.trial WHERE cell = ?1 AND repeat <= ?2"

typedef struct {
    const Inquiry *inquiry;
    const Comparison *comparison;
    size_t repeats;
} Request;

static GArray *numbers_of(Database *database, sqlite3_stmt *row) {
    GArray *numbers = g_array_new(false, false, sizeof(double));
    while (database_next(database, row))
        g_array_append_vals(numbers, &(double){column_number(row, 0)}, 1);
    return numbers;
}

/* With `fold` 0, or where there is no score for it, the mean over the folds. */
static GArray *metric_values(const Request *request, const StoredCell *cell, const char *metric,
                             size_t fold) {
    static const char sql[] =
        "SELECT iif(status = 'ok', ifnull("
        " (SELECT value FROM fold_scores AS f WHERE (f.trial, metric, fold) = (id, ?3, ?5)),"
        " (SELECT value FROM measurements AS m WHERE (m.trial, metric) = (id, ?3))), ?4)" OF_REPEATS
        " ORDER BY repeat";
    Database *database = request->inquiry->database;
    return numbers_of(database,
                      database_query(database, sql, "iisdi", cell->id, (int64_t)request->repeats,
                                     metric, metric_if_diverged(metric), (int64_t)fold));
}

/* A curve ends where its run diverges. A bound that one repeat has holds for the others too. */
static GArray *values_at_step(const Request *request, const StoredCell *cell, const char *metric) {
    static const char sql[] = "SELECT coalesce((SELECT ifnull(value, ?4) FROM curve_points AS p"
                              " WHERE (p.trial, metric, step) = (id, ?3, ?5)), ?6, iif(status = "
                              "'ok', NULL, ?4))" OF_REPEATS " ORDER BY repeat";
    Database *database = request->inquiry->database;
    const Comparison *comparison = request->comparison;
    bool is_bound = metric == request->inquiry->spec->other;
    return numbers_of(database,
                      database_query(database, sql, "iisdid", cell->id, (int64_t)request->repeats,
                                     metric, metric_if_diverged(metric), comparison->step,
                                     is_bound ? comparison->number : NAN));
}

/* The cost up to the first point of the curve that is as good as the target. A run that never gets
 * there, or diverges, has an infinite one. Without the curve it is NULL. */
static GArray *costs_to_reach(const Request *request, const StoredCell *cell) {
    static const char sql[] =
        "SELECT iif(status = 'ok', (SELECT iif(count(cost), ifnull(min(iif(good, cost, NULL)), ?7),"
        "  NULL) FROM (SELECT ?6 * value <= ?6 * ?4 AS good, CASE ?5 WHEN 'seconds' THEN seconds"
        "   WHEN 'steps' THEN step ELSE (SELECT value FROM curve_points AS q"
        "    WHERE (q.trial, q.metric, q.step) = (p.trial, 'passes', p.step)) END AS cost"
        "  FROM curve_points AS p WHERE p.trial = id AND metric = ?3)), ?7)" OF_REPEATS
        " ORDER BY repeat";
    Database *database = request->inquiry->database;
    const ClaimSpec *spec = request->inquiry->spec;
    return numbers_of(database,
                      database_query(database, sql, "iisdsdd", cell->id, (int64_t)request->repeats,
                                     spec->metric, request->comparison->target, spec->reach_in,
                                     metric_is_better_high(spec->metric) ? -1.0 : 1.0,
                                     (double)INFINITY));
}

/* For each repeat, the least-squares slope of log metric on log key. A diverged trial leaves a
 * sweep no slope. */
static void add_slopes(GArray *samples, const Request *request, size_t fold) {
    const GPtrArray *cells = request->comparison->cells;
    const ClaimSpec *spec = request->inquiry->spec;
    size_t count = cells->len, repeats = request->repeats;
    g_autofree double *x = g_new(double, count);
    g_autofree double *y = g_new0(double, count *repeats);
    for (size_t c = 0; c < count; c++) {
        x[c] = log(cell_value(cells->pdata[c], spec->slope_over)->number);
        g_autoptr(GArray) values = metric_values(request, cells->pdata[c], spec->metric, fold);
        for (size_t r = 0; r < values->len; r++)
            y[r * count + c] = log(g_array_index(values, double, r));
    }
    for (size_t r = 0; r < repeats; r++) {
        double slope =
            gsl_stats_covariance(x, 1, y + r * count, 1, count) / gsl_stats_variance(x, 1, count);
        g_array_append_vals(samples, &(Sample){isfinite(slope) ? slope : NAN, 0}, 1);
    }
}

static GArray *side_values(const Request *request, const StoredCell *cell, const char *metric,
                           size_t fold) {
    const ClaimSpec *spec = request->inquiry->spec;
    if (*spec->reach)
        return costs_to_reach(request, cell);
    return spec->reference == AGAINST_CURVE ? values_at_step(request, cell, metric)
                                            : metric_values(request, cell, metric, fold);
}

static void add_samples(GArray *samples, const Request *request, size_t fold) {
    const ClaimSpec *spec = request->inquiry->spec;
    const Comparison *comparison = request->comparison;
    if (spec->slope_over) {
        add_slopes(samples, request, fold);
        return;
    }
    const char *their_metric = spec->reference == AGAINST_CELLS ? spec->metric : spec->other;
    g_autoptr(GArray) ours = side_values(request, comparison->cells->pdata[0], spec->metric, fold);
    g_autoptr(GArray) theirs =
        comparison->theirs ? side_values(request, comparison->theirs, their_metric, fold) : NULL;
    for (guint r = 0; r < ours->len && (!theirs || r < theirs->len); r++) {
        Sample sample = {g_array_index(ours, double, r),
                         theirs ? g_array_index(theirs, double, r) : comparison->number};
        /* Any finite value of the other metric would leave a diverged trial the worse one. */
        if (spec->reference == AGAINST_METRIC && isinf(sample.ours) && isnan(sample.theirs))
            sample.theirs = 0;
        g_array_append_val(samples, sample);
    }
}

/* A trial that failed is no evidence either way. */
static Lack check_trials(const Request *request, const StoredCell *cell) {
    static const char sql[] = "SELECT count(*), total(status = 'failed')" OF_REPEATS;
    const Inquiry *inquiry = request->inquiry;
    size_t ended = 0, failures = 0;
    for (sqlite3_stmt *row =
             database_query(inquiry->database, sql, "ii", cell->id, (int64_t)request->repeats);
         database_next(inquiry->database, row);) {
        ended = (size_t)sqlite3_column_int64(row, 0);
        failures = (size_t)sqlite3_column_int64(row, 1);
    }
    if (!failures && ended < request->repeats)
        return (Lack){g_strdup(request->repeats > cell->first_repeats
                                   ? "the repeats that it needs next have not run"
                                   : "some of its trials have not run"),
                      NOT_RUN, true};
    g_autofree char *label = failures ? label_of_cell(cell, inquiry->cells) : NULL;
    return (Lack){label ? g_strdup_printf("%zu of the trials of %s failed", failures, label) : NULL,
                  NOT_RUN, true};
}

/* Finds how the comparison's trials held rows out, if its metric is scored on them. */
static void describe_folds(Samples *samples, const Request *request) {
    static const char sql[] =
        "SELECT count(*), sum(test_rows), total(test_rows) / total(train_rows) FROM fold_scores"
        " WHERE trial = (SELECT id" OF_REPEATS " AND status = 'ok' LIMIT 1)"
        " AND (metric IN (?3, ?4) OR ?3 IS NULL) GROUP BY metric";
    const ClaimSpec *spec = request->inquiry->spec;
    Database *database = request->inquiry->database;
    const GPtrArray *cells = request->comparison->cells;
    if (*spec->reach || spec->reference == AGAINST_CURVE || claim_is_timed(spec))
        return;
    for (guint c = 0; c < cells->len; c++)
        for (sqlite3_stmt *row = database_query(
                 database, sql, "iiss", ((StoredCell *)cells->pdata[c])->id,
                 (int64_t)request->repeats, spec->sql ? NULL : spec->metric, spec->other);
             database_next(database, row);) {
            size_t folds = (size_t)sqlite3_column_int64(row, 0);
            double rows = column_number(row, 1);
            samples->tested_rows = samples->folds ? fmin(samples->tested_rows, rows) : rows;
            samples->folds = samples->folds ? MIN(samples->folds, folds) : folds;
            samples->test_to_train = fmax(samples->test_to_train, column_number(row, 2));
        }
}

/* For a quantity that a diverged trial does not have. The other repeats are no fair sample of it.
 */
static Lack check_divergence(const Request *request) {
    static const char sql[] = "SELECT count(*)" OF_REPEATS " AND status <> 'ok'";
    const Inquiry *inquiry = request->inquiry;
    const ClaimSpec *spec = inquiry->spec;
    for (guint c = 0; c < request->comparison->cells->len; c++) {
        const StoredCell *cell = request->comparison->cells->pdata[c];
        int64_t diverged =
            database_integer(inquiry->database, sql, "ii", cell->id, (int64_t)request->repeats);
        if (!diverged)
            continue;
        g_autofree char *label = label_of_cell(cell, inquiry->cells);
        return (Lack){g_strdup_printf("%" G_GINT64_FORMAT " of the trials of %s diverged, which "
                                      "says nothing about %s",
                                      diverged, label,
                                      spec->sql          ? "its query"
                                      : spec->slope_over ? "a slope"
                                                         : spec->metric),
                      INCONCLUSIVE, false};
    }
    return (Lack){0};
}

static Lack check_values(const Samples *samples, const Request *request) {
    const ClaimSpec *spec = request->inquiry->spec;
    guint absent = 0;
    for (guint i = 0; i < samples->values->len; i++) {
        Sample sample = g_array_index(samples->values, Sample, i);
        absent += isnan(sample.ours) || isnan(sample.theirs);
    }
    if (!absent)
        return (Lack){0};
    Lack lack = *spec->reach ? (Lack){0} : check_divergence(request);
    if (lack.reason)
        return lack;
    g_autofree char *label = comparison_label(request->inquiry, request->comparison);
    return (Lack){g_strdup_printf("%u of the repeats have no %s for %s", absent,
                                  spec->slope_over                   ? "slope"
                                  : *spec->reach                     ? "curve"
                                  : spec->reference == AGAINST_CURVE ? "point"
                                                                     : "value",
                                  label),
                  NOT_RUN, false};
}

Lack read_evidence(Samples *samples, const Inquiry *inquiry, const Comparison *comparison,
                   size_t repeats) {
    const ClaimSpec *spec = inquiry->spec;
    Request request = {inquiry, comparison, repeats};
    for (guint c = 0; c < comparison->cells->len; c++) {
        Lack lack = check_trials(&request, comparison->cells->pdata[c]);
        if (lack.reason)
            return lack;
    }
    samples->repeats = repeats;
    describe_folds(samples, &request);
    if (spec->sql) {
        Lack lack = check_divergence(&request);
        lack = lack.reason ? lack : read_query(samples, inquiry, comparison);
        return lack.reason ? lack : check_values(samples, &request);
    }
    bool is_metric = !spec->slope_over && !*spec->reach;
    samples->is_positive = *spec->reach || (is_metric && metric_is_positive(spec->metric));
    samples->is_proportion = is_metric && metric_is_proportion(spec->metric);
    samples->is_share = is_metric && g_str_equal(spec->metric, SHARE_METRIC);
    samples->theirs_is_share = samples->is_share && spec->reference == AGAINST_CELLS;
    add_samples(samples->values, &request, 0);
    for (size_t fold = 1; fold <= samples->folds; fold++)
        add_samples(samples->fold_values, &request, fold);
    return check_values(samples, &request);
}
