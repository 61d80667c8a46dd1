#include "data/block.h"

#include "data/growth.h"
#include "data/label_file.h"
#include "data/pieces.h"

#include <math.h>

void block_clear(Block *block) {
    g_clear_pointer(&block->cells, cells_free);
    g_free(block->row_starts);
    g_free(block->entries.indices);
    g_free(block->entries.values);
}

/* 1,234 and 1.234 each have two readings, so a file must keep to one mark and show which it is. */
static bool check_decimal_marks(const Cells *cells, const Input *input, GError **error) {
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
    if (!cells->has_decimal_comma && !input->prefers_decimal_commas)
        return cells_refuse(cells, commas->line, commas->column, commas->first.text,
                            "may have a decimal comma or one between thousands; write decimal "
                            "points, and nothing between thousands",
                            error);
    if (!input->commas.count)
        dataset_note(input->dataset, "commas in numbers are decimal commas, as in '%s' on line %zu",
                     commas->first.text, commas->line);
    return true;
}

/* Sets where the entries of a row end, counting the rows from 1. */
static bool end_sparse_row(Block *block, size_t row, size_t end, GError **error) {
    if (row >= block->starts_capacity) {
        block->starts_capacity = grown_capacity(row);
        if (!array_resize(&block->row_starts, block->starts_capacity, sizeof(size_t),
                          block->cells->name, error))
            return false;
    }
    block->row_starts[0] = 0;
    block->row_starts[row] = end;
    return true;
}

bool block_add_row(Block *block, Input *input, GError **error) {
    Row row;
    if ((input->ended = !input->format->next(input, &row)))
        return lines_check(input->lines, error);
    return (!input->labels || label_file_next(input->labels, &row, error)) &&
           cells_add_row(block->cells, &row, error) &&
           (!input->sparse ||
            end_sparse_row(block, block->cells->rows, input->entries.count, error));
}

bool block_append(Block *block, Input *input, Block *more, Input *its_input, GError **error) {
    for (size_t row = 1; input->sparse && row <= more->cells->rows; row++)
        if (!end_sparse_row(block, block->cells->rows + row,
                            input->entries.count + more->row_starts[row], error))
            return false;
    return entries_append(&input->entries, &its_input->entries, block->cells->name, error) &&
           cells_append(block->cells, more->cells, error);
}

static Cells *cells_for(Block *block, const Input *input) {
    const Schema *schema = &input->dataset->schema;
    block->label = schema_label(schema);
    if (input->sparse) {
        block->label_column = block->label == NO_COLUMN ? (Column){.role = COLUMN_LABEL}
                                                        : schema->columns[block->label];
        block->label_schema = (Schema){.width = 1, .columns = &block->label_column};
        block->label = input_has_label(input) ? 0 : NO_COLUMN;
        schema = &block->label_schema;
    }
    Cells *cells = cells_new(input->lines->name, schema);
    cells->label_file = input->labels ? label_file_name(input->labels) : NULL;
    cells->points = input->points;
    cells->commas = input->commas;
    cells->has_decimal_comma = input->commas.count > 0; /* an earlier block has settled it */
    return cells;
}

bool block_read(Block *block, Input *input, size_t most_values, size_t row_values, GError **error) {
    Cells *cells = block->cells = cells_for(block, input);
    row_values = MAX(row_values, cells->width);
    for (size_t values;
         !input->ended && (values = cells->rows * row_values + input->entries.count) < most_values;)
        if (!(pieces_would_help(input, block, most_values - values)
                  ? pieces_read(block, input, most_values - values, row_values, error)
                  : block_add_row(block, input, error)))
            return false;
    block->entries = input->entries;
    input->entries = (Entries){0};
    input->rows += cells->rows;
    if (!lines_check(input->lines, error) || !check_decimal_marks(cells, input, error))
        return false;
    input->points = cells->points;
    input->commas = cells->commas;
    return input->rows || fail_input(error, "%s: there are no rows of data", cells->name);
}

/* Columns that were matched by name may come in another order. */
static void insert_entry(Entries *entries, size_t first, size_t at, uint32_t index, double value) {
    for (; at > first && entries->indices[at - 1] > index; at--) {
        entries->indices[at] = entries->indices[at - 1];
        entries->values[at] = entries->values[at - 1];
    }
    entries->indices[at] = index;
    entries->values[at] = value;
}

size_t block_move_entries(Block *block, const Schema *schema, const size_t *feature_of,
                          bool keep_unlabelled, Dataset *dataset, size_t *missing) {
    Entries *entries = &block->entries;
    size_t kept = 0, dropped = 0, rows = 0, dim = schema_features(schema);
    for (size_t row = 0, at = 0; row < block->cells->rows; row++) {
        size_t first = kept, end = block->row_starts[row + 1];
        if (!keep_unlabelled && isnan(*cell_at(block->cells, row, 0))) {
            at = end;
            continue;
        }
        for (; at < end; at++) {
            size_t index = entries->indices[at];
            size_t feature = feature_of ? feature_of[index] : index - schema->index_base;
            *missing += feature < dim && isnan(entries->values[at]);
            if (feature < dim)
                insert_entry(entries, first, kept++, (uint32_t)feature, entries->values[at]);
            else
                dropped++;
        }
        block->row_starts[++rows] = kept;
    }
    dataset->rows = rows;
    dataset->dim = dim;
    dataset->row_starts = g_steal_pointer(&block->row_starts);
    dataset->columns = g_renew(uint32_t, entries->indices, kept);
    dataset->entries = g_renew(double, entries->values, kept);
    *entries = (Entries){0};
    return dropped;
}

void block_widen_schema(const Block *block, Schema *schema) {
    size_t end = schema->indices + schema->index_base;
    for (size_t i = 0; i < block->entries.count; i++) {
        end = MAX(end, (size_t)block->entries.indices[i] + 1);
        schema->index_base = MIN(schema->index_base, block->entries.indices[i]);
    }
    schema->indices = end - schema->index_base;
}

size_t *features_of_columns(const Schema *schema, const size_t *source, size_t width) {
    size_t *feature_of = g_new(size_t, width), features = 0;
    for (size_t j = 0; j < width; j++)
        feature_of[j] = NO_COLUMN;
    for (size_t j = 0; j < schema->width; j++)
        if (schema->columns[j].role == COLUMN_NUMBER)
            feature_of[source ? source[j] : j] = features++;
    return feature_of;
}

void note_missing_values(Dataset *dataset, size_t missing) {
    if (missing)
        dataset_note(dataset, "%zu value%s missing, and will be filled from the training rows",
                     missing, missing > 1 ? "s are" : " is");
}
