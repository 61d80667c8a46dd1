/* Rows as a file has them, before they are features: all of them, or the next few. */
#pragma once

#include "data/input.h"

typedef struct {
    Cells *cells; /* of sparse rows, only the label */
    size_t label; /* among the cells, or NO_COLUMN */

    size_t *row_starts, starts_capacity;
    Entries entries;
    Column label_column;
    Schema label_schema;
} Block;

/* How many values make a block when a file is not read whole. */
enum { BLOCK_VALUES = 1 << 20 };

/* Stops after `most_values`, with each row counted as `row_values` or more. Only a later block may
 * have no rows. */
bool block_read(Block *block, Input *input, size_t most_values, size_t row_values, GError **error);
void block_clear(Block *block);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Block, block_clear)

/* For the readers of pieces: adds the input's next row, or sets its `ended`. */
bool block_add_row(Block *block, Input *input, GError **error);

/* Moves the rows of `more`, with the entries of its input, to the end of `block`. */
bool block_append(Block *block, Input *input, Block *more, Input *its_input, GError **error);

/* Makes a schema without columns cover the block's indices. */
void block_widen_schema(const Block *block, Schema *schema);

/* The feature that each of a file's `width` columns gives; `source` is as in encode_features(). */
size_t *features_of_columns(const Schema *schema, const size_t *source, size_t width);

/* Moves the sparse rows into `dataset`, as the features of `schema`. An index goes by `feature_of`
 * or, if that is NULL, by the schema's base. Returns how many entries were no feature. */
size_t block_move_entries(Block *block, const Schema *schema, const size_t *feature_of,
                          bool keep_unlabelled, Dataset *dataset, size_t *missing);

void note_missing_values(Dataset *dataset, size_t missing);
