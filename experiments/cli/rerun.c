#include "cli/command.h"
#include "cli/show.h"
#include "figures/labels.h"
#include "run/again.h"
#include "store/compare.h"
#include "store/history.h"
#include "store/runs.h"

static char *folder;

static const GOptionEntry options[] = {
    {"folder", 0, 0, G_OPTION_ARG_FILENAME, &folder,
     "Where the config's data and scripts are now, if they have moved", "DIR"},
    {0},
};

static char *find_trial(Database *database, const char *id, GError **error) {
    g_autofree char *trial =
        database_text(database, "SELECT id FROM trials WHERE id = lower(?)", "s", id);
    bool found =
        database_check(database, error) &&
        (trial || fail_input(error, "%s has no trial '%s'; the view `results` has their ids",
                             database_path(database), id));
    return found ? g_steal_pointer(&trial) : NULL;
}

/* Says what the stored trial and the new one do not have in common. */
static void print_changes(Database *database, const char *trial, Database *scratch,
                          const char *again) {
    static const struct {
        const char *what, *sql;
        bool is_readable;
    } facts[] = {
        {"program's source", "SELECT settings ->> 'source_digest'" FROM_TRIAL, true},
        {"data", "SELECT settings ->> 'data_digest'" FROM_TRIAL, false},
        {"method's script", "SELECT settings ->> 'script_digest'" FROM_TRIAL, false},
        {"compiler", "SELECT compiler" FROM_TRIAL, true},
        {"BLAS", "SELECT blas" FROM_TRIAL, true},
        {"processor", "SELECT cpu" FROM_TRIAL, true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++) {
        g_autofree char *then = database_text(database, facts[i].sql, "s", trial);
        g_autofree char *now = database_text(scratch, facts[i].sql, "s", again);
        if (g_strcmp0(then, now) == 0)
            continue;
        printf("The %s has changed since", facts[i].what);
        if (facts[i].is_readable && then && now)
            printf(", from %s to %s", then, now);
        puts(".");
    }
}

static bool run(char **arguments, const char *path, GError **error) {
    static const char heading_sql[] =
        "SELECT format('Trial %s of %s: %s on %s, repeat %d, %s', ?1, experiment, method, dataset,"
        " repeat, params)" FROM_TRIAL;
    g_autoptr(Database) database = database_open(path, DATABASE_READ, error);
    g_autofree char *trial = database ? find_trial(database, arguments[0], error) : NULL;
    g_autoptr(Database) scratch = database_open_scratch();
    Digest again;
    if (!trial || !trial_run_again(database, trial, folder, scratch, &again, error))
        return false;
    g_autofree char *heading = database_text(database, heading_sql, "s", trial);
    g_autofree char *line = label_on_one_line(heading ? heading : trial);
    puts(line);
    print_changes(database, trial, scratch, again.text);
    size_t compared = 0;
    g_autoptr(GPtrArray) differences =
        trials_compare(database, trial, scratch, again.text, &compared);
    if (!database_check(database, error) || !database_check(scratch, error))
        return false;
    show_some(differences, stdout);
    if (differences->len)
        return fail_work(error, "the trial differs from the stored one, which is unchanged");
    if (!store_is_finished(scratch, again.text))
        return fail_work(error, "the trial failed again");
    printf("Identical: all %zu numbers, times aside.\n", compared);
    return true;
}

const Command rerun_command = {
    .name = "rerun",
    .usage = "TRIAL",
    .summary = "Recompute a stored trial, and compare",
    .least_arguments = 1,
    .most_arguments = 1,
    .options = options,
    .takes_database = true,
    .run = run,
};
