#include "cli/show.h"

#include "common/files.h"
#include "figures/figures.h"
#include "kinds/kind.h"
#include "report/report.h"
#include "report/summary_table.h"
#include "verdicts/claims.h"
#include "verdicts/record.h"
#include "verdicts/table.h"

enum { LINES_SHOWN = 10 };

void show_some(const GPtrArray *lines, FILE *stream) {
    for (guint i = 0; i < MIN(lines->len, LINES_SHOWN); i++)
        fprintf(stream, "  %s\n", (char *)lines->pdata[i]);
    if (lines->len > LINES_SHOWN)
        fprintf(stream, "  and %u more\n", lines->len - LINES_SHOWN);
}

bool check_no_failures(size_t failures, GError **error) {
    return failures == 0 ||
           fail_work(error, "%zu trials failed; the next run tries them again", failures);
}

static bool show_summary(Database *database, const char *experiment, GError **error) {
    static const char sql[] = "SELECT kind = ? FROM latest_runs WHERE experiment = ?";
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    for (const Kind *const *kind = all_kinds; *kind; kind++)
        if (database_integer(database, sql, "ss", (*kind)->name, experiment))
            kind_add_metrics(*kind, metrics);
    return summary_table_print(database, experiment, metrics, stdout, error);
}

static GPtrArray *judge_all(Database *database, const GPtrArray *experiments, GError **error) {
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)judgement_free);
    for (guint e = 0; e < experiments->len; e++) {
        GPtrArray *judgements = claims_judge(database, experiments->pdata[e], error);
        if (!judgements)
            return NULL;
        g_ptr_array_extend_and_steal(all, judgements);
    }
    return g_steal_pointer(&all);
}

static bool show_claims(Database *database, const GPtrArray *experiments, GError **error) {
    g_autoptr(GPtrArray) judgements = judge_all(database, experiments, error);
    if (judgements)
        claims_print(judgements, stdout);
    return judgements != NULL;
}

bool show_changes(Database *database, const GPtrArray *experiments, const char *record,
                  GError **error) {
    g_autoptr(GPtrArray) judgements = judge_all(database, experiments, error);
    return judgements && record_compare(judgements, record, stdout, error);
}

bool show_figures(Database *database, const GPtrArray *experiments, GError **error) {
    fflush(stdout);
    g_autoptr(Outputs) outputs = outputs_open(database, NULL, error);
    g_autoptr(GPtrArray) drawn = g_ptr_array_new_with_free_func(g_free);
    bool ok = outputs && figures_draw(database, experiments, outputs, drawn, error);
    /* A page shows these figures, so it has to follow them. */
    bool has_page = outputs && outputs_had_page(outputs);
    if (has_page && !report_write(database, outputs, ok ? error : NULL) && ok) {
        g_prefix_error(error, "the results are stored, but the report is not whole: ");
        return false;
    }
    if (!ok) {
        g_prefix_error(error, "the results are stored, but a figure is not drawn: ");
        return false;
    }
    fprintf(stderr, "\nResults: %s\n", database_path(database));
    for (guint i = 0; i < drawn->len; i++)
        fprintf(stderr, "Figure:  %s.{svg,png,pdf}\n", (char *)drawn->pdata[i]);
    if (has_page)
        fprintf(stderr, "Report:  %s/index.html\n", outputs_folder(outputs));
    return true;
}

static bool show_report(Database *database, const char *wanted, GError **error) {
    fflush(stdout);
    g_autofree char *own = g_path_get_dirname(database_path(database));
    g_autoptr(Outputs) outputs =
        outputs_open(database, paths_are_same(wanted, own) ? NULL : wanted, error);
    if (!outputs || !report_write(database, outputs, error)) {
        g_prefix_error(error, "the results are stored, but the report is not whole: ");
        return false;
    }
    fprintf(stderr, "\nResults: %s\nFigures: %s/figures\nReport:  %s/index.html\n",
            database_path(database), outputs_folder(outputs), outputs_folder(outputs));
    return true;
}

bool show_results(Database *database, const GPtrArray *experiments, const char *report_folder,
                  GError **error) {
    bool ok = claims_refresh(database, error);
    for (guint e = 0; ok && e < experiments->len; e++)
        ok = show_summary(database, experiments->pdata[e], error);
    if (!ok)
        return false;
    /* The verdicts need no gnuplot. */
    bool drawn = report_folder ? show_report(database, report_folder, error)
                               : show_figures(database, experiments, error);
    return show_claims(database, experiments, drawn ? error : NULL) && drawn;
}
