#include "data/table/label_agreement.h"

#include <string.h>

/* Labels within groups may differ by this share of what they do between groups. With two classes,
 * that allows for another label in one row of twelve. */
#define MOST_WITHIN 0.3

static double difference(const LabelSample *sample, size_t row, size_t other) {
    const Cells *cells = sample->cells;
    if (!sample->has_targets)
        return cell_word(cells, row, cells->label) != cell_word(cells, other, cells->label);
    return fabs(cell_value(cells, row, cells->label) - cell_value(cells, other, cells->label));
}

LabelSample label_sample(const Cells *cells, LabelType type) {
    enum { ENOUGH_PAIRS = 10000 };
    LabelSample sample = {cells, type == LABEL_NUMBER, .rows = g_new(size_t, cells->rows)};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t row = 0; cells->label != NO_COLUMN && row < cells->rows; row++) {
        if (cell_is_missing(cells, row, cells->label))
            continue;
        size_t place = g_rand_int(random) % (sample.count + 1);
        sample.rows[sample.count] = row;
        sample.rows[sample.count++] = sample.rows[place];
        sample.rows[place] = row;
    }
    size_t count = MIN(sample.count, ENOUGH_PAIRS);
    double sum = 0, squares = 0;
    for (size_t i = 1; i < count; i++) {
        double apart = difference(&sample, sample.rows[i - 1], sample.rows[i]);
        sum += apart;
        squares += apart * apart;
    }
    if (sum > 0) {
        sample.chance = sum / (double)(count - 1);
        sample.scale = squares / sum;
    }
    return sample;
}

/* The rows that share a value. Each is paired with the one before it. */
typedef struct {
    double number; /* NaN for a text */
    size_t last_row, pairs, copies;
    double differences;
} Value;

/* If a twentieth of the rows repeat a value, a random share s of them has s * s of those repeats.
 */
static bool seldom_repeats(size_t seen, size_t repeats, size_t rows) {
    double expected = (double)seen * (double)seen / (double)rows / 20;
    return expected > 50 && 5 * (double)repeats < expected;
}

/* Gives up at a fraction, or once it is plain that values seldom repeat or labels do not agree. */
static bool collect_values(const LabelSample *sample, size_t column, GArray *values) {
    enum { ENOUGH_DIFFERENCES = 8 };
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); /* from 1 */
    double found = 0, expected = 0;
    size_t repeats = 0;
    for (size_t i = 0; i < sample->count; i++) {
        size_t row = sample->rows[i];
        if (cell_is_missing(sample->cells, row, column))
            continue;
        Value fresh = {cell_value(sample->cells, row, column), .last_row = row};
        if (fresh.number > floor(fresh.number) ||
            seldom_repeats(values->len + repeats, repeats, sample->count))
            return false;
        void *key = cell_key(*cell_at(sample->cells, row, column));
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
        if (!place) {
            g_array_append_val(values, fresh);
            g_hash_table_insert(places, key, GUINT_TO_POINTER(values->len));
            continue;
        }
        Value *value = &g_array_index(values, Value, place - 1);
        double apart = difference(sample, value->last_row, row);
        value->copies +=
            !memcmp(cell_at(sample->cells, value->last_row, 0), cell_at(sample->cells, row, 0),
                    sample->cells->width * sizeof(double));
        value->differences += apart;
        value->last_row = row;
        value->pairs++;
        repeats++;
        found += apart;
        expected += sample->chance;
        if (expected > ENOUGH_DIFFERENCES * sample->scale && found > 2 * MOST_WITHIN * expected)
            return false;
    }
    return true;
}

/* The mean difference between the labels of values that are up to `reach` places apart. */
static double difference_between(const LabelSample *sample, const GArray *values, guint reach) {
    double sum = 0, pairs = 0;
    for (guint i = 0; i < values->len; i++)
        for (guint k = i + 1; k < values->len && k <= i + reach; k++, pairs++)
            sum += difference(sample, g_array_index(values, Value, i).last_row,
                              g_array_index(values, Value, k).last_row);
    return sum / pairs;
}

/* By Chernoff's bound, chance does so well in under one table of a thousand, however wide. */
static bool is_well_below(const LabelSample *sample, double within, double between, double pairs) {
    double share = fmax(within / between, 1e-9);
    return between > 0 && share <= MOST_WITHIN &&
           pairs * between / sample->scale * (1 - share + share * log(share)) >
               log(1000.0 * (double)sample->cells->width);
}

static int by_number(const void *a, const void *b) {
    double first = ((const Value *)a)->number, second = ((const Value *)b)->number;
    return (first > second) - (first < second);
}

Agreement label_agreement(const LabelSample *sample, size_t column) {
    enum { FAR = 16 };
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Value));
    if (!(sample->chance > 0) || !collect_values(sample, column, all))
        return AGREEMENT_NONE;
    /* Each value that repeats counts once, so that a common one such as 0 does not decide. */
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(Value));
    double sum = 0, variance = 0, copies = 0;
    bool has_text = false;
    for (guint i = 0; i < all->len; i++) {
        const Value *value = &g_array_index(all, Value, i);
        if (!value->pairs)
            continue;
        g_array_append_vals(values, value, 1);
        sum += value->differences / (double)value->pairs;
        copies += (double)value->copies / (double)value->pairs;
        variance += 1 / (double)value->pairs;
        has_text |= isnan(value->number) != 0;
    }
    if (values->len < FEWEST_GROUPS)
        return AGREEMENT_NONE;
    double count = values->len, within = sum / count, pairs = count * count / variance;
    double between = difference_between(sample, values, FAR);
    double classes =
        sample->has_targets ? 0 : word_count(&sample->cells->columns[sample->cells->label]);
    if (!is_well_below(sample, within, between, pairs))
        return AGREEMENT_NONE;
    if (all->len < 1.5 * classes)
        return AGREEMENT_CLASSES;
    if (has_text)
        return AGREEMENT_GROUPS;
    if (2 * copies > count)
        return AGREEMENT_MEASURED;
    /* Along a measurement, the label changes little more than once for each class. */
    g_array_sort(values, by_number);
    double next = difference_between(sample, values, 1);
    return 2 * next > between && (sample->has_targets || next * (count - 1) > classes + 2.5) &&
                   is_well_below(sample, within, next, pairs)
               ? AGREEMENT_GROUPS
               : AGREEMENT_MEASURED;
}
