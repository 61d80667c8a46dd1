#include "report/evidence.h"

#include "report/labels.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

typedef struct {
    Database *database;
    const ClaimSpec *spec;
    const GPtrArray *cells;
    Case gathered;
} Inquiry;

static void evidence_free(void *pointer) {
    Evidence *evidence = pointer;
    g_free(evidence->label);
    g_array_unref(evidence->samples);
    g_free(evidence);
}

void case_clear(Case *gathered) {
    g_ptr_array_unref(gathered->items);
    g_free(gathered->lacking);
}

static GArray *add_evidence(Inquiry *inquiry, char *label) {
    Evidence evidence = {label, g_array_new(false, false, sizeof(Sample))};
    g_ptr_array_add(inquiry->gathered.items, g_memdup2(&evidence, sizeof evidence));
    return evidence.samples;
}

static void lacks(Inquiry *inquiry, char *why) {
    g_free(inquiry->gathered.lacking);
    inquiry->gathered.lacking = why;
}

static bool is_finished(Inquiry *inquiry, const StoredCell *cell) {
    if (cell->ended < cell->planned)
        lacks(inquiry, g_strdup("some of its trials have not run"));
    return cell->ended == cell->planned;
}

static double worst_value(const char *metric) {
    return g_str_equal(metric, "nmi") ? -INFINITY : INFINITY;
}

static GArray *values_of(const Inquiry *inquiry, const StoredCell *cell, const char *metric) {
    GArray *values = g_array_new(false, false, sizeof(double));
    sqlite3_stmt *row = database_query(
        inquiry->database,
        "SELECT iif(status = 'ok', value, ?3) FROM slots CROSS JOIN trials ON id = slots.trial"
        " LEFT JOIN measurements AS m ON m.trial = id AND metric = ?2 WHERE cell = ?1 ORDER BY "
        "repeat",
        "isd", cell->id, metric, worst_value(metric));
    while (database_next(inquiry->database, row))
        g_array_append_vals(values, &(double){column_number(row, 0)}, 1);
    return values;
}

/* Whether the key takes several values within the cell's own method and data set. */
static bool is_swept(const StoredCell *cell, const char *key, const GPtrArray *cells) {
    for (guint i = 0; i < cells->len; i++) {
        const StoredCell *other = cells->pdata[i];
        if (cells_agree(cell, other, "method") && cells_agree(cell, other, "dataset") &&
            cell_value(other, key) && !cells_agree(cell, other, key))
            return true;
    }
    return false;
}

/* Names the cell by what sets it apart from the others. */
static void describe(GString *label, const StoredCell *cell, const GPtrArray *cells) {
    g_autoptr(GString) words = g_string_new(NULL);
    if (cells_differ(cells, "dataset"))
        label_append(words, cell_text(cell, "dataset"));
    label_append(words, cell_text(cell, "method"));
    for (guint i = 0; i < cell->values->len; i++) {
        const CellValue *value = cell->values->pdata[i];
        bool swept = value->given && is_swept(cell, value->key, cells);
        g_autofree char *text = swept ? label_of_value(cell, value->key, cells) : NULL;
        if (swept)
            g_string_append_printf(words, ", %s=%s", value->key, text);
    }
    g_string_append(label, words->str);
}

/* Repeats are paired: the same repeat of two cells met the same data and the same draws. */
static void add_pair(Inquiry *inquiry, const StoredCell *ours, const StoredCell *theirs,
                     const char *their_metric, double number) {
    if (!is_finished(inquiry, ours) || (theirs && !is_finished(inquiry, theirs)))
        return;
    g_autoptr(GArray) a = values_of(inquiry, ours, inquiry->spec->metric);
    g_autoptr(GArray) b = theirs ? values_of(inquiry, theirs, their_metric) : NULL;
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(Sample));
    for (guint r = 0; r < a->len && (!b || r < b->len); r++) {
        Sample sample = {g_array_index(a, double, r), b ? g_array_index(b, double, r) : number};
        if (!isnan(sample.ours) && !isnan(sample.theirs))
            g_array_append_val(samples, sample);
    }
    if (samples->len == 0) /* these trials do not have the metric */
        return;
    GString *label = g_string_new(NULL);
    describe(label, ours, inquiry->cells);
    if (theirs && theirs != ours)
        describe(g_string_append(label, " against "), theirs, inquiry->cells);
    g_array_append_vals(add_evidence(inquiry, g_string_free(label, false)), samples->data,
                        samples->len);
}

static bool names_key(char *const *filter, const char *key) {
    for (; *filter; filter++)
        if (g_str_has_prefix(*filter, key) && (*filter)[strlen(key)] == '=')
            return true;
    return false;
}

/* Two cells are compared if they agree on whatever is swept in both and not named by `theirs`. */
static bool are_counterparts(const Inquiry *inquiry, const StoredCell *ours,
                             const StoredCell *theirs) {
    char *const *named = inquiry->spec->theirs;
    if (ours == theirs || !cell_meets(theirs, named))
        return false;
    /* A key that it lacks is no bar if the filter names other keys that pick it, as in
     * "solver=batch, c=search". */
    bool is_picked = false;
    for (char *const *one = named; *one; one++)
        is_picked |= cell_has_keys(theirs, (char *[]){*one, NULL});
    if (!is_picked)
        return false;
    if ((!names_key(named, "dataset") && !cells_agree(ours, theirs, "dataset")) ||
        (!names_key(named, "method") && !names_key(named, "algorithm") &&
         !cells_agree(ours, theirs, "method")))
        return false;
    for (guint i = 0; i < ours->values->len; i++) {
        const CellValue *value = ours->values->pdata[i];
        const char *key = value->key;
        if (value->given && !names_key(named, key) && cell_value(theirs, key) &&
            !cells_agree(ours, theirs, key) && is_swept(theirs, key, inquiry->cells))
            return false;
    }
    return true;
}

/* A comparison for each step at which there is a bound. */
static void add_curve(Inquiry *inquiry, const StoredCell *cell) {
    const ClaimSpec *spec = inquiry->spec;
    if (!is_finished(inquiry, cell))
        return;
    sqlite3_stmt *row = database_query(
        inquiry->database,
        "SELECT b.step, iif(status = 'ok', p.value, ?4), bound"
        " FROM (SELECT step, avg(value) AS bound FROM slots CROSS JOIN curve_points USING (trial)"
        "       WHERE cell = ?1 AND metric = ?3 GROUP BY step) AS b"
        " CROSS JOIN slots ON cell = ?1 CROSS JOIN trials ON id = slots.trial"
        " LEFT JOIN curve_points AS p ON p.trial = id AND p.metric = ?2 AND p.step = b.step"
        " ORDER BY b.step, repeat",
        "issd", cell->id, spec->metric, spec->other, worst_value(spec->metric));
    GArray *samples = NULL;
    for (int64_t step = -1; database_next(inquiry->database, row);) {
        if (sqlite3_column_int64(row, 0) != step) {
            step = sqlite3_column_int64(row, 0);
            GString *label = g_string_new(NULL);
            describe(label, cell, inquiry->cells);
            g_string_append_printf(label, ", step %" G_GINT64_FORMAT, step);
            samples = add_evidence(inquiry, g_string_free(label, false));
        }
        Sample sample = {column_number(row, 1), column_number(row, 2)};
        if (!isnan(sample.ours))
            g_array_append_val(samples, sample);
    }
}

static bool differ_only_in(const StoredCell *first, const StoredCell *second, const char *key) {
    for (guint i = 0; i < first->values->len; i++) {
        const CellValue *value = first->values->pdata[i];
        if (value->given && !g_str_equal(value->key, key) &&
            !cells_agree(first, second, value->key))
            return false;
    }
    return cells_agree(first, second, "method") && cells_agree(first, second, "dataset") &&
           cell_value(second, key) && cell_value(second, key)->number > 0;
}

/* For each repeat, the least-squares slope along the sweep that starts at the given cell. */
static void add_slopes(Inquiry *inquiry, const GPtrArray *cells, guint index) {
    const char *key = inquiry->spec->slope_over;
    const StoredCell *first = cells->pdata[index];
    g_autoptr(GArray) logs =
        g_array_new(false, false, sizeof(double)); /* of x, then of each repeat's y */
    size_t count = 0, stride = (size_t)first->planned + 1;
    for (guint i = 0; i < cells->len; i++) {
        const StoredCell *cell = cells->pdata[i];
        if (!differ_only_in(first, cell, key))
            continue;
        if (i < index || !is_finished(inquiry, cell))
            return;
        g_autoptr(GArray) values = values_of(inquiry, cell, inquiry->spec->metric);
        g_array_prepend_val(values, cell_value(cell, key)->number);
        for (guint v = 0; v < values->len; v++)
            g_array_append_vals(logs, &(double){log(g_array_index(values, double, v))}, 1);
        count++;
    }
    if (count < 2)
        return;
    GString *label = g_string_new(NULL);
    describe(label, first, inquiry->cells);
    GArray *samples =
        add_evidence(inquiry, g_string_free(g_string_append(label, " and on"), false));
    const double *x = &g_array_index(logs, double, 0);
    for (size_t repeat = 1; repeat < stride; repeat++) {
        double slope = gsl_stats_covariance(x, stride, x + repeat, stride, count) /
                       gsl_stats_variance(x, stride, count);
        g_array_append_vals(samples, &(Sample){slope, 0}, 1);
    }
}

static void add_cell(Inquiry *inquiry, const StoredCell *cell, const GPtrArray *published) {
    const ClaimSpec *spec = inquiry->spec;
    const Published *paper = published_for(published, cell, spec->metric);
    if (spec->reference == AGAINST_NUMBER)
        add_pair(inquiry, cell, NULL, NULL, 0);
    else if (spec->reference == AGAINST_METRIC)
        add_pair(inquiry, cell, cell, spec->other, 0);
    else if (spec->reference == AGAINST_PUBLISHED && paper)
        add_pair(inquiry, cell, NULL, NULL, paper->value);
    else if (spec->reference == AGAINST_CURVE)
        add_curve(inquiry, cell);
    for (guint i = 0; spec->reference == AGAINST_CELLS && i < inquiry->cells->len; i++) {
        const StoredCell *other = inquiry->cells->pdata[i];
        if (cell_meets(other, spec->only) && are_counterparts(inquiry, cell, other))
            add_pair(inquiry, cell, other, spec->metric, 0);
    }
}

/* A NULL row is a failure, which no claim gains from. */
static void add_query(Inquiry *inquiry, const char *dataset) {
    g_autoptr(GError) error = NULL;
    g_autoptr(sqlite3_stmt) row =
        database_prepare_reading(inquiry->database, inquiry->spec->sql, &error);
    if (!row) {
        lacks(inquiry, g_strdup(error->message));
        return;
    }
    sqlite3_bind_text(row, sqlite3_bind_parameter_index(row, ":experiment"),
                      inquiry->spec->experiment, -1, NULL);
    sqlite3_bind_text(row, sqlite3_bind_parameter_index(row, ":dataset"), dataset, -1, NULL);
    GArray *samples = NULL;
    int code = 0;
    while ((code = sqlite3_step(row)) == SQLITE_ROW) {
        samples = samples
                      ? samples
                      : add_evidence(inquiry,
                                     g_strdup(dataset ? dataset : "the mean of its query's rows"));
        bool is_text = sqlite3_column_type(row, 0) == SQLITE_TEXT;
        g_array_append_vals(samples, &(Sample){is_text ? NAN : column_number(row, 0), 0}, 1);
    }
    if (code != SQLITE_DONE)
        lacks(inquiry, g_strdup_printf("bad query: %s", sqlite3_errstr(code)));
}

static void add_queries(Inquiry *inquiry, const GPtrArray *selected) {
    bool by_dataset = strstr(inquiry->spec->sql, ":dataset") != NULL;
    for (guint i = 0; i < selected->len; i++) {
        const StoredCell *cell = selected->pdata[i];
        is_finished(inquiry, cell);
        if (i == 0 || (by_dataset && !cells_agree(cell, selected->pdata[i - 1], "dataset")))
            add_query(inquiry, by_dataset ? cell_text(cell, "dataset") : NULL);
        /* A query easily loses sight of a failure: aggregates skip NULL. */
        GString *label = cell->failed ? g_string_new(NULL) : NULL;
        if (!label)
            continue;
        describe(label, cell, inquiry->cells);
        GArray *samples = add_evidence(inquiry, g_string_free(label, false));
        for (int repeat = 0; repeat < cell->failed; repeat++)
            g_array_append_vals(samples, &(Sample){NAN, 0}, 1);
    }
}

Case gather_evidence(Database *database, const ClaimSpec *spec, const GPtrArray *cells,
                     const GPtrArray *published) {
    Inquiry inquiry = {
        database, spec, cells, {g_ptr_array_new_with_free_func(evidence_free), NULL}};
    g_autoptr(GPtrArray) selected = cells_select(cells, spec->only);
    if (spec->sql)
        add_queries(&inquiry, selected);
    g_autoptr(GPtrArray) ours = g_ptr_array_new();
    for (guint i = 0; !spec->sql && i < selected->len; i++)
        if (cell_meets(selected->pdata[i], spec->ours) &&
            cell_has_keys(selected->pdata[i], spec->ours))
            g_ptr_array_add(ours, selected->pdata[i]);
    for (guint i = 0; i < ours->len; i++) {
        if (spec->slope_over)
            add_slopes(&inquiry, ours, i);
        else
            add_cell(&inquiry, ours->pdata[i], published);
    }
    if (inquiry.gathered.items->len == 0 && !inquiry.gathered.lacking)
        lacks(&inquiry, g_strdup(selected->len ? "the run has no trials to compare"
                                               : "its data set is not installed"));
    return inquiry.gathered;
}
