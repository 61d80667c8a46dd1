#include "verdicts/query.h"

#include "store/cell_labels.h"
#include "store/focus.h"

#include <math.h>

/* A NULL row is a failure, which no claim gains from. Returns an error's text, or NULL. */
static char *add_rows(GArray *samples, const Inquiry *inquiry, const Comparison *comparison) {
    g_autoptr(GError) error = NULL;
    g_autoptr(sqlite3_stmt) row =
        database_prepare_reading(inquiry->database, inquiry->spec->sql, &error);
    if (!row)
        return g_strdup(error->message);
    sqlite3_bind_text(row, sqlite3_bind_parameter_index(row, ":experiment"),
                      inquiry->spec->experiment, -1, NULL);
    sqlite3_bind_text(row, sqlite3_bind_parameter_index(row, ":dataset"),
                      cell_text(comparison->cells->pdata[0], "dataset"), -1, NULL);
    int code = 0;
    while ((code = sqlite3_step(row)) == SQLITE_ROW) {
        bool is_text = sqlite3_column_type(row, 0) == SQLITE_TEXT;
        g_array_append_vals(samples, &(Sample){is_text ? NAN : column_number(row, 0), 0}, 1);
    }
    return code == SQLITE_DONE ? NULL : g_strdup_printf("bad query: %s", sqlite3_errstr(code));
}

static bool has_null(const GArray *samples) {
    for (guint i = 0; i < samples->len; i++)
        if (isnan(g_array_index(samples, Sample, i).ours))
            return true;
    return false;
}

/* A query that gives more rows when all values are one number picks its rows by their values. */
static guint most_rows(const Inquiry *inquiry, const Comparison *comparison) {
    static const double probes[] = {-1e100, 0, 1e-100, 1, 1e100};
    guint most = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(probes); i++) {
        g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Sample));
        focus_on_constant(inquiry->database, probes[i]);
        g_free(add_rows(rows, inquiry, comparison));
        most = MAX(most, rows->len);
    }
    return most;
}

/* Of the cell's trials, those that have a metric which the query names, and no value of it that
 * meets "value SIGN NUMBER". */
static int64_t count_short_of(const Inquiry *inquiry, const StoredCell *cell, const char *sign,
                              const char *number) {
    static const char sql[] =
        "SELECT count(*) FROM (SELECT 1 FROM ("
        "  SELECT trial, metric, value FROM slots CROSS JOIN curve_points USING (trial)"
        "  WHERE cell = ?1 AND instr(lower(?2), 'curve') UNION ALL"
        "  SELECT trial, metric, value FROM slots CROSS JOIN measurements USING (trial)"
        "  WHERE cell = ?1) WHERE instr(?2, quote(metric)) GROUP BY trial"
        " HAVING NOT max(CASE ?3 WHEN '<' THEN value < ?4 WHEN '<=' THEN value <= ?4"
        "  WHEN '>' THEN value > ?4 ELSE value >= ?4 END))";
    return database_integer(inquiry->database, sql, "issd", cell->id, inquiry->spec->sql, sign,
                            g_ascii_strtod(number, NULL));
}

/* An aggregate over several settings has all its rows even when a threshold has dropped one of
 * them. So each threshold on `value` is also tried on the trials themselves. */
static char *trials_past_threshold(const Inquiry *inquiry, const Comparison *comparison) {
    g_autoptr(GRegex) threshold = g_regex_new(
        "\\b(?:WHERE|AND|ON|HAVING)[\\s(]+(?:\\w+\\.)?value\\s*([<>]=?)\\s*([-+]?[\\d.]+(?:e[-+]?"
        "\\d+)?)(?![\\w.]|\\s*[-+*/])",
        G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(threshold, inquiry->spec->sql, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *sign = g_match_info_fetch(match, 1);
        g_autofree char *number = g_match_info_fetch(match, 2);
        for (guint c = 0; c < comparison->cells->len; c++) {
            int64_t lost = count_short_of(inquiry, comparison->cells->pdata[c], sign, number);
            if (!lost)
                continue;
            g_autofree char *label = label_of_cell(comparison->cells->pdata[c], inquiry->cells);
            return g_strdup_printf("its query drops %" G_GINT64_FORMAT " trials of %s, which never"
                                   " have value %s %s; 'reach' counts those as the worst",
                                   lost, label, sign, number);
        }
    }
    return NULL;
}

/* Aggregates skip the NULL of a diverged trial, and nothing tells whose side that was on. */
static char *diverged_trials(const Inquiry *inquiry, const Comparison *comparison) {
    static const char sql[] = "SELECT count(*) FROM slots CROSS JOIN trials ON id = trial"
                              " WHERE cell = ? AND status <> 'ok'";
    for (guint c = 0; c < comparison->cells->len; c++) {
        const StoredCell *cell = comparison->cells->pdata[c];
        if (!database_integer(inquiry->database, sql, "i", cell->id))
            continue;
        g_autofree char *label = label_of_cell(cell, inquiry->cells);
        return g_strdup_printf("trials of %s diverged, and its query does not show that", label);
    }
    return NULL;
}

static char *lost_trials(const Samples *samples, const Inquiry *inquiry,
                         const Comparison *comparison) {
    guint rows = samples->values->len;
    char *lost = diverged_trials(inquiry, comparison);
    lost = lost ? lost : trials_past_threshold(inquiry, comparison);
    if (lost)
        return lost;
    if (rows == 0 || rows % samples->repeats)
        return g_strdup_printf("its query gives %u rows for %zu repeats, and must give as many for "
                               "each",
                               rows, samples->repeats);
    guint most = most_rows(inquiry, comparison);
    return most > rows
               ? g_strdup_printf("its query keeps only %u of %u rows, by their values", rows, most)
               : NULL;
}

Lack read_query(Samples *samples, const Inquiry *inquiry, const Comparison *comparison) {
    Database *database = inquiry->database;
    focus_on_repeats(database, samples->repeats);
    Lack lack = {add_rows(samples->values, inquiry, comparison), NOT_RUN, false};
    if (!lack.reason && !has_null(samples->values))
        lack = (Lack){lost_trials(samples, inquiry, comparison), INCONCLUSIVE, false};
    focus_widen(database);
    for (size_t fold = 1; !lack.reason && fold <= samples->folds; fold++) {
        focus_on_repeats(database, samples->repeats);
        focus_on_fold(database, fold);
        g_free(add_rows(samples->fold_values, inquiry, comparison));
        focus_widen(database);
    }
    return lack;
}
