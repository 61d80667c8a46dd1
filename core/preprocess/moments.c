/* One pass finds the means, and a second the deviations. Sums are of differences from a column's
 * first value, so that a constant column gives exactly 0 and a large offset costs no digits. */
#include "preprocess/moments.h"

#include "base/growth.h"

#include <float.h>

typedef struct {
    double first, sum, offset, squares;   /* the mean is first + offset */
    size_t seen, missing, zeros, dropped; /* a sparse row's zeros are not seen */
} Sums;

typedef struct {
    Sums *columns, *label;
    const Limits *limits;
} Table;

static inline void add_value(Sums *sums, double value) {
    if (isnan(value)) {
        sums->missing++;
        return;
    }
    if (sums->seen++ == 0)
        sums->first = value;
    sums->sum += value - sums->first;
    sums->zeros += value == 0;
}

static inline void add_square(Sums *sums, double value) {
    double deviation = (value - sums->first) - sums->offset;
    sums->squares += isnan(value) ? 0 : deviation * deviation;
}

static void add_values(void *context, RowView row, double label) {
    const Table *table = context;
    add_value(table->label, label);
    for (size_t at = 0; at < row.count; at++) {
        size_t j = row.columns ? row.columns[at] : at;
        double value = limited(table->limits, j, row.values[at]);
        if (isnan(value))
            table->columns[j].dropped += isnan(row.values[at]) ? 0 : 1;
        add_value(&table->columns[j], value);
    }
}

static void add_squares(void *context, RowView row, double label) {
    const Table *table = context;
    add_square(table->label, label);
    for (size_t at = 0; at < row.count; at++) {
        size_t j = row.columns ? row.columns[at] : at;
        add_square(&table->columns[j], limited(table->limits, j, row.values[at]));
    }
}

static bool visit_all(const Rows *rows, VisitRow *visit, Table table, GError **error) {
    RowStream stream = rows_stream(rows);
    for (size_t chunk = 0; chunk < stream.chunks; chunk++)
        if (!stream_visit(&stream, chunk, visit, &table, error))
            return false;
    return true;
}

Moments *column_moments(const Rows *rows, const Limits *limits, GError **error) {
    size_t dim = rows->dim;
    g_autofree Sums *all = NULL;
    g_autofree Moments *moments = NULL;
    if (!ALLOCATE(all, dim + 1, error) || !ALLOCATE(moments, dim + 1, error) ||
        !visit_all(rows, add_values, (Table){all, all + dim, limits}, error))
        return NULL;
    for (Sums *sums = all; sums <= all + dim; sums++) {
        if (!sums->seen) /* Most columns of wide data are so, and their pages stay untouched. */
            continue;
        double count = (double)(rows->count - sums->missing), unseen = count - (double)sums->seen;
        sums->offset = (sums->sum - unseen * sums->first) / count;
        double mean = sums->first + sums->offset;
        sums->squares = unseen > 0 ? unseen * mean * mean : 0;
    }
    if (!visit_all(rows, add_squares, (Table){all, all + dim, limits}, error))
        return NULL;
    for (size_t j = 0; j <= dim; j++) {
        const Sums *sums = &all[j];
        double count = fmax((double)(rows->count - sums->missing), 1);
        double mean = sums->first + sums->offset, deviation = sqrt(sums->squares / count);
        if (sums->seen)
            moments[j] = (Moments){mean, deviation <= 4 * DBL_EPSILON * fabs(mean) ? 0 : deviation,
                                   (double)(sums->seen - sums->zeros) / count, sums->dropped};
    }
    return g_steal_pointer(&moments);
}
