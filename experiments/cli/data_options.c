#include "cli/data_options.h"

#include "common/output_file.h"

DataOptions data_options;

#define READING(name) #name, 0, 0, G_OPTION_ARG_FILENAME, &data_options.reading.name

const GOptionEntry data_option_entries[] = {
    {READING(label), "The label's column, by name or number from 1, or none", "COL"},
    {"labels", 0, 0, G_OPTION_ARG_FILENAME, &data_options.labels,
     "A file with a label for each row", "FILE"},
    {"labels-header", 0, 0, G_OPTION_ARG_FILENAME, &data_options.reading.labels_header,
     "Whether that file starts with a name", "auto|yes|no"},
    {READING(group), "The column, such as a patient's ID, whose rows are never split; or none",
     "COL"},
    {READING(ignore), "Columns to leave out", "COL,..."},
    {READING(include), "Columns to keep, though they look like IDs, dates or free text", "COL,..."},
    {READING(numeric), "Columns that hold numbers", "COL,..."},
    {READING(categorical), "Columns that hold categories, such as ZIP codes", "COL,..."},
    {READING(missing), "The words and numbers that mean a missing value", "WORD,..."},
    {READING(spellings), "Whether Gold and gold, or 1 and 1.0, are one value", "auto|exact|join"},
    {"header", 0, 0, G_OPTION_ARG_FILENAME, &data_options.header,
     "Whether there is a row of names, or its line", "auto|yes|no|LINE"},
    {READING(skip), "Lines to pass over, such as 1-3,20; or none", "LINE,..."},
    {READING(separator), "Between fields: comma, semicolon, tab, bar or space", "NAME"},
    {READING(decimal), "The decimal mark", "point|comma"},
    {READING(encoding), "The text's encoding (default UTF-8)", "NAME"},
    {READING(member), "The files to read in a .zip or .npz", "DATA[,LABELS]"},
    {0},
};

DataSource *data_argument(const char *text, ReadOptions *reading, GError **error) {
    *reading = data_options.reading;
    if (!header_choice(data_options.header, &reading->header, error))
        return NULL;
    return data_source_find(text, NULL, data_options.labels, false, error);
}

bool check_spares_data(const char *output, const DataSource *source, GError **error) {
    for (; source; source = source->labels)
        for (guint i = 0; i < source->paths->len; i++)
            if (!output_spares(output, source->paths->pdata[i], error))
                return false;
    return true;
}
