#include "base/cores.h"
#include "cli/command.h"
#include "cli/only.h"
#include "cli/show.h"
#include "cli/show_replaced.h"
#include "cli/submit.h"
#include "common/text_table.h"
#include "data/catalogue/fetch.h"
#include "data/catalogue/folders.h"
#include "plan/configs.h"
#include "plan/identity.h"
#include "plan/load.h"
#include "report/report.h"
#include "run/execute.h"
#include "run/pool.h"
#include "store/absent_data.h"
#include "store/forced.h"
#include "store/plan_queries.h"
#include "store/scripts.h"
#include "verdicts/claims.h"

#include <glib/gstdio.h>

enum { MAX_WORKERS = 1000, MAX_SHARDS = 100000, UNSET = G_MININT };

static char **overrides, **filters, *tag, *shard, *partition, *wall_time, *memory;
static int workers = UNSET, tasks = UNSET;
static gboolean dry_run, force, is_reproducing;

static const GOptionEntry options[] = {
    {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &overrides,
     "Override a key, as in data.dim=20 or polar.tol=1e-3,1e-5", "SECTION.KEY=VALUE"},
    {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &filters,
     "Run just the settings that match, as in method=polar,rank=5", "KEY=VALUE,..."},
    {"tag", 0, 0, G_OPTION_ARG_FILENAME, &tag, "Name the run, for --run and diff", "NAME"},
    {"jobs", 'j', 0, G_OPTION_ARG_INT, &workers,
     "Trials at a time (default: all cores, or 1 in each Slurm task)", "N"},
    {"dry-run", 0, 0, G_OPTION_ARG_NONE, &dry_run, "Check and list the trials; write nothing",
     NULL},
    {"force", 0, 0, G_OPTION_ARG_NONE, &force,
     "Compute finished trials anew; earlier runs keep theirs", NULL},
    {"shard", 0, 0, G_OPTION_ARG_FILENAME, &shard,
     "Run share I of N, by default into results/shards/I-of-N.db", "I/N"},
    {"slurm", 0, 0, G_OPTION_ARG_INT, &tasks, "Submit N tasks and a job that merges them", "N"},
    {"partition", 0, 0, G_OPTION_ARG_FILENAME, &partition, "For Slurm: the partition", "NAME"},
    {"time", 0, 0, G_OPTION_ARG_FILENAME, &wall_time, "For Slurm: each job's time limit", "TIME"},
    {"mem", 0, 0, G_OPTION_ARG_FILENAME, &memory, "For Slurm: each job's memory", "SIZE"},
    {0},
};

static bool read_shard(RunScope *scope, GError **error) {
    g_auto(GStrv) sides = g_strsplit(shard, "/", 0);
    guint64 index = 0, count = 0;
    if (g_strv_length(sides) != 2 ||
        !g_ascii_string_to_unsigned(sides[1], 10, 1, MAX_SHARDS, &count, NULL) ||
        !g_ascii_string_to_unsigned(sides[0], 10, 1, count, &index, NULL))
        return fail_input(error, "--shard %s: expected I/N, with I from 1 to N and N at most %d",
                          shard, MAX_SHARDS);
    scope->shard = index;
    scope->shards = count;
    return true;
}

static bool check_options(RunScope *scope, GError **error) {
    if (tag && !(g_utf8_validate(tag, -1, NULL) &&
                 g_regex_match_simple("^(?!\\d+$)\\w[\\w.+=-]{0,99}\\z", tag, 0, 0)))
        return fail_input(error, "--tag: a name has up to 100 letters, digits and . + = _ -, "
                                 "starts with a letter or digit, and is no number");
    if (workers == UNSET)
        workers = tasks == UNSET ? (int)MIN(cores_available(), MAX_WORKERS) : 1;
    if (workers < 1 || workers > MAX_WORKERS)
        return fail_input(error, "-j must be between 1 and %d", MAX_WORKERS);
    psdlab_set_threads(MIN((size_t)workers, threads_available()));
    if (tasks == UNSET && (partition || wall_time || memory))
        return fail_input(error, "--partition, --time and --mem need --slurm");
    if (tasks == UNSET)
        return !shard || read_shard(scope, error);
    if (tasks < 1 || tasks > MAX_SHARDS)
        return fail_input(error, "--slurm must be between 1 and %d", MAX_SHARDS);
    if (shard)
        return fail_input(error, "--slurm makes its own shards; leave out --shard");
    if (force)
        return fail_input(error, "--slurm cannot --force, as the same command has to resume; "
                                 "use another --db, or `psdlab runs --delete`");
    return dry_run || slurm_is_installed(error);
}

static void print_cells(const Plan *plan, GHashTable *wanted) {
    g_autoptr(TextTable) table =
        text_table_with((const char *[]){"dataset", "method", "repeats", "params", NULL});
    for (guint i = 0; i < plan->cells->len; i++) {
        const Cell *cell = plan_cell(plan, i);
        if (wanted && !g_hash_table_contains(wanted, cell))
            continue;
        g_autofree char *params = cell_params(cell);
        text_table_put(table, cell->problem->dataset_name);
        text_table_put(table, cell->variant->name);
        text_table_add(table, "%zu", cell->problem->repeats);
        text_table_put(table, params);
    }
    text_table_print(table, stdout);
    putchar('\n');
}

static bool prepare(const GPtrArray *plans, const GArray *jobs, GHashTable *wanted,
                    GHashTable *datasets, GError **error) {
    for (guint p = 0; p < plans->len; p++) {
        Plan *plan = plans->pdata[p];
        size_t pending = jobs_count_of(jobs, plan);
        if ((pending || dry_run) && !plan_load(plan, datasets, error))
            return false;
        for (guint i = 0; i < plan->notes->len; i++)
            fprintf(stderr, "%s\n", (char *)plan->notes->pdata[i]);
        fprintf(dry_run ? stdout : stderr, "%s: %zu trials, %zu to run\n", plan->name,
                plan_trial_count(plan), pending);
        if (dry_run && plan->repeat_budget > plan->repeats)
            printf("Undecided claims may then raise the repeats to %zu\n", plan->repeat_budget);
        if (dry_run)
            print_cells(plan, wanted);
    }
    return true;
}

/* The digests of all the cells, to tell whether any has changed. */
static GString *identities(const GPtrArray *plans) {
    GString *text = g_string_new(NULL);
    for (guint p = 0; p < plans->len; p++)
        for (guint i = 0; i < ((Plan *)plans->pdata[p])->cells->len; i++)
            g_string_append(text, plan_cell(plans->pdata[p], i)->digest.text);
    return text;
}

/* Gives the cells the trials that the database's record calls for. True if any has changed. */
static bool identify(const GPtrArray *plans, GHashTable *wanted, Database *database) {
    g_autoptr(GString) before = identities(plans);
    scripts_recall(plans, database);
    if (force)
        forced_renew(plans, wanted, database);
    for (guint p = 0; !force && p < plans->len; p++)
        forced_recall(plans->pdata[p], database, 0);
    g_autoptr(GString) after = identities(plans);
    return !g_string_equal(before, after);
}

/* A shard's share must not depend on any database, so it has no added repeats. */
static GArray *jobs_lacking(const GPtrArray *plans, GHashTable *wanted, const RunScope *scope,
                            Database *database, GError **error) {
    g_autoptr(GArray) jobs =
        scope->shard ? jobs_planned(plans, wanted) : jobs_with_added(plans, wanted, database);
    if (scope->shard)
        jobs_keep_share(jobs, scope->shard, scope->shards);
    return jobs_drop_finished(jobs, database, error) ? g_steal_pointer(&jobs) : NULL;
}

/* A new database is created only once everything has been checked. */
static GArray *jobs_to_do(const GPtrArray *plans, GHashTable *wanted, const RunScope *scope,
                          const char *path, GError **error) {
    GStatBuf file;
    g_autoptr(Database) database =
        g_stat(path, &file) == 0 && file.st_size > 0
            ? database_open(path, dry_run ? DATABASE_READ : DATABASE_WRITE, error)
            : database_open_scratch();
    if (!database)
        return NULL;
    identify(plans, wanted, database);
    return jobs_lacking(plans, wanted, scope, database, error);
}

/* Another run may have begun since the jobs were chosen, so the trials are settled under the lock
 * that records this one. */
static bool begin_and_execute(Work *work, int64_t *runs, const GArray *jobs, GHashTable *wanted,
                              const RunScope *scope, GHashTable *datasets, GError **error) {
    const GPtrArray *plans = work->plans;
    database_begin(work->database);
    bool changed = identify(plans, wanted, work->database);
    execute_begin(plans, scope, work->database, runs);
    g_autoptr(GArray) others = NULL;
    if (!database_commit(work->database, error) ||
        (changed && !(others = jobs_lacking(plans, wanted, scope, work->database, error))))
        return false;
    for (guint p = 0; others && p < plans->len; p++) {
        Plan *plan = plans->pdata[p];
        if (jobs_count_of(others, plan) && !plan->is_loaded && !plan_load(plan, datasets, error))
            return false;
    }
    return execute_jobs(work, others ? others : jobs, scope, error);
}

static bool show_against_record(Database *database, const GPtrArray *names, GError **error) {
    g_autofree char *folder = configs_folder(error);
    g_autofree char *record = folder ? g_build_filename(folder, "verdicts.csv", NULL) : NULL;
    return record && show_changes(database, names, record, error);
}

static bool run_here(const GPtrArray *plans, const GArray *jobs, GHashTable *wanted,
                     const RunScope *scope, GHashTable *datasets, const char *path,
                     GError **error) {
    g_autoptr(Database) database = database_open(path, DATABASE_WRITE, error);
    g_autofree int64_t *runs = g_new(int64_t, plans->len);
    Work work = {plans, runs, database, (size_t)workers, 0};
    if (!database || !begin_and_execute(&work, runs, jobs, wanted, scope, datasets, error))
        return false;
    /* A shard's figures would be partial, and would overwrite its neighbours'. */
    if (scope->shard) {
        fprintf(stderr, "Shard: %s; `psdlab merge` joins it to the others\n", path);
        return claims_refresh(database, error) && check_no_failures(work.failures, error);
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint p = 0; p < plans->len; p++)
        g_ptr_array_add(names, ((Plan *)plans->pdata[p])->name);
    g_autofree char *report_folder = is_reproducing ? g_path_get_dirname(path) : NULL;
    bool shown = show_results(database, names, report_folder, error);
    show_replaced_runs(database, names, G_MAXINT64);
    return shown && (!is_reproducing || show_against_record(database, names, error)) &&
           check_no_failures(work.failures, error);
}

static bool run_plans(const GPtrArray *plans, const RunScope *scope, const char *path,
                      GError **error) {
    g_autoptr(GHashTable) wanted = NULL;
    g_autoptr(GHashTable) queued = NULL;
    if ((scope->filter && !(wanted = only_cells(plans, scope->filter, error))) ||
        (tasks != UNSET && !dry_run && !(queued = submit_catch_up(path, error))))
        return false;
    g_autoptr(GArray) jobs = jobs_to_do(plans, wanted, scope, path, error);
    if (!jobs)
        return false;
    guint lacking = jobs->len;
    if (queued)
        jobs_keep(jobs, queued, false);
    g_autoptr(GHashTable) datasets = dataset_cache_new();
    if (!prepare(plans, jobs, wanted, datasets, error))
        return false;
    if (dry_run)
        return true;
    if (queued && jobs->len) {
        SlurmRequest request = {(size_t)tasks, (size_t)workers, partition, wall_time, memory};
        return submit(plans, jobs, *scope, request, path, error);
    }
    if (lacking > jobs->len) {
        fprintf(stderr, "Nothing is submitted: the %u missing trials are in the queue\n", lacking);
        return true;
    }
    return run_here(plans, jobs, wanted, scope, datasets, path, error);
}

/* Returns whether a missing set may have arrived. */
static bool fetch_for(const GPtrArray *plans) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint p = 0; p < plans->len; p++) {
        g_autoptr(GList) sources = g_hash_table_get_values(((Plan *)plans->pdata[p])->sources);
        for (const GList *item = sources; item; item = item->next)
            if (((DataSource *)item->data)->missing)
                g_ptr_array_add(names, ((DataSource *)item->data)->name);
    }
    return fetch_missing_sets(names);
}

static bool run(char **arguments, const char *path, GError **error) {
    RunScope scope = {.tag = tag};
    stop_at_interrupt();
    g_autoptr(GPtrArray) plans =
        check_options(&scope, error) ? plans_read(arguments, overrides, error) : NULL;
    if (plans && is_reproducing && !dry_run && fetch_for(plans)) {
        g_ptr_array_unref(plans);
        plans = plans_read(arguments, overrides, error);
    }
    if (!plans || !check_plan_queries(plans, error))
        return false;
    /* A shard's plan must not depend on any database. */
    if (!shard && !recall_absent_data(plans, path, error))
        return false;
    g_autofree char *given = filters ? g_strjoinv(",", filters) : NULL, *filter = NULL;
    if (given && !(scope.filter = filter = only_checked(plans, given, error)))
        return false;
    /* Machines must not share a database. */
    g_autofree char *own =
        g_strdup_printf("results/shards/%zu-of-%zu.db", scope.shard, scope.shards);
    return run_plans(plans, &scope, shard && path == default_database ? own : path, error);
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

static bool reproduce(char **arguments, const char *path, GError **error) {
    g_auto(GStrv) configs = shipped_configs(arguments, error);
    g_autofree char *folder = g_path_get_dirname(path);
    is_reproducing = true;
    return configs && report_check_folder(folder, path, error) && run(configs, path, error);
}

const Command reproduce_command = {
    .name = "reproduce",
    .usage = "[EXPERIMENT...]",
    .summary = "Run the shipped experiments, or those named, and write the report",
    .most_arguments = -1,
    .options = options,
    .takes_database = true,
    .run = reproduce,
};
