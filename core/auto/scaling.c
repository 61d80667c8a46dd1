/* Makes the table. Each column is centred on its median, clipped, and divided by
 * √(standard deviation · range). The standard deviation alone would blow up rare words and the
 * pixels at an image's edge, and the range alone would crush a heavy-tailed column. */
#include "auto/deviations.h"
#include "auto/table.h"
#include "base/threads.h"
#include "eval/neighbour_list.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ROWS = 1 << 16, SPARSE_IF_ONE_IN = 12 };

/* The 98th percentile of a column's absolute deviations is estimated from the first of them. */
enum { SAMPLED = 500, ONE_IN = 50, LARGEST = 2 + SAMPLED / ONE_IN };

typedef struct {
    size_t count;                     /* of deviations that are not 0 */
    double inverse_percentile;        /* one over that percentile */
    double sum, squares, least, most; /* of the clipped deviations */
    double inverse_scale;
    uint32_t index; /* in the table */
} column_stats;

/* The deviation in units of the 98th percentile, clipped so that an outlier cannot set the scale.
 */
static inline double clipped(const column_stats *column, double deviation) {
    const double limit = 3;
    double value = deviation * column->inverse_percentile;
    return value > limit ? limit : value > -limit ? value : -limit;
}

/* `largest` keeps each column's largest deviations. They are negated, so that the list of nearest
 * neighbours can select them. */
static void find_percentiles(column_stats *columns, psdlab_neighbour *largest,
                             const psd_deviations *reader, const uint32_t *picks, size_t count,
                             psd_interrupt *interrupt) {
    for (size_t i = 0; i < count && !psd_should_stop(interrupt); i++)
        for (size_t at = 0, end = psd_read_deviations(reader, picks[i]); at < end; at++) {
            size_t j = reader->columns[at];
            if (columns[j].count++ < SAMPLED)
                psd_offer_neighbour(largest + j * LARGEST, LARGEST,
                                    (psdlab_neighbour){-fabs(reader->values[at]), 0});
        }
    for (size_t j = reader->first; j < reader->end; j++) {
        size_t seen = psd_min(columns[j].count, SAMPLED);
        if (seen)
            columns[j].inverse_percentile =
                -1 / largest[j * LARGEST + (seen > 1) + seen / ONE_IN].distance;
    }
}

static void find_scales(column_stats *columns, const psd_deviations *reader, const uint32_t *picks,
                        size_t count, psd_interrupt *interrupt) {
    for (size_t i = 0; i < count && !psd_should_stop(interrupt); i++)
        for (size_t at = 0, end = psd_read_deviations(reader, picks[i]); at < end; at++) {
            column_stats *column = columns + reader->columns[at];
            double value = clipped(column, reader->values[at]);
            column->sum += value;
            column->squares += value * value;
            column->least = value < column->least ? value : column->least;
            column->most = value > column->most ? value : column->most;
        }
    for (column_stats *column = columns + reader->first; column < columns + reader->end; column++) {
        double mean = column->sum / (double)count;
        double deviation = sqrt(column->squares / (double)count - mean * mean);
        double inverse_scale = 1 / sqrt(deviation * (column->most - column->least));
        /* The factor of 1e8 keeps the product with G's entries from overflowing. */
        column->inverse_scale =
            isnormal(1e8 * inverse_scale * column->inverse_percentile) ? inverse_scale : 0;
    }
}

static psdlab_status take_columns(psd_table *table, psd_arena *arena, column_stats *columns,
                                  const psd_deviations *reader) {
    size_t entries = 0;
    table->sources = psd_take(arena, uint32_t, reader->dim);
    table->scales = psd_take(arena, double, reader->dim);
    for (size_t j = 0; j < reader->dim && !arena->exhausted; j++) {
        if (columns[j].inverse_scale == 0)
            continue;
        entries += columns[j].count;
        table->sources[table->dim] = reader->sources[j];
        table->scales[table->dim] = columns[j].inverse_percentile * columns[j].inverse_scale;
        columns[j].index = (uint32_t)table->dim++;
    }
    bool sparse = entries * SPARSE_IF_ONE_IN < table->count * table->dim;
    table->values = psd_take(arena, float, sparse ? entries : table->count * table->dim);
    if (sparse) {
        table->row_starts = psd_take(arena, size_t, table->count + 1);
        table->columns = psd_take(arena, uint32_t, entries);
    }
    return psd_arena_status(arena);
}

static void copy_values(const psd_table *table, const column_stats *columns,
                        const psd_deviations *reader, const uint32_t *picks,
                        psd_interrupt *interrupt) {
    for (size_t i = 0, entries = 0; i < table->count && !psd_should_stop(interrupt); i++) {
        for (size_t at = 0, end = psd_read_deviations(reader, picks[i]); at < end; at++) {
            const column_stats *column = columns + reader->columns[at];
            if (column->inverse_scale == 0)
                continue;
            if (table->row_starts)
                table->columns[entries] = column->index;
            table->values[table->row_starts ? entries++ : i * table->dim + column->index] =
                (float)(clipped(column, reader->values[at]) * column->inverse_scale);
        }
        if (table->row_starts)
            table->row_starts[i + 1] = entries;
    }
}

typedef struct {
    const psd_table *table;
    column_stats *columns;
    psdlab_neighbour *largest;
    const psd_deviations *reader;
    const uint32_t *picks;
    psd_interrupt interrupt;
} column_work;

static void measure_part(void *context, size_t thread, size_t first, size_t count) {
    (void)thread;
    column_work *work = context;
    psd_deviations some = psd_some_deviations(work->reader, first, count);
    find_percentiles(work->columns, work->largest, &some, work->picks, work->table->count,
                     &work->interrupt);
    find_scales(work->columns, &some, work->picks, work->table->count, &work->interrupt);
}

static void copy_part(void *context, size_t thread, size_t first, size_t count) {
    (void)thread;
    column_work *work = context;
    psd_deviations some = psd_some_deviations(work->reader, first, count);
    copy_values(work->table, work->columns, &some, work->picks, &work->interrupt);
}

/* Threads share the columns, unless the rows or the table are sparse. */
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

/* Numbers the labels in order of appearance, and returns how many there are. Sorting by label and
 * then by row finds the first row of each. */
static size_t number_labels(uint32_t *numbers, const uint32_t *labels, const uint32_t *picks,
                            size_t count, uint64_t *keys) {
    for (size_t i = 0; i < count; i++)
        keys[i] = (uint64_t)labels[picks[i]] << 32 | i;
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 0, first = 0; i < count; i++) {
        first = keys[i] >> 32 == keys[first] >> 32 ? first : i;
        numbers[(uint32_t)keys[i]] = (uint32_t)keys[first];
    }
    uint32_t used = 0;
    for (size_t i = 0; i < count; i++)
        numbers[i] = numbers[i] == i ? used++ : numbers[numbers[i]];
    return used;
}

static void bring_forward(uint32_t *picks, size_t count, const bool *is_wanted) {
    for (size_t i = 0, front = 0; i < count; i++) {
        uint32_t row = picks[i];
        if (is_wanted[row]) {
            picks[i] = picks[front];
            picks[front++] = row;
        }
    }
}

psdlab_status psd_make_table(psd_table *table, psd_arena *arena, const psdlab_samples *rows,
                             psd_labels labels, psdlab_random *random) {
    PSD_ARENA(scratch);
    size_t count = psd_min(rows->count, MOST_ROWS);
    *table = (psd_table){.count = count, .classes = psd_take(arena, uint32_t, count)};
    table->groups = labels.groups ? psd_take(arena, uint32_t, count) : NULL;
    uint32_t *picks = table->picks = psd_take(arena, uint32_t, rows->count);
    uint64_t *keys = psd_take(&scratch, uint64_t, count);
    psdlab_status status = psd_arena_status(arena);
    if (status || (status = psd_arena_status(&scratch)))
        return status;
    psdlab_random_order(random, (uint32_t)rows->count, picks);
    if (labels.is_wanted && count < rows->count)
        bring_forward(picks, rows->count, labels.is_wanted);
    table->class_count = number_labels(table->classes, labels.classes, picks, count, keys);
    if (labels.groups)
        number_labels(table->groups, labels.groups, picks, count, keys);

    psd_deviations reader = {0};
    if ((status = psd_take_deviations(&reader, &scratch, rows, picks, count)))
        return status;
    column_stats *columns = psd_take(&scratch, column_stats, reader.dim);
    psdlab_neighbour *largest = psd_take_items(&scratch, reader.dim, LARGEST, sizeof *largest);
    if (scratch.exhausted)
        return psd_arena_status(&scratch);
    column_work work = {table, columns, largest, &reader, .picks = picks};
    if ((status = share_columns(measure_part, &work)) ||
        (status = take_columns(table, arena, columns, &reader)))
        return status;
    return share_columns(copy_part, &work);
}
