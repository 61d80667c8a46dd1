#include "cli/command.h"
#include "cli/run_option.h"
#include "report/rows.h"

static char *format_name;

static const GOptionEntry options[] = {
    {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
     "table (the default), csv, json, latex or markdown", "FORMAT"},
    {0},
};

static bool run(char **arguments, const char *database_path, GError **error) {
    RowFormat format = ROWS_TABLE;
    if (format_name && !row_format_parse(format_name, &format, error))
        return false;
    g_autoptr(Database) database = open_chosen_run(database_path, DATABASE_READ, error);
    return database && rows_print(database, arguments[0], format, stdout, error);
}

const Command query_command = {
    .name = "query",
    .usage = "SQL",
    .summary = "Query the views results, curves and summary",
    .least_arguments = 1,
    .most_arguments = 1,
    .options = options,
    .shared_options = run_option_entries,
    .takes_database = true,
    .run = run,
};
