/* Turns cells whose words have their values into labels and features, as a schema describes them.
 */
#pragma once

#include "data/table/cells.h"

typedef enum { KEEP_LABELLED, KEEP_NOT_EMPTY, KEEP_ALL } KeptRows;

typedef struct {
    const Schema *schema;
    /* The file's column for each of the schema's, or NULL if they are the same. */
    const size_t *source;
    size_t file_width; /* 0 if the file has indices, and no columns */
    LabelType label_type;
    KeptRows kept;

    size_t missing, unknown_indices; /* how many values were so, in all calls */
} Encoding;

/* Moves the cells' arrays into `dataset`. */
bool encode_rows(Encoding *encoding, Cells *cells, Dataset *dataset, GError **error);

/* Makes a schema without columns cover the indices of the cells' entries. */
void schema_cover_entries(Schema *schema, const Cells *cells);

void note_missing_values(Dataset *dataset, size_t missing);
