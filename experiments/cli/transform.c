#include "cli/command.h"
#include "cli/data_options.h"
#include "cli/model_command.h"

static bool run(char **arguments, const char *database_path G_GNUC_UNUSED, GError **error) {
    return run_model_command(arguments, (Printout){.what = PRINT_EMBEDDING}, error);
}

const Command transform_command = {
    .name = "transform",
    .usage = "MODEL DATA",
    .summary = "Print each row's coordinates under a model, as CSV",
    .least_arguments = 2,
    .most_arguments = 2,
    .shared_options = data_option_entries,
    .run = run,
};
