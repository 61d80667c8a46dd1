/* Each chunk is written in random order, and cut into SLICES equal parts. A bucket is the same few
 * slices of every chunk, so it is a fair sample of the whole file however that was sorted, and the
 * number of buckets can wait until the rows are counted. */
#include "fit/buckets.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

enum { SLICES = 1024, BUCKET_BYTES = 1 << 24 };

typedef struct {
    guint64 starts[SLICES + 1];
} Chunk;

/* Then come the values and, if it is sparse, the columns, padded to a multiple of 8 bytes. */
typedef struct {
    double label;
    uint32_t count, is_sparse;
} RowHead;

struct Buckets {
    FILE *file;
    guint64 bytes;
    GArray *chunks;
    GByteArray *piece;
};

static bool fail_file(GError **error) {
    return fail_work(
        error, "cannot keep the rows in a temporary file in %s: %s; TMPDIR names another folder",
        g_get_tmp_dir(), g_strerror(errno));
}

Buckets *buckets_new(GError **error) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "psdlab-XXXXXX", NULL);
    int descriptor = g_mkstemp(path);
    if (descriptor < 0) {
        fail_file(error);
        return NULL;
    }
    g_unlink(path);
    Buckets buckets = {fdopen(descriptor, "w+b"), 0, g_array_new(false, false, sizeof(Chunk)),
                       g_byte_array_new()};
    return g_memdup2(&buckets, sizeof buckets);
}

void buckets_free(Buckets *buckets) {
    fclose(buckets->file);
    g_array_unref(buckets->chunks);
    g_byte_array_unref(buckets->piece);
    g_free(buckets);
}

static size_t row_bytes(RowHead head) {
    return sizeof head +
           sizeof(double) * (head.count + (head.is_sparse ? ((size_t)head.count + 1) / 2 : 0));
}

static void write_row(Buckets *buckets, const Dataset *chunk, size_t row, double label) {
    bool is_sparse = !chunk->features;
    size_t start = is_sparse ? chunk->row_starts[row] : row * chunk->dim;
    RowHead head = {label, (uint32_t)(is_sparse ? chunk->row_starts[row + 1] - start : chunk->dim),
                    is_sparse};
    fwrite_unlocked(&head, sizeof head, 1, buckets->file);
    if (head.count)
        fwrite_unlocked((is_sparse ? chunk->entries : chunk->features) + start, sizeof(double),
                        head.count, buckets->file);
    if (head.count && is_sparse) {
        fwrite_unlocked(chunk->columns + start, sizeof(uint32_t), head.count, buckets->file);
        fwrite_unlocked(&(uint32_t){0}, sizeof(uint32_t), head.count % 2, buckets->file);
    }
    buckets->bytes += row_bytes(head);
}

bool buckets_add(Buckets *buckets, const Dataset *chunk, const double *labels,
                 psdlab_random *random, GError **error) {
    g_autofree uint32_t *order = g_new(uint32_t, chunk->rows);
    psdlab_random_order(random, (uint32_t)chunk->rows, order);
    /* Without it, chunks of few rows would all leave the same slices empty. */
    size_t phase = psdlab_random_below(random, SLICES);
    Chunk placed = {{buckets->bytes}};
    for (size_t slice = 1, i = 0; slice <= SLICES; slice++) {
        for (; i < (slice * chunk->rows + phase) / SLICES; i++)
            if (!isnan(labels[order[i]]))
                write_row(buckets, chunk, order[i], labels[order[i]]);
        placed.starts[slice] = buckets->bytes;
    }
    g_array_append_val(buckets->chunks, placed);
    return (!fflush(buckets->file) && !ferror(buckets->file)) || fail_file(error);
}

static size_t buckets_count(const Buckets *buckets) {
    return MIN(buckets->bytes / BUCKET_BYTES + 1, SLICES);
}

static bool visit_bucket(const void *source, size_t bucket, VisitRow *visit, void *context,
                         GError **error) {
    const Buckets *buckets = source;
    size_t count = buckets_count(buckets);
    for (guint c = 0; c < buckets->chunks->len; c++) {
        const guint64 *starts = g_array_index(buckets->chunks, Chunk, c).starts;
        guint64 start = starts[bucket * SLICES / count],
                size = starts[(bucket + 1) * SLICES / count] - start;
        const guint8 *bytes = g_byte_array_set_size(buckets->piece, (guint)size)->data;
        if (size &&
            pread(fileno(buckets->file), buckets->piece->data, size, (off_t)start) != (ssize_t)size)
            return fail_file(error);
        for (size_t at = 0; at < size;) {
            const RowHead *head = (const RowHead *)(bytes + at);
            const double *values = (const double *)(head + 1);
            const uint32_t *columns = (const uint32_t *)(values + head->count);
            visit(context, (RowView){head->count, values, head->is_sparse ? columns : NULL},
                  head->label);
            at += row_bytes(*head);
        }
    }
    return true;
}

RowStream buckets_stream(const Buckets *buckets, bool is_sparse) {
    return (RowStream){buckets_count(buckets), is_sparse, visit_bucket, buckets, 0};
}
