#include "data/formats/input.h"

/* Delimited text is whatever is none of these. */
static const Format *const formats[] = {&npy_format, &idx_format, &arff_format, &libsvm_format};

void input_free(Input *input) {
    if (input->state)
        input->format->close(input->state);
    g_clear_pointer(&input->sample, sample_free);
    g_clear_pointer(&input->lines, lines_free);
    dataset_free(input->dataset);
    g_free(input);
}

static bool skip_lines(Lines *lines, const ReadOptions *options, GError **error) {
    g_autofree char *above_header = g_strdup_printf("1-%d", options->header - 1);
    if (options->header > 1)
        lines_skip(lines, above_header);
    return !options->skip || g_str_equal(options->skip, "none") ||
           lines_skip(lines, options->skip) ||
           fail_input(error, "--skip takes lines such as 1-3,20, or none, not '%s'", options->skip);
}

Input *input_open(DataFile file, const ReadOptions *options, GError **error) {
    g_autoptr(Input) input = g_new(Input, 1);
    *input = (Input){.options = options,
                     .format = &delimited_format,
                     .dataset = dataset_new(),
                     .declared_label = NO_COLUMN,
                     .group = NO_COLUMN};
    if (!read_options_check(options, error) ||
        !(input->lines = lines_open(file, options->encoding, error)) ||
        !skip_lines(input->lines, options, error))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(formats) && !options->separator; i++) {
        bool found = formats[i]->recognise(input->lines);
        if (!found && !lines_check(input->lines, error))
            return NULL;
        lines_rewind(input->lines);
        if (found) {
            input->format = formats[i];
            break;
        }
    }
    return input->format->open(input, error) ? g_steal_pointer(&input) : NULL;
}
