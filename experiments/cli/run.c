#include "cli/command.h"
#include "common/text_table.h"
#include "plan/configs.h"
#include "plan/identity.h"
#include "plan/load.h"
#include "plan/vocabulary.h"
#include "report/claims.h"
#include "report/figures.h"
#include "report/summary_table.h"
#include "run/execute.h"

#include <glib/gstdio.h>

enum { MAX_WORKERS = 1000 };

static char **overrides;
static int workers = G_MININT;
static gboolean dry_run, force;

static const GOptionEntry options[] = {
    {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &overrides,
     "Override a key, as in data.dim=20 or polar.tol=1e-3,1e-5", "SECTION.KEY=VALUE"},
    {"jobs", 'j', 0, G_OPTION_ARG_INT, &workers, "Trials at a time (default: all cores)", "N"},
    {"dry-run", 0, 0, G_OPTION_ARG_NONE, &dry_run, "Check and list the trials; write nothing",
     NULL},
    {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Redo finished trials too", NULL},
    {0},
};

static bool prepare(Plan *plan, const GArray *jobs, GHashTable *datasets, GError **error) {
    size_t pending = jobs_count_of(jobs, plan);
    if ((pending || dry_run) && !plan_load(plan, datasets, error))
        return false;
    for (guint i = 0; i < plan->notes->len; i++)
        fprintf(stderr, "%s\n", (char *)plan->notes->pdata[i]);
    fprintf(dry_run ? stdout : stderr, "%s: %zu trials, %zu to run\n", plan->name,
            plan_trial_count(plan), pending);
    return true;
}

static void print_cells(const Plan *plan) {
    g_autoptr(TextTable) table =
        text_table_with((const char *[]){"dataset", "method", "repeats", "params", NULL});
    for (guint i = 0; i < plan->cells->len; i++) {
        const Cell *cell = plan_cell(plan, i);
        g_autofree char *params = cell_params(cell);
        text_table_add(table, "%s", cell->problem->dataset_name);
        text_table_add(table, "%s", cell->variant->name);
        text_table_add(table, "%zu", cell->problem->repeats);
        text_table_add(table, "%s", params);
    }
    text_table_print(table, stdout);
    putchar('\n');
}

static bool show_claims(const GPtrArray *plans, Database *database, GError **error) {
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)judgement_free);
    for (guint p = 0; p < plans->len; p++) {
        GPtrArray *judgements = claims_judge(database, ((Plan *)plans->pdata[p])->name, error);
        if (!judgements)
            return false;
        g_ptr_array_extend_and_steal(all, judgements);
    }
    claims_print(all, stdout);
    return true;
}

static bool show_results(const GPtrArray *plans, Database *database, GError **error) {
    for (guint p = 0; p < plans->len; p++) {
        const Plan *plan = plans->pdata[p];
        g_auto(Vocabulary) vocabulary = vocabulary_of(plan);
        if (!summary_table_print(database, plan->name, vocabulary.metrics, stdout, error))
            return false;
    }
    fflush(stdout);
    g_autofree char *beside = g_path_get_dirname(database_path(database));
    g_autofree char *folder = g_build_filename(beside, "figures", NULL);
    g_autoptr(GPtrArray) drawn = g_ptr_array_new_with_free_func(g_free);
    for (guint p = 0; p < plans->len; p++)
        if (!figures_draw(database, ((Plan *)plans->pdata[p])->name, folder, drawn, error)) {
            g_prefix_error(error, "the results are stored, but a figure is not drawn: ");
            return false;
        }
    fprintf(stderr, "\nResults: %s\n", database_path(database));
    for (guint i = 0; i < drawn->len; i++)
        fprintf(stderr, "Figure:  %s.{svg,png,pdf}\n", (char *)drawn->pdata[i]);
    return true;
}

static bool run(char **arguments, const char *path, GError **error) {
    if (workers == G_MININT)
        workers = (int)MIN(g_get_num_processors(), MAX_WORKERS);
    if (workers < 1 || workers > MAX_WORKERS)
        return fail_input(error, "-j must be between 1 and %d", MAX_WORKERS);
    g_autoptr(GPtrArray) plans = plans_read(arguments, overrides, error);
    if (!plans)
        return false;

    /* A new database is created only once everything has been checked. */
    GStatBuf file;
    g_autoptr(Database) database = NULL;
    if (g_stat(path, &file) == 0 && file.st_size > 0 &&
        !(database = database_open(path, dry_run ? DATABASE_READ : DATABASE_WRITE, error)))
        return false;
    g_autoptr(GArray) jobs = jobs_pending(plans, force ? NULL : database, error);
    g_autoptr(GHashTable) datasets = dataset_cache_new();
    for (guint p = 0; jobs && p < plans->len; p++) {
        if (!prepare(plans->pdata[p], jobs, datasets, error))
            return false;
        if (dry_run)
            print_cells(plans->pdata[p]);
    }
    if (!jobs || dry_run)
        return jobs != NULL;

    size_t failures = 0;
    return (database || (database = database_open(path, DATABASE_WRITE, error))) &&
           execute(plans, jobs, database, (size_t)workers, &failures, error) &&
           claims_refresh(database, error) && show_results(plans, database, error) &&
           show_claims(plans, database, error) &&
           (failures == 0 ||
            fail_work(error, "%zu trials failed; the next run tries them again", failures));
}

const Command run_command = {
    .name = "run",
    .usage = "CONFIG|DIR...",
    .summary = "Run experiments, store their results and draw their figures",
    .least_arguments = 1,
    .most_arguments = -1,
    .options = options,
    .takes_database = true,
    .run = run,
};
