/* Makes the table. Each column is divided by √(standard deviation · range). The first alone would
 * blow up rare words and the pixels at an image's edge; the second would crush a heavy tail. */
#include "auto/deviations.h"
#include "auto/table.h"
#include "base/threads.h"
#include "eval/nearest.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ROWS = 1 << 16, SPARSE_IF_ONE_IN = 12 };

/* A column's first deviations show its 98th percentile. */
enum { SURVEYED = 500, ONE_IN = 50, LARGEST = 2 + SURVEYED / ONE_IN };

typedef struct {
    size_t count;                     /* of deviations that are not 0 */
    double per_large;                 /* one over that percentile */
    double sum, squares, least, most; /* of tamed deviations */
    double per_size;
    uint32_t place; /* in the table */
} survey;

/* In units of a large deviation, and cut off, so that a wild value sets no scale. */
static inline double tamed(const survey *column, double deviation) {
    const double limit = 3;
    double value = deviation * column->per_large;
    return value > limit ? limit : value > -limit ? value : -limit;
}

/* `largest` keeps each column's largest deviations, negated, as if they were its neighbours. */
static void find_large(survey *columns, psdlab_neighbour *largest, const psd_deviations *reader,
                       const uint32_t *picks, size_t count, psd_interrupt *interrupt) {
    for (size_t i = 0; i < count && !psd_should_stop(interrupt); i++)
        for (size_t at = 0, end = psd_read_deviations(reader, picks[i]); at < end; at++) {
            size_t j = reader->columns[at];
            if (columns[j].count++ < SURVEYED)
                psd_offer_neighbour(largest + j * LARGEST, LARGEST,
                                    (psdlab_neighbour){-fabs(reader->values[at]), 0});
        }
    for (size_t j = reader->first; j < reader->end; j++) {
        size_t seen = psd_min(columns[j].count, SURVEYED);
        if (seen)
            columns[j].per_large = -1 / largest[j * LARGEST + (seen > 1) + seen / ONE_IN].distance;
    }
}

static void find_sizes(survey *columns, const psd_deviations *reader, const uint32_t *picks,
                       size_t count, psd_interrupt *interrupt) {
    for (size_t i = 0; i < count && !psd_should_stop(interrupt); i++)
        for (size_t at = 0, end = psd_read_deviations(reader, picks[i]); at < end; at++) {
            survey *column = columns + reader->columns[at];
            double value = tamed(column, reader->values[at]);
            column->sum += value;
            column->squares += value * value;
            column->least = value < column->least ? value : column->least;
            column->most = value > column->most ? value : column->most;
        }
    for (survey *column = columns + reader->first; column < columns + reader->end; column++) {
        double mean = column->sum / (double)count;
        double deviation = sqrt(column->squares / (double)count - mean * mean);
        double per_size = 1 / sqrt(deviation * (column->most - column->least));
        /* The margin leaves room for the factor's own entries. */
        column->per_size = isnormal(1e8 * per_size * column->per_large) ? per_size : 0;
    }
}

static psdlab_status take_columns(psd_table *table, psd_arena *arena, survey *columns,
                                  const psd_deviations *reader) {
    size_t entries = 0;
    table->sources = psd_take(arena, uint32_t, reader->dim);
    table->scales = psd_take(arena, double, reader->dim);
    for (size_t j = 0; j < reader->dim && !arena->exhausted; j++) {
        if (columns[j].per_size == 0)
            continue;
        entries += columns[j].count;
        table->sources[table->dim] = reader->sources[j];
        table->scales[table->dim] = columns[j].per_large * columns[j].per_size;
        columns[j].place = (uint32_t)table->dim++;
    }
    bool sparse = entries * SPARSE_IF_ONE_IN < table->count * table->dim;
    table->values = psd_take(arena, float, sparse ? entries : table->count * table->dim);
    if (sparse) {
        table->row_starts = psd_take(arena, size_t, table->count + 1);
        table->columns = psd_take(arena, uint32_t, entries);
    }
    return psd_arena_status(arena);
}

static void copy_values(const psd_table *table, const survey *columns, const psd_deviations *reader,
                        const uint32_t *picks, psd_interrupt *interrupt) {
    for (size_t i = 0, entries = 0; i < table->count && !psd_should_stop(interrupt); i++) {
        for (size_t at = 0, end = psd_read_deviations(reader, picks[i]); at < end; at++) {
            const survey *column = columns + reader->columns[at];
            if (column->per_size == 0)
                continue;
            if (table->row_starts)
                table->columns[entries] = column->place;
            table->values[table->row_starts ? entries++ : i * table->dim + column->place] =
                (float)(tamed(column, reader->values[at]) * column->per_size);
        }
        if (table->row_starts)
            table->row_starts[i + 1] = entries;
    }
}

typedef struct {
    const psd_table *table;
    survey *columns;
    psdlab_neighbour *largest;
    const psd_deviations *reader;
    const uint32_t *picks;
    psd_interrupt interrupt;
} column_work;

static void survey_part(void *context, size_t thread, size_t first, size_t count) {
    (void)thread;
    column_work *work = context;
    psd_deviations some = psd_some_deviations(work->reader, first, count);
    find_large(work->columns, work->largest, &some, work->picks, work->table->count,
               &work->interrupt);
    find_sizes(work->columns, &some, work->picks, work->table->count, &work->interrupt);
}

static void copy_part(void *context, size_t thread, size_t first, size_t count) {
    (void)thread;
    column_work *work = context;
    psd_deviations some = psd_some_deviations(work->reader, first, count);
    copy_values(work->table, work->columns, &some, work->picks, &work->interrupt);
}

/* A sparse row, given or in the table, is taken whole. */
static psdlab_status share_columns(psd_part_task *run, column_work *work) {
    enum { LEAST_COLUMNS = 32 };
    size_t dim = work->reader->dim;
    size_t least = psd_max(LEAST_COLUMNS, psd_worth_a_task(50 * work->table->count));
    bool whole = work->reader->rows->row_starts || work->table->row_starts;
    psd_share_parts(run, work, psd_cut_for_threads(dim, whole ? dim + 1 : least, 16));
    return psd_interrupt_status(&work->interrupt);
}

static int compare_keys(const void *a, const void *b) {
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* Sorting by class and then by row shows each row the first of its class. */
static void number_classes(psd_table *table, const uint32_t *classes, const uint32_t *picks,
                           uint64_t *keys) {
    for (size_t i = 0; i < table->count; i++)
        keys[i] = (uint64_t)classes[picks[i]] << 32 | i;
    qsort(keys, table->count, sizeof *keys, compare_keys);
    for (size_t i = 0, first = 0; i < table->count; i++) {
        first = keys[i] >> 32 == keys[first] >> 32 ? first : i;
        table->classes[(uint32_t)keys[i]] = (uint32_t)keys[first];
    }
    for (size_t i = 0; i < table->count; i++)
        table->classes[i] = table->classes[i] == i ? (uint32_t)table->class_count++
                                                   : table->classes[table->classes[i]];
}

psdlab_status psd_make_table(psd_table *table, psd_arena *arena, const psdlab_samples *rows,
                             const uint32_t *classes, psdlab_random *random) {
    PSD_ARENA(scratch);
    size_t count = psd_min(rows->count, MOST_ROWS);
    *table = (psd_table){.count = count, .classes = psd_take(arena, uint32_t, count)};
    uint32_t *picks = psd_take(&scratch, uint32_t, rows->count);
    uint64_t *keys = psd_take(&scratch, uint64_t, count);
    psdlab_status status = psd_arena_status(arena);
    if (status || (status = psd_arena_status(&scratch)))
        return status;
    psdlab_random_order(random, (uint32_t)rows->count, picks);
    number_classes(table, classes, picks, keys);

    psd_deviations reader = {0};
    if ((status = psd_take_deviations(&reader, &scratch, rows, picks, count)))
        return status;
    survey *columns = psd_take(&scratch, survey, reader.dim);
    psdlab_neighbour *largest = psd_take_items(&scratch, reader.dim, LARGEST, sizeof *largest);
    if (scratch.exhausted)
        return psd_arena_status(&scratch);
    column_work work = {table, columns, largest, &reader, .picks = picks};
    if ((status = share_columns(survey_part, &work)) ||
        (status = take_columns(table, arena, columns, &reader)))
        return status;
    return share_columns(copy_part, &work);
}
