#include "report/report.h"
#include "cli/command.h"
#include "cli/run_option.h"
#include "report/outputs.h"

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
    if (!database)
        return false;
    g_autofree char *folder = out ? g_strdup(out) : outputs_claim_folder(database, error);
    if (!folder || !report_write(database, folder, error))
        return false;
    g_autofree char *page = g_build_filename(folder, "index.html", NULL);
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
