/* Works on the pieces of something long on several threads, and keeps their order. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Each thread has one piece, at first all zeros, which it uses again and again. */
typedef struct {
    size_t piece_size;
    /* On one thread at a time. False if nothing is left. */
    bool (*take)(void *context, void *piece);
    /* On all threads at once. */
    void (*work)(void *context, void *piece);
    /* On one thread at a time, in the order of taking. After false, no other piece is given. */
    bool (*give)(void *context, void *piece);
    void (*clear)(void *piece);
} Pipeline;

/* False if a piece could not be given. It uses no more threads than `most_pieces`, and they have
 * ended when it returns. */
bool pipeline_run(const Pipeline *pipeline, void *context, size_t most_pieces);

/* One for each core that the process may use, unless a count other than 0 has been set. */
size_t pipeline_threads(void);
void pipeline_set_threads(size_t count);

/* Cuts a known number of rows into `count` ranges, each worth a piece. */
typedef struct {
    size_t rows, rows_each, count, next_row;
} RowRanges;

typedef struct {
    size_t first, end;
} RowRange;

RowRanges row_ranges(size_t rows, size_t numbers_in_row);

/* False if none is left. */
bool row_ranges_next(RowRanges *ranges, RowRange *range);
