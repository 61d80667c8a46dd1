#include "cli/command.h"
#include "cli/show.h"
#include "report/rows.h"
#include "store/history.h"
#include "verdicts/claims.h"

static char *doomed, *restored;

static const GOptionEntry options[] = {
    {"delete", 0, 0, G_OPTION_ARG_FILENAME, &doomed,
     "Delete a run, with the trials that no other run needs", "RUN"},
    {"restore", 0, 0, G_OPTION_ARG_FILENAME, &restored,
     "Bring an earlier run back into the views and figures", "RUN"},
    {0},
};

static const char listing[] =
    "SELECT id AS run, experiment, replace(substr(started, 1, 19), 'T', ' ') AS \"started (UTC)\","
    " iif(id IN (SELECT id FROM latest_runs), 'latest', 'earlier')"
    "  || iif(finished IS NULL, ', unfinished', '') AS state,"
    " (SELECT count(*) FROM cells JOIN slots ON cell = cells.id WHERE plan = r.plan) AS trials,"
    " (SELECT count(*) FROM runs JOIN trials ON run = runs.id WHERE r.id IN (runs.id, part_of))"
    "  AS computed,"
    " (SELECT substr(digest, 1, 8) FROM plans WHERE plans.id = plan) AS plan,"
    " trim(ifnull((SELECT group_concat('--set ' || value, ' ') FROM json_each(overrides)), '')"
    "  || ifnull(' --only ' || filter, '') || ifnull(' --tag ' || (SELECT tag FROM tags WHERE run "
    "= r.id), '')"
    "  || ifnull(iif(submission NOT NULL, ' --slurm ', ' --shard ' || (SELECT"
    "   group_concat(DISTINCT shard) FROM (SELECT shard FROM runs WHERE r.id IN (id, part_of)"
    "   ORDER BY shard)) || '/') || shards, '')) AS options"
    " FROM listed_runs AS r ORDER BY id";

static bool show_latest(Database *database, char *experiment, GError **error) {
    if (!claims_refresh(database, error))
        return false;
    int64_t latest = database_integer(database, "SELECT id FROM latest_runs WHERE experiment = ?",
                                      "s", experiment);
    if (latest)
        fprintf(stderr, "The views show run %" G_GINT64_FORMAT "\n", latest);
    g_autoptr(GPtrArray) experiments = g_ptr_array_new();
    g_ptr_array_add(experiments, experiment);
    return show_figures(database, experiments, error);
}

static bool change_run(Database *database, int64_t run, GError **error) {
    g_autofree char *experiment =
        database_text(database, "SELECT experiment FROM runs WHERE id = ?", "i", run);
    size_t trials = 0;
    if (doomed ? !store_delete_run(database, run, &trials, error)
               : !store_restore_run(database, run, error))
        return false;
    if (doomed)
        fprintf(stderr, "Deleted run %" G_GINT64_FORMAT " of %s, and %zu trials\n", run, experiment,
                trials);
    else
        fprintf(stderr, "Copied run %" G_GINT64_FORMAT " of %s to the end of the list\n", run,
                experiment);
    return show_latest(database, experiment, error);
}

static bool run(char **arguments, const char *path, GError **error) {
    (void)arguments;
    if (doomed && restored)
        return fail_input(error, "give --delete or --restore, not both");
    const char *name = doomed ? doomed : restored;
    g_autoptr(Database) database = database_open(path, DATABASE_READ, error);
    if (!database || !name)
        return database && rows_print(database, listing, ROWS_TABLE, stdout, error);
    g_autoptr(GArray) runs = runs_named(database, name, error);
    g_clear_pointer(&database, database_close);
    bool ok = runs && (database = database_open(path, DATABASE_WRITE, error));
    for (guint i = 0; ok && i < runs->len; i++)
        ok = change_run(database, g_array_index(runs, int64_t, i), error);
    return ok;
}

const Command runs_command = {
    .name = "runs",
    .usage = "",
    .summary = "List the runs in a database, or delete or restore one",
    .options = options,
    .takes_database = true,
    .run = run,
};
