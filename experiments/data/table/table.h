/* A data file and its labels, read into cells: all of its rows, or the next few. */
#pragma once

#include "data/table/numbers.h"

typedef struct {
    Input *input;
    Input *labels; /* if they are in a second file, which gives the last of the input's columns */
    NumberStyle numbers;
    BlankRows blanks;
    size_t rows, fractions; /* so far */
    bool ended;
} Table;

/* `labels` may have no path. The files and the options must outlive the table. */
Table *table_open(DataFile data, DataFile labels, const ReadOptions *options, GError **error);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* How many values make a block when a file is not read whole. */
enum { BLOCK_VALUES = 1 << 20 };

/* Reads on, once the columns have their roles. Stops after `most_values`, with each row counted as
 * `row_values` or more. Only a later block may have no rows. The rows, and the first error, are the
 * same on any number of threads. */
Cells *table_read(Table *table, size_t most_values, size_t row_values, GError **error);

/* At the end: notes what became of blank rows, and of the marks in numbers. */
void table_note(const Table *table);
