/* Writes a config for the user's file, runs it, and reports. */
#include "base/cores.h"
#include "cli/command.h"
#include "cli/data_options.h"
#include "cli/show.h"
#include "plan/compare_config.h"
#include "plan/configs.h"
#include "plan/load.h"
#include "report/report.h"
#include "run/execute.h"
#include "verdicts/recommendation.h"

#include <glib/gstdio.h>

static char *methods, *folder;
static int rank, repeats;

static const GOptionEntry options[] = {
    {"methods", 0, 0, G_OPTION_ARG_FILENAME, &methods, "In place of the usual ones", "M,..."},
    {"rank", 0, 0, G_OPTION_ARG_INT, &rank, "Of every model (default: each method's own)", "R"},
    {"repeats", 0, 0, G_OPTION_ARG_INT, &repeats, "Of the cross-validation (default: by size)",
     "N"},
    {"out", 0, 0, G_OPTION_ARG_FILENAME, &folder, "For the report (default: the database's folder)",
     "DIR"},
    {0},
};

static double majority_error(const Dataset *dataset) {
    g_autofree size_t *sizes = g_new0(size_t, dataset->class_names->len);
    size_t largest = 0;
    for (size_t row = 0; row < dataset->rows; row++) {
        size_t size = ++sizes[dataset->classes[row]];
        largest = MAX(largest, size);
    }
    return 1 - (double)largest / (double)dataset->rows;
}

/* It is quoted if a shell would read it otherwise. */
static void print_argument(const char *option, const char *value) {
    g_autofree char *quoted = value && !g_regex_match_simple("^[\\w./,:=+-]+\\z", value, 0, 0)
                                  ? g_shell_quote(value)
                                  : NULL;
    if (value)
        printf(option ? " --%s %s" : "%s %s", option ?: "", quoted ?: value);
}

static bool print_recommendation(Database *database, const Plan *plan, const char *data,
                                 GError **error) {
    g_autoptr(GString) sentences = g_string_new(NULL);
    g_autofree char *best = recommend_method(
        database, plan->name, majority_error(plan_cell(plan, 0)->problem->dataset), sentences);
    if (!best)
        return database_check(database, error);
    printf("\n%sTo fit it: psdlab fit", sentences->str);
    print_argument(NULL, data);
    printf(" -o %s.model --method %s", best, best);
    if (rank && method_find(best)->rank != RANK_NONE)
        printf(" --rank %d", rank);
    if (method_find(best)->input == INPUT_STREAM)
        print_argument("loss", "logistic");
    print_argument("labels", data_options.labels);
    print_argument("header", data_options.header);
    for (const ReadKey *key = read_keys; key->name; key++)
        print_argument(key->name, READ_OPTION(&data_options.reading, key));
    putchar('\n');
    return database_check(database, error);
}

static bool run_config(char *config, const char *data, const char *path, const char *out,
                       GError **error) {
    g_autoptr(GPtrArray) plans = plans_read((char *[]){config, NULL}, NULL, error);
    g_autoptr(GHashTable) datasets = dataset_cache_new();
    if (!plans || !plan_load(plans->pdata[0], datasets, error))
        return false;
    const Plan *plan = plans->pdata[0];
    for (guint i = 0; i < plan->notes->len; i++)
        fprintf(stderr, "%s\n", (char *)plan->notes->pdata[i]);
    g_autoptr(Database) database = database_open(path, DATABASE_WRITE, error);
    g_autoptr(GArray) jobs = jobs_planned(plans, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, plan->name);
    size_t failures = 0;
    return database && jobs_drop_finished(jobs, database, error) &&
           execute(plans, jobs, &(RunScope){0}, database, cores_available(), &failures, error) &&
           show_results(database, names, out, error) &&
           print_recommendation(database, plan, data, error) && check_no_failures(failures, error);
}

/* The config of each experiment that the database has, by name. The file may not exist yet. */
static GHashTable *stored_configs(const char *path, GError **error) {
    g_autoptr(GHashTable) configs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    GStatBuf file;
    if (g_stat(path, &file) != 0 || file.st_size == 0)
        return g_steal_pointer(&configs);
    g_autoptr(Database) database = database_open(path, DATABASE_WRITE, error);
    if (!database)
        return NULL;
    for (sqlite3_stmt *row =
             database_query(database, "SELECT experiment, config_text FROM latest_runs", "");
         database_next(database, row);)
        g_hash_table_insert(configs, g_strdup(column_text(row, 0)), g_strdup(column_text(row, 1)));
    return database_check(database, error) ? g_steal_pointer(&configs) : NULL;
}

static bool run(char **arguments, const char *path, GError **error) {
    if (rank < 0 || repeats < 0)
        return fail_input(error, "--rank and --repeats must be positive");
    if (folder && !*folder)
        return fail_input(error, "--out needs the name of a folder");
    g_autofree char *beside = g_path_get_dirname(path);
    const char *out = folder ? folder : beside;
    g_autofree char *inside = g_build_filename(out, "results.db", NULL);
    const char *database = path == default_database ? inside : path;
    g_autoptr(GHashTable) stored =
        report_check_folder(out, database, error) ? stored_configs(database, error) : NULL;
    if (!stored)
        return false;
    ComparisonRequest request = {.data = arguments[0],
                                 .labels = data_options.labels,
                                 .header = data_options.header,
                                 .reading = data_options.reading,
                                 .methods = methods,
                                 .rank = (size_t)rank,
                                 .repeats = (size_t)repeats,
                                 .stored = stored};
    g_autofree char *config = comparison_write(&request, out, error);
    if (!config)
        return false;
    fprintf(stderr, "Config: %s; edit it and `psdlab run` it for more\n", config);
    return run_config(config, arguments[0], database, out, error);
}

const Command compare_command = {
    .name = "compare",
    .usage = "DATA",
    .summary = "Cross-validate the methods on a file, and say which to use",
    .least_arguments = 1,
    .most_arguments = 1,
    .options = options,
    .shared_options = data_option_entries,
    .takes_database = true,
    .run = run,
};
