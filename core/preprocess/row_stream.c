/* Rows in memory as a stream, and a stream's rows in memory. */
#include "preprocess/rows.h"

#include <string.h>

static size_t chunk_count(const Rows *rows) {
    enum { CHUNK_NUMBERS = 2 << 20 };
    double numbers = rows_stored_numbers(rows) * (double)rows->count / (double)MAX(rows->stored, 1);
    return MIN((size_t)(numbers / CHUNK_NUMBERS) + 1, MAX(rows->count, 1));
}

static bool visit_part(const void *source, size_t chunk, VisitRow *visit, void *context,
                       GError **error G_GNUC_UNUSED) {
    const Rows *rows = source;
    size_t chunks = chunk_count(rows), end = (chunk + 1) * rows->count / chunks;
    for (size_t i = chunk * rows->count / chunks; i < end; i++)
        visit(context, row_at(rows, i),
              rows->targets ? rows->targets[i] : (double)(rows->classes ? rows->classes[i] : 0));
    return true;
}

RowStream rows_stream(const Rows *rows) {
    return rows->stream
               ? *rows->stream
               : (RowStream){chunk_count(rows), rows_are_sparse(rows), visit_part, rows, 0};
}

typedef struct {
    size_t skipped;
    VisitRow *visit;
    void *context;
} Skipping;

static void visit_after_skipping(void *context, RowView row, double label) {
    Skipping *skipping = context;
    if (skipping->skipped)
        skipping->skipped--;
    else
        skipping->visit(skipping->context, row, label);
}

bool stream_visit(const RowStream *stream, size_t chunk, VisitRow *visit, void *context,
                  GError **error) {
    if (chunk || !stream->skipped)
        return stream->visit(stream->source, chunk, visit, context, error);
    return stream->visit(stream->source, chunk, visit_after_skipping,
                         &(Skipping){stream->skipped, visit, context}, error);
}

/* Without its arrays, it only counts. */
typedef struct {
    size_t count, entries, *row_starts;
    double *values, *targets;
    uint32_t *columns, *classes;
} Copy;

static void copy_row(void *context, RowView row, double label) {
    Copy *copy = context;
    if (copy->values && row.count)
        memcpy(copy->values + copy->entries, row.values, row.count * sizeof *row.values);
    if (copy->columns && row.columns)
        memcpy(copy->columns + copy->entries, row.columns, row.count * sizeof *row.columns);
    if (copy->classes)
        copy->classes[copy->count] = (uint32_t)label;
    if (copy->targets)
        copy->targets[copy->count] = label;
    copy->entries += row.count;
    if (copy->row_starts)
        copy->row_starts[copy->count + 1] = copy->entries;
    copy->count++;
}

Rows *rows_of_chunk(const Rows *rows, size_t chunk, GError **error) {
    g_autoptr(Rows) held = rows_view(rows, "/chunk");
    Copy size = {0}, copy = {0};
    if (!stream_visit(rows->stream, chunk, copy_row, &size, error) ||
        !(copy.values = rows_take(held, size.entries, sizeof(double), error)) ||
        (rows->class_count
             ? !(copy.classes = rows_take(held, size.count, sizeof(uint32_t), error))
             : !(copy.targets = rows_take(held, size.count, sizeof(double), error))) ||
        (rows->stream->is_sparse &&
         (!(copy.columns = rows_take(held, size.entries, sizeof(uint32_t), error)) ||
          !(copy.row_starts = rows_take(held, size.count + 1, sizeof(size_t), error)))) ||
        !stream_visit(rows->stream, chunk, copy_row, &copy, error))
        return NULL;
    held->count = held->stored = copy.count;
    held->stream = NULL;
    held->values = copy.values;
    held->row_starts = copy.row_starts;
    held->columns = copy.columns;
    held->classes = copy.classes;
    held->targets = copy.targets;
    return g_steal_pointer(&held);
}
