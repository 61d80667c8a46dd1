#include "data/table.h"

#include "data/column_types.h"
#include "data/encode.h"
#include "data/header.h"
#include "data/label.h"

static const char *format_name(char delimiter) {
    switch (delimiter) {
    case ',':
        return "comma-separated text";
    case ';':
        return "semicolon-separated text";
    case '\t':
        return "tab-separated text";
    case '|':
        return "bar-separated text";
    default:
        return "space-separated text";
    }
}

/* Marks the label and the ignored columns. */
static bool apply_options(Schema *schema, const ReadOptions *options, size_t *label,
                          GError **error) {
    g_auto(GStrv) ignored = g_strsplit(options->ignore ? options->ignore : "", ",", -1);
    for (char **name = ignored; *name; name++) {
        size_t column = 0;
        if (!*g_strstrip(*name))
            continue;
        if (!schema_find(schema, *name, &column, error))
            return false;
        schema->columns[column].role = COLUMN_LEFT_OUT;
    }
    *label = schema->width - 1;
    while (*label && schema->columns[*label].role == COLUMN_LEFT_OUT)
        --*label;
    if (options->label && !schema_find(schema, options->label, label, error))
        return false;
    if (schema->columns[*label].role == COLUMN_LEFT_OUT)
        return fail_input(error, "%s cannot be both the label and ignored",
                          column_title(schema, *label).text);
    schema->columns[*label].role = COLUMN_LABEL;
    return true;
}

static bool read_rows(Lines *lines, char delimiter, size_t first_line, Cells *cells,
                      GError **error) {
    g_autoptr(Records) records = records_new(lines, delimiter);
    for (const Record *record; (record = records_next(records));) {
        if (record->line < first_line)
            continue;
        if (!record_fits(record, cells->width))
            lines_fail(lines, record->line,
                       "the row that starts '%s' has %zu field%s, but the table has %zu columns",
                       excerpt(record->fields[0]).text, record->width, record->width > 1 ? "s" : "",
                       cells->width);
        else if (!cells_add_row(cells, record->fields, record->line, error))
            return false;
    }
    return lines_check(lines, error) &&
           (cells->rows || fail_input(error, "%s: there are no rows of data", lines->name));
}

/* 1,234 and 1.234 each have two readings, so a file must keep to one mark and show which it is. */
static bool check_decimal_marks(const Cells *cells, char delimiter, Dataset *dataset,
                                GError **error) {
    const MarkTally *commas = &cells->commas, *points = &cells->points;
    if (!commas->count)
        return true;
    if (points->count) {
        const MarkTally *rare = points->count < commas->count ? points : commas;
        const MarkTally *usual = rare == points ? commas : points;
        g_autofree char *problem =
            g_strdup_printf("has another mark than '%s' on line %zu; use one decimal mark "
                            "throughout, and none between thousands",
                            usual->first.text, usual->line);
        return cells_refuse(cells, rare->line, rare->column, rare->first.text, problem, error);
    }
    if (!cells->has_decimal_comma && delimiter != ';')
        return cells_refuse(cells, commas->line, commas->column, commas->first.text,
                            "may have a decimal comma or one between thousands; write decimal "
                            "points, and nothing between thousands",
                            error);
    dataset_note(dataset, "commas in numbers are decimal commas, as in '%s' on line %zu",
                 commas->first.text, commas->line);
    return true;
}

static bool build_dataset(Cells *cells, size_t label, const ReadOptions *options, Dataset *dataset,
                          GError **error) {
    enum { MANY_CLASSES = 30 };
    if (!options->label && options->label_type == LABEL_CLASS &&
        !label_check_default(cells, label, error))
        return false;
    for (size_t j = 0; j < cells->width; j++)
        if (dataset->schema.columns[j].role == COLUMN_NUMBER &&
            !column_decide(cells, j, dataset, error))
            return false;
    if (!label_extract(cells, label, options->label_type, dataset, error))
        return false;
    if (!options->label && !cells->tallies[label].words && dataset->class_names->len > MANY_CLASSES)
        dataset_note(dataset,
                     "the %u different numbers in %s are taken for classes; if it is not the "
                     "class, choose that with `label`",
                     dataset->class_names->len, column_title(cells->schema, label).text);
    return encode_features(cells, label, dataset, error);
}

bool table_read(Lines *lines, const ReadOptions *options, Dataset *dataset, GError **error) {
    g_autoptr(Sample) sample = sample_take(lines, error);
    size_t first_line = 0, label = 0;
    if (!sample ||
        !(first_line = header_read(sample, options->header, dataset, lines->name, error)))
        return false;
    dataset->schema.format = format_name(sample->delimiter);
    if (!apply_options(&dataset->schema, options, &label, error)) {
        g_prefix_error(error, "%s: ", lines->name);
        return false;
    }
    g_autoptr(Cells) cells = cells_new(lines->name, &dataset->schema);
    return read_rows(lines, sample->delimiter, first_line, cells, error) &&
           check_decimal_marks(cells, sample->delimiter, dataset, error) &&
           build_dataset(cells, label, options, dataset, error);
}
