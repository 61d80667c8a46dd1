/* Labelled rows, dense or sparse. A split of them is a view that copies no features. */
#pragma once

#include "base/error.h"

#include <math.h>

/* A row without a label has this class, or NaN for a target. */
#define NO_CLASS PSDLAB_NO_CLASS

/* NaN marks a missing value. */
typedef struct {
    size_t count;
    const double *values;
    const uint32_t *columns; /* of the values, rising; NULL if the row is dense */
} RowView;

/* The label is a target, or the number of a class. */
typedef void VisitRow(void *context, RowView row, double label);

/* Rows that are seen one chunk at a time. Each chunk is a random sample of some 16 MB. */
typedef struct {
    size_t chunks;
    bool is_sparse;
    bool (*visit)(const void *source, size_t chunk, VisitRow *visit, void *context, GError **error);
    const void *source;
    size_t skipped; /* rows at the start of the first chunk, which are held out */
} RowStream;

bool stream_visit(const RowStream *stream, size_t chunk, VisitRow *visit, void *context,
                  GError **error);

typedef struct {
    size_t count, dim;

    /* The features are stored as in psdlab_samples, or else come from the stream. */
    size_t stored; /* how many rows there are to pick from */
    const double *values;
    const size_t *row_starts;
    const uint32_t *columns;
    const uint32_t *picks; /* the stored row that each row is; NULL for the first ones, in order */
    const RowStream *stream;

    /* These follow the rows, and not the storage. */
    const uint32_t *classes;
    size_t class_count;
    const double *targets;
    /* Rows of one group are never split; NULL if each is its own. */
    const uint32_t *groups;
    /* Pairs of rows that are PSDLAB_AT_MOST if similar, and else PSDLAB_AT_LEAST. */
    const psdlab_pair *pairs;
    const int8_t *relations;
    size_t pair_count;

    char *key;         /* names these rows in a cache */
    GPtrArray *arrays; /* those that it owns */
} Rows;

static inline RowView row_at(const Rows *rows, size_t row) {
    size_t at = rows->picks ? rows->picks[row] : row;
    if (!rows->row_starts)
        return (RowView){rows->dim, rows->values + at * rows->dim, NULL};
    size_t start = rows->row_starts[at], count = rows->row_starts[at + 1] - start;
    static const uint32_t none[1];
    return count ? (RowView){count, rows->values + start, rows->columns + start}
                 : (RowView){0, NULL, none};
}

static inline bool rows_are_sparse(const Rows *rows) {
    return rows->stream ? rows->stream->is_sparse : rows->row_starts != NULL;
}

/* Whether `values` is the count × dim array of the rows. */
static inline bool rows_are_matrix(const Rows *rows) {
    return !rows->row_starts && !rows->picks;
}

/* Writes all `dim` features. */
void row_densify(RowView row, size_t dim, double *features);

/* The features of `count` rows from `first` on. The rows have no picks. */
Rows rows_slice(Rows rows, size_t first, size_t count);

/* How many doubles the stored features take. */
double rows_stored_numbers(const Rows *rows);

/* Each function below that returns Rows gives NULL if memory runs out. The new rows borrow from the
 * old, and their key is the old one with `name` added. */

Rows *rows_view(const Rows *rows, const char *name);
void rows_free(Rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, rows_free)

/* Zeros that are freed with the rows, or NULL. */
void *rows_take(Rows *rows, size_t count, size_t item_size, GError **error);

/* Frees `other`, but for its arrays, which now go with `rows`. */
void rows_adopt(Rows *rows, Rows *other);

/* The rows that `order` lists, with their labels. */
Rows *rows_select(const Rows *rows, const uint32_t *order, size_t count, const char *name,
                  GError **error);

Rows *rows_between(const Rows *rows, size_t first, size_t end, GError **error);

Rows *rows_shuffled(const Rows *rows, psdlab_random random, const char *name, GError **error);

/* The same rows with no picks. Unless `fill` is NULL, it has what replaces a missing value. */
Rows *rows_gathered(const Rows *rows, const double *fill, const char *name, GError **error);

/* The rows' own stream, or else their consecutive parts, which are random if the rows are. */
RowStream rows_stream(const Rows *rows);

/* One chunk of a stream, in memory. */
Rows *rows_of_chunk(const Rows *rows, size_t chunk, GError **error);
