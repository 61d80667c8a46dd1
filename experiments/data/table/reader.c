#include "data/table/reader.h"

#include "data/table/column_types.h"
#include "data/table/encode.h"
#include "data/table/group_guess.h"
#include "data/table/groups.h"
#include "data/table/label.h"
#include "data/table/levels.h"
#include "data/table/roles.h"
#include "data/table/table.h"

#include <math.h>

/* A row of totals that has no label is left out like any other such row. */
static bool check_last_row(const Table *table, const Cells *cells, GError **error) {
    const ReadOptions *options = table->input->options;
    double label = cells->label == NO_COLUMN ? 0 : *cell_at(cells, cells->rows - 1, cells->label);
    bool left_out = !options->keep_unlabelled && (CellBits){label}.bits == (CellBits){NAN}.bits;
    return !table->input->sample || !table->ended || left_out ||
           !g_strcmp0(options->skip, "none") || !last_row_holds_totals(cells) ||
           fail_input(error,
                      "%s:%zu: this row holds the totals of those above it; give --skip %zu to "
                      "pass over it, or --skip none if it is data",
                      cells->name, cells->last_line, cells->last_line);
}

/* LIBSVM's precomputed kernel: each row is 0:SERIAL and then all of its values, which are
 * symmetric. */
static bool is_precomputed_kernel(const Cells *cells) {
    size_t width = cells->row_starts[1];
    const double *values = cells->entries.values;
    for (size_t row = 0; row < cells->rows; row++) {
        size_t start = row * width;
        if (!width || cells->row_starts[row + 1] != start + width ||
            cells->entries.indices[start + width - 1] != width - 1)
            return false;
        double serial = values[start];
        if (serial != floor(serial) || serial < 1 || serial >= (double)width ||
            (row && serial == *values))
            return false;
        double entry = values[(size_t)serial], mirrored = values[start + (size_t)*values];
        if (fabs(entry - mirrored) > 1e-3 * fabs(entry))
            return false;
    }
    return cells->rows > 1;
}

static void decide_indices(const Cells *cells, const ReadOptions *options, Dataset *dataset) {
    Schema *schema = &dataset->schema;
    schema->has_serial = options->ignore || (!options->include && is_precomputed_kernel(cells));
    schema->index_base = 1;
    schema_cover_entries(schema, cells);
    if (schema->has_serial && !options->ignore)
        dataset_note(dataset, "index 0 is left out: it numbers the rows of a precomputed kernel; "
                              "--include 0 keeps it");
    else if (!schema->index_base)
        dataset_note(dataset, "indices count from 0, as index 0 occurs");
}

/* A category is its text, which is lost where a cell has been read as a number. */
static bool needs_second_reading(const Cells *cells, const Schema *schema) {
    for (size_t j = 0; !cells->row_starts && j < cells->width; j++)
        if (schema->columns[j].role == COLUMN_CATEGORY && plain_numbers(cells, j))
            return true;
    return false;
}

/* Those of the first rows alone may yet change, so they get no notes. */
static bool take_levels(const Words *words, GPtrArray *names, const Input *input, GError **error) {
    const ReadOptions *options = input->options;
    if (!levels_choose(words, options, names, options->columns_only ? NULL : input->dataset, error))
        return false;
    g_autoptr(LevelIndex) index = level_index_new(names, options->spellings);
    return levels_resolve(index, words, options, error);
}

static bool resolve_words(Table *table, Cells *cells, LabelType type, GError **error) {
    Dataset *dataset = table->input->dataset;
    for (size_t j = 0; !cells->row_starts && j < cells->width; j++) {
        Column *column = &dataset->schema.columns[j];
        if (column->role == COLUMN_NUMBER && !numbers_resolve(cells, j, &table->numbers, error))
            return false;
        if (column->role != COLUMN_CATEGORY)
            continue;
        column->categories = g_ptr_array_new_with_free_func(g_free);
        if (!take_levels(&cells->columns[j], column->categories, table->input, error))
            return false;
    }
    return cells->label == NO_COLUMN ||
           (type == LABEL_NUMBER ? numbers_resolve(cells, cells->label, &table->numbers, error)
                                 : take_levels(&cells->columns[cells->label], dataset->class_names,
                                               table->input, error));
}

/* The methods take sparse rows as they lie, so those cannot wait to be filled. */
static bool make_dense(Dataset *dataset, const char *name, GError **error) {
    double *features = NULL;
    if (!array_resize(&features, dataset->rows, dataset->dim * sizeof(double), name, error))
        return false;
    Rows rows = dataset_rows(dataset);
    for (size_t row = 0; row < dataset->rows; row++)
        row_densify(row_at(&rows, row), dataset->dim, features + row * dataset->dim);
    dataset->features = features;
    g_clear_pointer(&dataset->row_starts, g_free);
    g_clear_pointer(&dataset->columns, g_free);
    g_clear_pointer(&dataset->entries, g_free);
    return true;
}

static bool take_rows(const Table *table, Cells *cells, LabelType type, GError **error) {
    Dataset *dataset = table->input->dataset;
    const Schema *schema = &dataset->schema;
    bool needs_label = cells->label != NO_COLUMN && !table->input->options->keep_unlabelled;
    bool is_kernel = schema->has_serial && !table->input->options->ignore;
    Encoding encoding = {.schema = schema,
                         .file_width = schema->width,
                         .label_type = type,
                         .kept = needs_label ? KEEP_LABELLED : KEEP_NOT_EMPTY};
    g_autofree double *groups = groups_values(cells, table->input);
    if (!encode_rows(&encoding, cells, dataset, error) ||
        (dataset->row_starts && (encoding.missing || is_kernel) &&
         !make_dense(dataset, cells->name, error)))
        return false;
    if (groups)
        groups_number(dataset, groups);
    table_note(table);
    size_t left_out = cells->rows - dataset->rows - table->blanks.kept;
    if (left_out)
        dataset_note(dataset, "left out %zu row%s with no %s", left_out, left_out > 1 ? "s" : "",
                     needs_label ? "label" : "values");
    note_missing_values(dataset, encoding.missing);
    return true;
}

Dataset *read_data_file(DataFile data, DataFile labels, const ReadOptions *options,
                        GError **error) {
    size_t most_values = options->columns_only ? BLOCK_VALUES : G_MAXSIZE;
    g_autoptr(Table) table = table_open(data, labels, options, error);
    g_autoptr(Cells) cells = table && roles_assign(table->input, error)
                                 ? table_read(table, most_values, 0, error)
                                 : NULL;
    LabelType type = LABEL_CLASS;
    if (!cells || !check_last_row(table, cells, error) ||
        (cells->label != NO_COLUMN && !label_decide(cells, table->input, &type, error)) ||
        !group_guess(cells, table->input, type, error))
        return NULL;
    Dataset *dataset = table->input->dataset;
    Schema *schema = &dataset->schema;
    if (!schema->width)
        decide_indices(cells, options, dataset);
    else if (!cells->row_starts && !columns_decide(cells, dataset, error))
        return NULL;
    if (needs_second_reading(cells, schema)) {
        Table *again = table_open(data, labels, options, error);
        if (!again)
            return NULL;
        table->input->dataset = g_steal_pointer(&again->input->dataset);
        again->input->dataset = dataset;
        again->input->group = table->input->group;
        again->input->label_groups = table->input->label_groups;
        roles_settle_storage(again->input);
        g_clear_pointer(&cells, cells_free);
        table_free(table);
        if (!(cells = table_read(table = again, most_values, 0, error)))
            return NULL;
    }
    if (!groups_resolve(cells, table->input, error) || !resolve_words(table, cells, type, error))
        return NULL;
    if (!(dataset->dim = schema_features(schema))) {
        fail_input(error,
                   "%s: no features remain: every column but the label is ignored, empty, or holds "
                   "IDs, dates or free text; --include keeps such a one",
                   cells->name);
        return NULL;
    }
    schema->missing = g_strdup(options->missing);
    schema->spellings = g_strdup(options->spellings);
    if (options->decimal || table->numbers.has_thousands)
        schema->decimal = g_strdup(table->numbers.decimal == '.' ? "point" : "comma");
    if (!table->ended && !cells->row_starts)
        dataset_note(dataset, "what each column holds is told from the first %zu rows",
                     table->rows);
    return options->columns_only || take_rows(table, cells, type, error)
               ? g_steal_pointer(&table->input->dataset)
               : NULL;
}
