#include "cli/command.h"
#include "cli/data_options.h"
#include "cli/model_command.h"
#include "common/cores.h"
#include "psdlab.h"

static bool run(char **arguments, const char *database_path G_GNUC_UNUSED, GError **error) {
    psdlab_set_threads(threads_available());
    return run_model_command(arguments, model_predict, error);
}

const Command predict_command = {
    .name = "predict",
    .usage = "MODEL DATA",
    .summary = "Print a model's prediction for each row",
    .least_arguments = 2,
    .most_arguments = 2,
    .shared_options = data_option_entries,
    .run = run,
};
