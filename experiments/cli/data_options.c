#include "cli/data_options.h"

#include "common/output_file.h"
#include "common/text.h"

DataOptions data_options;

const GOptionEntry data_option_entries[] = {
    {"ignore", 0, 0, G_OPTION_ARG_FILENAME, &data_options.ignore, "Columns to leave out",
     "COL,..."},
    {"label", 0, 0, G_OPTION_ARG_FILENAME, &data_options.label,
     "The label's column, by name or number from 1, or none", "COL"},
    {"labels", 0, 0, G_OPTION_ARG_FILENAME, &data_options.labels,
     "A file with a label for each row", "FILE"},
    {"header", 0, 0, G_OPTION_ARG_FILENAME, &data_options.header,
     "Whether the first row holds names (default auto)", "auto|yes|no"},
    {0},
};

DataSource *data_argument(const char *text, ReadOptions *reading, GError **error) {
    const char *header = data_options.header;
    if (header && !words_include("auto|yes|no", header)) {
        fail_input(error, "--header is auto, yes or no, not '%s'", header);
        return NULL;
    }
    *reading = (ReadOptions){.label = data_options.label,
                             .ignore = data_options.ignore,
                             .header = header_choice(header)};
    return data_source_find(text, NULL, data_options.labels, false, error);
}

bool check_spares_data(const char *output, const DataSource *source, GError **error) {
    for (; source; source = source->labels)
        for (guint i = 0; i < source->paths->len; i++)
            if (!output_spares(output, source->paths->pdata[i], error))
                return false;
    return true;
}
