#include "cli/command.h"
#include "cli/data_options.h"
#include "common/output_file.h"
#include "fit/fit_file.h"
#include "fit/test_scores.h"
#include "model/model_file.h"

static char *output, *method, *pairs, *loss, *rank, *seed;
static char **settings;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The model file to write", "MODEL"},
    {"method", 0, 0, G_OPTION_ARG_FILENAME, &method,
     "A metric method (default auto), or sgd for a linear model", "M"},
    {"rank", 0, 0, G_OPTION_ARG_FILENAME, &rank,
     "The embedding's dimension (default: the method's choice)", "R"},
    {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed, "Seeds every random choice (default 1)", "S"},
    {"pairs", 0, 0, G_OPTION_ARG_FILENAME, &pairs,
     "Learn from lines of ROW, ROW, similar or dissimilar", "FILE"},
    {"loss", 0, 0, G_OPTION_ARG_FILENAME, &loss, "For sgd (default: by the label)",
     "logistic|squared"},
    {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings, "Set one of the method's keys",
     "KEY=VALUE"},
    {0},
};

static bool parse_whole(const char *option, const char *text, guint64 least, guint64 *value,
                        GError **error) {
    return !text || g_ascii_string_to_unsigned(text, 10, least, G_MAXINT64, value, NULL) ||
           fail_input(error, "%s takes a whole number from %d, not '%s'", option, (int)least, text);
}

static void print_warning(void *context G_GNUC_UNUSED, const char *text) {
    fprintf(stderr, "%s\n", text);
}

static bool read_keys_given(GPtrArray *entries, GError **error) {
    g_autofree char *ranked = rank ? g_strconcat("rank=", rank, NULL) : NULL;
    if (!parse_whole("--rank", rank, 1, &(guint64){0}, error) ||
        (ranked && !entries_add(entries, ranked, "--", error)))
        return false;
    for (char **text = settings; text && *text; text++)
        if (!entries_add(entries, *text, "--set ", error))
            return false;
    return true;
}

static bool run(char **arguments, const char *database_path G_GNUC_UNUSED, GError **error) {
    g_autoptr(GPtrArray) entries = entries_new();
    FitOptions fit = {
        .request = {NULL, method, "--method", entries, .seed = 1, .warn = print_warning},
        .pairs = pairs,
        .loss = loss};
    if (!output)
        return fail_input(error, "name the model file to write with -o MODEL");
    if ((pairs && !output_spares(output, pairs, error)) || !read_keys_given(entries, error) ||
        !parse_whole("--seed", seed, 0, &fit.request.seed, error))
        return false;
    g_autoptr(DataSource) source = data_argument(arguments[0], &fit.reading, error);
    if (!(fit.source = source) || !check_spares_data(output, source, error) ||
        !model_check_path(output, error))
        return false;
    fit.request.name = source->name;
    g_autoptr(Model) model = fit_file(&fit, error);
    if (!model || !model_save(model, output, error))
        return false;
    fprintf(stderr, "wrote %s: %s", output, model->method);
    if (model->type == MODEL_METRIC)
        fprintf(stderr, ", rank %zu", model->rank);
    fprintf(stderr, "%s%s\n", *model->remarks ? "; " : "", model->remarks);
    print_held_out_score(model);
    return true;
}

const Command fit_command = {
    .name = "fit",
    .usage = "DATA -o MODEL",
    .summary = "Learn a metric or a linear model from a data file",
    .least_arguments = 1,
    .most_arguments = 1,
    .options = options,
    .shared_options = data_option_entries,
    .run = run,
};
