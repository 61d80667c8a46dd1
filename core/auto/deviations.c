#include "auto/deviations.h"

#include <float.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { MOST_COLUMNS = 1 << 16, MEDIAN_ROWS = 255 };

typedef struct {
    const double *values;
    const uint32_t *columns; /* NULL if dense */
    size_t count;
} given_row;

static given_row row_at(const psdlab_samples *rows, size_t row) {
    if (!rows->row_starts)
        return (given_row){rows->values + row * rows->dim, NULL, rows->dim};
    size_t start = rows->row_starts[row], count = rows->row_starts[row + 1] - start;
    return count ? (given_row){rows->values + start, rows->columns + start, count} : (given_row){0};
}

static void count_uses(uint32_t *uses, const psdlab_samples *rows, const uint32_t *picks,
                       size_t count) {
    for (size_t i = 0; i < count; i++) {
        given_row row = row_at(rows, picks[i]);
        for (size_t at = 0; at < row.count; at++)
            uses[row.columns ? row.columns[at] : at] += row.values[at] != 0;
    }
}

/* Of very many columns, the rarest are left out, since a word in one document links it to no other.
 * A column that is in half of the rows always stays, and the limit never removes every column. */
static size_t least_uses(const uint32_t *uses, size_t dim, size_t count) {
    size_t least = 1;
    for (size_t next = 1; 2 * least < count; next += 1 + next / 4) {
        size_t kept = 0;
        for (size_t j = 0; j < dim; j++)
            kept += uses[j] >= next;
        least = kept ? psd_min(next, (count + 1) / 2) : least;
        if (kept <= MOST_COLUMNS)
            break;
    }
    return least;
}

static void densify(const psd_deviations *reader, given_row row) {
    for (size_t at = 0; at < row.count; at++) {
        uint32_t place = reader->places[row.columns ? row.columns[at] : at];
        if (place != UINT32_MAX)
            reader->dense_row[place] = row.values[at];
    }
}

static psdlab_status find_medians(const psd_deviations *reader, const uint32_t *picks,
                                  size_t count) {
    PSD_ARENA(arena);
    /* An odd count makes the median one of the values, whatever the sign of the column's unit. */
    count = psd_min(count - 1 + count % 2, MEDIAN_ROWS);
    psd_matrix sample = psd_take_matrix(&arena, count, reader->filled_count);
    if (!sample.at)
        return psd_arena_status(&arena);
    for (size_t i = 0; i < count; i++) {
        densify(reader, row_at(reader->rows, picks[i]));
        for (size_t k = 0; k < sample.cols; k++)
            psd_column(sample, k)[i] = reader->dense_row[reader->filled[k]];
        psd_zero(reader->dense_row, reader->dim);
    }
    for (size_t k = 0; k < sample.cols; k++)
        reader->medians[reader->filled[k]] =
            gsl_stats_select(psd_column(sample, k), 1, count, count / 2);
    return PSDLAB_OK;
}

psdlab_status psd_take_deviations(psd_deviations *reader, psd_arena *arena,
                                  const psdlab_samples *rows, const uint32_t *picks, size_t count) {
    uint32_t *uses = psd_take(arena, uint32_t, rows->dim);
    if (!uses)
        return psd_arena_status(arena);
    count_uses(uses, rows, picks, count);
    size_t least = least_uses(uses, rows->dim, count), dim = 0;
    for (size_t j = 0; j < rows->dim; j++)
        dim += uses[j] >= least;
    *reader = (psd_deviations){.rows = rows,
                               .sources = psd_take(arena, uint32_t, dim),
                               .places = uses,
                               .end = dim,
                               .medians = psd_take(arena, double, dim),
                               .filled = psd_take(arena, uint32_t, dim),
                               .dense_row = psd_take(arena, double, dim),
                               .columns = psd_take(arena, uint32_t, dim + 1),
                               .values = psd_take(arena, double, dim + 1)};
    if (arena->exhausted)
        return psd_arena_status(arena);
    for (uint32_t j = 0; j < rows->dim; j++) {
        if (uses[j] < least) {
            reader->places[j] = UINT32_MAX;
            continue;
        }
        if (3 * (size_t)uses[j] >= count)
            reader->filled[reader->filled_count++] = (uint32_t)reader->dim;
        reader->sources[reader->dim] = j;
        reader->places[j] = (uint32_t)reader->dim++;
    }
    return find_medians(reader, picks, count);
}

psd_deviations psd_some_deviations(const psd_deviations *reader, size_t first, size_t count) {
    psd_deviations some = *reader;
    some.first = first;
    some.end = first + count;
    some.columns += first;
    some.values += first;
    return some;
}

/* A difference in the last bits is rounding, as in a constant column with its mean filled in. */
static inline size_t append(const psd_deviations *reader, size_t count, uint32_t place,
                            double value) {
    double median = reader->medians[place];
    reader->columns[count] = place;
    reader->values[count] = value - median;
    return count + (fabs(value - median) > 8 * DBL_EPSILON * fabs(median));
}

size_t psd_read_deviations(const psd_deviations *reader, size_t row) {
    given_row given = row_at(reader->rows, row);
    size_t count = 0;
    if (!reader->rows->row_starts) {
        for (uint32_t place = (uint32_t)reader->first; place < reader->end; place++)
            count = append(reader, count, place, given.values[reader->sources[place]]);
        return count;
    }
    for (size_t at = 0; at < given.count; at++) {
        uint32_t place = reader->places[given.columns[at]];
        if (place != UINT32_MAX && reader->medians[place] == 0)
            count = append(reader, count, place, given.values[at]);
        else if (place != UINT32_MAX)
            reader->dense_row[place] = given.values[at];
    }
    for (size_t k = 0; k < reader->filled_count; k++) {
        uint32_t place = reader->filled[k];
        if (reader->medians[place] != 0)
            count = append(reader, count, place, reader->dense_row[place]);
        reader->dense_row[place] = 0;
    }
    return count;
}
