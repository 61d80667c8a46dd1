#include "report/page_experiment.h"

#include "figures/figures.h"
#include "figures/folder/file_names.h"
#include "figures/labels.h"
#include "report/plot_table.h"
#include "report/rows.h"
#include "report/summary_table.h"
#include "store/run_keys.h"

#include <math.h>

char *experiment_title(Database *database, const char *experiment) {
    char *title = experiment_key(database, experiment, "title");
    return title ? title : g_strdup("");
}

char *experiment_anchor(const char *experiment) {
    return g_string_free(
        g_string_append_uri_escaped(g_string_new("experiment-"), experiment, NULL, false), false);
}

/* On a narrow screen the picture scrolls sideways before its letters get too small to read. */
static void add_picture(Report *report, const FigureSpec *spec, const char *base, Box size) {
    const double pixels_per_point = 1.5, least_pixels_per_point = 0.85;
    g_autofree char *address = html_address(base, "svg");
    g_autofree char *x = label_of_x_axis(spec), *y = label_of_y_axis(spec);
    html_add(report,
             "<a class=\"picture\" href=\"%s\"><img src=\"%s\" width=\"%ld\" height=\"%ld\""
             " style=\"min-width: %ldpx\" alt=\"%s against %s\"></a>\n",
             address, address, lround(pixels_per_point * size.width),
             lround(pixels_per_point * size.height), lround(least_pixels_per_point * size.width), y,
             x);
}

static void add_figure(Report *report, const Plot *plot) {
    g_autofree char *stem = figure_stem(report->database, report->experiment, plot->spec->name);
    g_autofree char *base = g_build_filename("figures", stem, NULL);
    Box size = {0};
    GError *error = NULL;
    bool drawn = figure_draw(report->outputs, plot, stem, &size, &error);
    html_add(report, "<figure>\n");
    if (drawn)
        add_picture(report, plot->spec, base, size);
    else
        html_add(report, "<p class=\"warning\">No picture: %s</p>\n", error->message);
    html_keep_error(&report->not_drawn, error);

    g_autoptr(TextTable) table = plot_table(plot, HTML_MOST_ROWS);
    g_autoptr(TextTable) whole = plot_table(plot, G_MAXUINT);
    html_add(report, "<figcaption class=\"files\"><span>Figure <code>%s</code></span>\n",
             plot->spec->name);
    if (drawn) {
        html_link(report, base, "svg", "SVG");
        html_link(report, base, "png", "PNG");
        html_link(report, base, "pdf", "PDF");
    }
    html_link(report, base, "csv", "CSV");
    html_attach_table(report, base, whole);
    html_add(report,
             "</figcaption>\n</figure>\n<details%s>\n<summary>The numbers behind this "
             "figure</summary>\n",
             drawn ? "" : " open");
    html_table(report, table);
    html_point_to_rest(report, table, text_table_rows(whole), base);
    html_add(report, "</details>\n");
}

static guint add_figures(Report *report, const char *experiment) {
    g_autoptr(GPtrArray) cells = cells_read(report->database, experiment);
    GError *error = NULL;
    g_autoptr(GPtrArray) specs = figure_specs_read(report->database, experiment, &error);
    for (guint i = 0; !error && i < specs->len; i++) {
        g_autoptr(Plot) plot = plot_read(report->database, specs->pdata[i], cells, &error);
        if (plot)
            add_figure(report, plot);
    }
    html_keep_error(&report->failure, error);
    return specs ? specs->len : 0;
}

/* What the figures measure comes first; then what all trials have, with costs last. */
static GPtrArray *metrics_of(Database *database, const char *experiment) {
    static const char sql[] =
        "SELECT metric FROM results WHERE experiment = ?1 GROUP BY metric ORDER BY NOT EXISTS ("
        "  SELECT 1 FROM latest_runs JOIN section_keys ON run = id WHERE experiment = ?1"
        "  AND type = 'figure' AND key = 'y' AND instr(value, metric) = 1),"
        " count(*) DESC, metric IN ('iterations', 'seconds'), metric";
    GPtrArray *metrics = g_ptr_array_new_with_free_func(g_free);
    for (sqlite3_stmt *row = database_query(database, sql, "s", experiment);
         database_next(database, row);)
        g_ptr_array_add(metrics, g_strdup(column_text(row, 0)));
    return metrics;
}

static void attach_summary_csv(Report *report, const char *experiment, const char *base) {
    char *sql = sqlite3_mprintf("SELECT * FROM summary WHERE experiment = %Q", experiment);
    GError *error = NULL;
    g_autofree char *csv = rows_text(report->database, sql, ROWS_CSV, &error);
    sqlite3_free(sql);
    html_keep_error(&report->failure, error);
    if (csv)
        html_attach(report, base, "csv", "CSV", csv);
}

static void add_summary(Report *report, const char *experiment, bool has_figures) {
    enum { MOST_ROWS_OPEN = 12 };
    g_autoptr(GPtrArray) metrics = metrics_of(report->database, experiment);
    g_autoptr(TextTable) table = summary_table(report->database, experiment, metrics, G_MAXINT);
    g_autofree char *name = safe_file_name(experiment);
    g_autofree char *base = g_build_filename("tables", name, NULL);
    guint rows = text_table_rows(table);
    html_add(report, "<details%s>\n<summary>Summary <span>mean ± sd at %u %s</span></summary>\n",
             !has_figures || rows <= MOST_ROWS_OPEN ? " open" : "", rows,
             rows == 1 ? "setting" : "settings");
    html_table(report, table);
    html_point_to_rest(report, table, rows, base);
    html_add(report, "<p class=\"files\">\n");
    attach_summary_csv(report, experiment, base);
    html_attach_table(report, base, table);
    html_add(report, "</p>\n</details>\n");
}

/* Outside the summary, which may be closed or cut short. */
static void add_failures(Report *report, const char *experiment) {
    static const char sql[] =
        "SELECT dataset, method, count(*), status, min(message), params FROM latest_trials"
        " WHERE experiment = ? AND status <> 'ok' GROUP BY cell, status ORDER BY cell";
    g_autoptr(TextTable) table = text_table_with(
        (const char *[]){"dataset", "method", "trials", "status", "first message", "params", NULL});
    int trials = 0;
    for (sqlite3_stmt *row = database_query(report->database, sql, "s", experiment);
         database_next(report->database, row);) {
        trials += sqlite3_column_int(row, 2);
        for (int c = 0; c < sqlite3_column_count(row); c++)
            text_table_put(table, column_text(row, c));
    }
    if (!trials)
        return;
    html_add(report,
             "<details class=\"warning\">\n<summary>%d %s failed or diverged"
             " <span>means are over the rest</span></summary>\n",
             trials, trials == 1 ? "trial" : "trials");
    html_table(report, table);
    html_add(report, "</details>\n");
}

static void add_config(Report *report, const char *experiment) {
    static const char text_sql[] = "SELECT config_path, config_text, json_array_length(overrides) "
                                   "FROM latest_runs WHERE experiment = ?";
    static const char overrides_sql[] =
        "SELECT value FROM latest_runs, json_each(overrides) WHERE experiment = ?";
    Database *database = report->database;
    for (sqlite3_stmt *row = database_query(database, text_sql, "s", experiment);
         database_next(database, row);) {
        g_autofree char *path = g_utf8_make_valid(column_text(row, 0), -1);
        g_autofree char *text = g_utf8_make_valid(column_text(row, 1), -1);
        html_add(report, "<details>\n<summary>Config <span>%s%s</span></summary>\n", path,
                 sqlite3_column_int(row, 2) ? ", with overrides" : "");
        for (sqlite3_stmt *set = database_query(database, overrides_sql, "s", experiment);
             database_next(database, set);)
            html_add(report, "<pre class=\"override\">--set %s</pre>\n", column_text(set, 0));
        html_add(report, "<pre tabindex=\"0\">%s</pre>\n</details>\n", text);
    }
}

/* Earlier runs, perhaps on other machines, may have computed some of the trials. */
static void add_provenance(Report *report, const char *experiment) {
    static const char sql[] =
        "SELECT source_version AS Source, compiler AS Compiler, blas AS BLAS, cpu AS Processor,"
        " min(started) AS 'Started (UTC)', ifnull(max(finished), 'not yet') AS 'Finished (UTC)', "
        "sum(count) AS Trials"
        " FROM runs JOIN (SELECT run, count(*) AS count FROM latest_trials JOIN trials ON id = "
        "trial"
        "  WHERE experiment = ? GROUP BY run) ON run = id GROUP BY 1, 2, 3, 4 ORDER BY 5";
    html_add(report,
             "<details>\n<summary>Provenance <span>what computed the trials</span></summary>\n");
    for (sqlite3_stmt *row = database_query(report->database, sql, "s", experiment);
         database_next(report->database, row);) {
        html_add(report, "<dl class=\"facts\">\n");
        for (int c = 0; c < sqlite3_column_count(row); c++)
            html_add(report, "<dt>%s</dt><dd>%s</dd>\n", sqlite3_column_name(row, c),
                     column_text(row, c));
        html_add(report, "</dl>\n");
    }
    html_add(report, "</details>\n");
}

static void add_heading(Report *report, const char *experiment) {
    static const char sql[] =
        "SELECT kind, count(trial), count(status), 'run ' || latest_runs.id"
        " || ifnull(' (' || (SELECT tag FROM tags WHERE run = latest_runs.id) || ')', '') FROM "
        "latest_runs"
        " LEFT JOIN cells ON cells.plan = latest_runs.plan LEFT JOIN slots ON cell = cells.id"
        " LEFT JOIN trials ON trials.id = trial WHERE experiment = ?";
    g_autofree char *title = experiment_title(report->database, experiment);
    html_add(report, "<h2>%s</h2>\n", *title ? title : experiment);
    for (sqlite3_stmt *row = database_query(report->database, sql, "s", experiment);
         database_next(report->database, row);) {
        int planned = sqlite3_column_int(row, 1), ended = sqlite3_column_int(row, 2);
        html_add(report, "<p class=\"aside\"><code>%s</code> · %s · %d %s · %s</p>\n", experiment,
                 column_text(row, 0), planned, planned == 1 ? "trial" : "trials",
                 column_text(row, 3));
        if (ended < planned)
            html_add(report, "<p class=\"warning\">Unfinished: %d of %d trials have not run.</p>\n",
                     planned - ended, planned);
    }
}

void page_experiment(Report *report, const char *experiment, const char *agreement) {
    g_autofree char *anchor = experiment_anchor(experiment);
    html_add(report, "<section class=\"experiment\" id=\"%s\">\n", anchor);
    report->experiment = experiment;
    add_heading(report, experiment);
    if (agreement)
        html_add(report, "<p class=\"agreement\">%s</p>\n", agreement);
    add_summary(report, experiment, add_figures(report, experiment) > 0);
    add_failures(report, experiment);
    add_config(report, experiment);
    add_provenance(report, experiment);
    report->experiment = NULL;
    html_add(report, "</section>\n");
}
