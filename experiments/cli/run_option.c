#include "cli/run_option.h"

#include "store/focus.h"
#include "store/history.h"

static char *chosen;

const GOptionEntry run_option_entries[] = {
    {"run", 0, 0, G_OPTION_ARG_FILENAME, &chosen,
     "A run's number or tag (default: the latest of each experiment)", "RUN"},
    {0},
};

Database *open_chosen_run(const char *path, DatabaseMode mode, GError **error) {
    /* Reading comes first, since writing would create a missing file. */
    g_autoptr(Database) database = database_open(path, DATABASE_READ, error);
    if (database && mode == DATABASE_WRITE) {
        database_close(database);
        database = database_open(path, mode, error);
    }
    if (!database || !chosen)
        return g_steal_pointer(&database);
    g_autoptr(GArray) runs = runs_named(database, chosen, error);
    if (runs)
        focus_on_only(database, runs);
    return runs && database_check(database, error) ? g_steal_pointer(&database) : NULL;
}
