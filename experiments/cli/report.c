#include "report/report.h"
#include "cli/command.h"
#include "cli/run_option.h"

#include <stdio.h>

static char *out;

static const GOptionEntry options[] = {
    {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "The folder to write in (default: the database's)",
     "DIR"},
    {0},
};

static bool run(char **arguments, const char *database_path, GError **error) {
    (void)arguments;
    if (out && !*out)
        return fail_input(error, "--out needs the name of a folder");
    g_autoptr(Database) database = open_chosen_run(database_path, DATABASE_READ, error);
    g_autoptr(Outputs) outputs = database ? outputs_open(database, out, error) : NULL;
    if (!outputs || !report_write(database, outputs, error))
        return false;
    g_autofree char *page = outputs_path(outputs, "index.html");
    puts(page);
    return true;
}

const Command report_command = {
    .name = "report",
    .usage = "",
    .summary = "Write the verdicts, figures and tables as one HTML page",
    .options = options,
    .shared_options = run_option_entries,
    .takes_database = true,
    .run = run,
};
