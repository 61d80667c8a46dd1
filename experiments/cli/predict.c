#include "cli/command.h"
#include "cli/data_options.h"
#include "cli/model_command.h"

static gboolean wants_probabilities;
static int neighbours = G_MININT;

static const GOptionEntry options[] = {
    {"proba", 0, 0, G_OPTION_ARG_NONE, &wants_probabilities,
     "Print each class's probability instead, as CSV", NULL},
    {"neighbours", 0, 0, G_OPTION_ARG_INT, &neighbours,
     "Print the K nearest training rows instead, with their classes and distances", "K"},
    {0},
};

static bool run(char **arguments, const char *database_path G_GNUC_UNUSED, GError **error) {
    Printout printout = {.what = wants_probabilities ? PRINT_PROBABILITIES : PRINT_PREDICTIONS};
    if (neighbours != G_MININT && wants_probabilities)
        return fail_input(error, "give --proba or --neighbours, not both");
    if (neighbours != G_MININT)
        printout = (Printout){PRINT_NEIGHBOURS, (size_t)MAX(neighbours, 0)};
    return run_model_command(arguments, printout, error);
}

const Command predict_command = {
    .name = "predict",
    .usage = "MODEL DATA",
    .summary = "Print a model's prediction for each row",
    .least_arguments = 2,
    .most_arguments = 2,
    .options = options,
    .shared_options = data_option_entries,
    .run = run,
};
