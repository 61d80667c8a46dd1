#include "report/report.h"

#include "common/files.h"
#include "figures/folder/page_file.h"
#include "report/page_experiment.h"
#include "report/page_verdicts.h"
#include "store/focus.h"
#include "verdicts/agreement.h"
#include "verdicts/claims.h"

static const char style_sheet[] =
#include "report.css.inc"
    ;

static bool check_page(const char *folder, GError **error) {
    g_autofree char *path = page_path(folder), *page = page_read(folder);
    return page || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           fail_input(error,
                      "%s is not a psdlab report, and is left as it is; move it, or choose "
                      "another folder",
                      path);
}

bool report_check_folder(const char *folder, const char *database_path, GError **error) {
    g_autofree char *own = g_path_get_dirname(database_path);
    return check_page(folder, error) &&
           (paths_are_same(folder, own) || outputs_check_owner(folder, database_path, error));
}

/* A run that starts while the page is in the making must not give it some of its numbers. */
static void hold_runs_in_view(Database *database) {
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(int64_t));
    for (sqlite3_stmt *row = database_query(database, "SELECT id FROM latest_runs", "");
         database_next(database, row);) {
        int64_t run = sqlite3_column_int64(row, 0);
        g_array_append_val(runs, run);
    }
    for (guint i = 0; i < runs->len; i++)
        focus_on_run(database, g_array_index(runs, int64_t, i));
}

/* In the order of their first runs, so that running one again does not move it. */
static GPtrArray *experiments_of(Database *database) {
    static const char sql[] = "SELECT experiment FROM listed_runs JOIN latest_runs USING "
                              "(experiment) GROUP BY experiment ORDER BY min(listed_runs.id)";
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (sqlite3_stmt *row = database_query(database, sql, ""); database_next(database, row);)
        g_ptr_array_add(names, g_strdup(column_text(row, 0)));
    return names;
}

static void add_head(Report *report, guint experiments) {
    g_autofree char *file = g_filename_display_basename(database_path(report->database));
    long trials =
        (long)database_integer(report->database, "SELECT count(*) FROM latest_trials", "");
    html_add(report, PAGE_OPENING "%s</title>\n<style>\n", file);
    g_string_append(report->html, style_sheet);
    html_add(report,
             "</style>\n</head>\n<body>\n<header>\n<h1>psdlab report</h1>\n"
             "<p class=\"aside\">%u %s and %ld %s in <code>%s</code></p>\n</header>\n<main>\n",
             experiments, experiments == 1 ? "experiment" : "experiments", trials,
             trials == 1 ? "trial" : "trials", file);
}

static void add_contents(Report *report, const GPtrArray *experiments,
                         const GPtrArray *judgements) {
    html_add(report, "<nav id=\"contents\" aria-label=\"Contents\">\n");
    if (judgements->len)
        html_add(report, "<a href=\"#verdicts\"><b>Verdicts</b></a>\n");
    for (guint i = 0; i < experiments->len; i++) {
        const char *experiment = experiments->pdata[i];
        g_autofree char *anchor = experiment_anchor(experiment);
        g_autofree char *title = experiment_title(report->database, experiment);
        html_add(report, "<a href=\"#%s\"><b>%s</b> ", anchor, experiment);
        page_verdict_marks(report, judgements, experiment);
        html_add(report, "<span>%s</span></a>\n", title);
    }
    html_add(report, "</nav>\n");
}

bool report_write(Database *database, Outputs *outputs, GError **error) {
    g_autofree char *path = page_path(outputs_folder(outputs));
    if (!output_spares_inputs(database, path, error) || !check_page(outputs_folder(outputs), error))
        return false;
    hold_runs_in_view(database);
    g_autoptr(GPtrArray) experiments = experiments_of(database);
    g_autoptr(GPtrArray) judgements = claims_judge(database, NULL, error);
    if (!judgements)
        return false;
    g_autoptr(GString) html = g_string_new(NULL);
    Report report = {.database = database, .outputs = outputs, .html = html};
    add_head(&report, experiments->len);
    if (experiments->len > 1 && judgements->len)
        html_add(&report, "<a class=\"skip\" href=\"#contents\">Skip to the experiments</a>\n");
    page_verdicts(&report, judgements, experiments);
    if (experiments->len > 1)
        add_contents(&report, experiments, judgements);
    g_autoptr(GHashTable) agreement = agreement_sentences(database);
    for (guint i = 0; i < experiments->len && !report.failure; i++)
        page_experiment(&report, experiments->pdata[i],
                        g_hash_table_lookup(agreement, experiments->pdata[i]));
    html_add(&report, "</main>\n</body>\n</html>\n");

    g_autoptr(GError) not_drawn = report.not_drawn;
    if (report.failure) {
        g_propagate_error(error, report.failure);
        outputs_save(outputs, NULL);
        return false;
    }
    g_autofree char *page = g_utf8_make_valid(html->str, -1);
    return database_check(database, error) && outputs_prune(outputs, experiments, error) &&
           file_write(path, page, error) &&
           (!not_drawn || fail_work(error, "%s is written, but a figure is not drawn: %s", path,
                                    not_drawn->message));
}
