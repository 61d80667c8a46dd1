#include "cli/command.h"
#include "cli/show.h"
#include "report/outputs.h"
#include "report/rows.h"
#include "store/history.h"
#include "verdicts/claims.h"

static char *doomed;

static const GOptionEntry options[] = {
    {"delete", 0, 0, G_OPTION_ARG_FILENAME, &doomed,
     "Delete a run, with the trials that no other run needs", "RUN"},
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
    "  || ifnull(' --only ' || filter, '')"
    "  || ifnull(iif(submission NOT NULL, ' --slurm ', ' --shard ' || (SELECT"
    "   group_concat(DISTINCT shard) FROM (SELECT shard FROM runs WHERE r.id IN (id, part_of)"
    "   ORDER BY shard)) || '/') || shards, '')) AS options"
    " FROM listed_runs AS r ORDER BY id";

static bool delete_run(int64_t run, const char *experiment, const char *path, GError **error) {
    g_autoptr(Database) database = database_open(path, DATABASE_WRITE, error);
    size_t trials = 0;
    /* In a folder without a marker, only the run can tell which files are its own. */
    g_free(database ? outputs_claim_folder(database, NULL) : NULL);
    if (!database || !store_delete_run(database, run, &trials, error) ||
        !claims_refresh(database, error))
        return false;
    fprintf(stderr, "Deleted run %s of %s, and %zu trials\n", doomed, experiment, trials);
    int64_t latest = database_integer(database, "SELECT id FROM latest_runs WHERE experiment = ?",
                                      "s", experiment);
    if (latest)
        fprintf(stderr, "The views show run %" G_GINT64_FORMAT "\n", latest);
    g_autoptr(GPtrArray) experiments = g_ptr_array_new();
    g_ptr_array_add(experiments, (char *)experiment);
    return show_figures(database, experiments, error);
}

static bool run(char **arguments, const char *path, GError **error) {
    (void)arguments;
    g_autoptr(Database) database = database_open(path, DATABASE_READ, error);
    if (!database || !doomed)
        return database && rows_print(database, listing, ROWS_TABLE, stdout, error);
    gint64 id = 0;
    g_ascii_string_to_signed(doomed, 10, 1, G_MAXINT64, &id, NULL);
    g_autofree char *experiment =
        database_text(database, "SELECT experiment FROM listed_runs WHERE id = ?", "i", id);
    if (!database_check(database, error))
        return false;
    g_clear_pointer(&database, database_close);
    return experiment
               ? delete_run(id, experiment, path, error)
               : fail_input(error, "%s has no run '%s'; `psdlab runs` lists them", path, doomed);
}

const Command runs_command = {
    .name = "runs",
    .usage = "",
    .summary = "List the runs in a database, or delete one",
    .options = options,
    .takes_database = true,
    .run = run,
};
