#include "preprocess/copies.h"

#include "base/growth.h"

#include <string.h>

/* Adding 0 makes −0 equal to 0. Four sums keep the multiplications apart. */
static uint64_t hash_row(RowView row) {
    uint64_t sums[4] = {0};
    for (size_t at = 0; at < row.count; at++) {
        union {
            double value;
            uint64_t bits;
        } cell = {isnan(row.values[at]) ? INFINITY : row.values[at] + 0.0};
        uint64_t sum = sums[at % 4] + (row.columns ? row.columns[at] : at);
        sum = (sum ^ cell.bits) * 0x9e3779b97f4a7c15;
        sums[at % 4] = sum ^ sum >> 32;
    }
    return (sums[0] + 3 * sums[1] + 5 * sums[2] + 7 * sums[3]) * 0xd6e8feb86659fd93 >> 24;
}

static bool are_equal(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

static bool rows_are_equal(RowView a, RowView b) {
    for (size_t at = 0; a.count == b.count && at < a.count; at++)
        if (!are_equal(a.values[at], b.values[at]) ||
            (a.columns && b.columns && a.columns[at] != b.columns[at]))
            return false;
    return a.count == b.count;
}

/* The table has open addressing, since GLib's would abort when memory runs out. */
uint32_t *first_equal_rows(const Rows *rows, GError **error) {
    size_t size = 2 * rows->count + 1;
    g_autofree uint32_t *first = NULL;
    g_autofree struct { uint32_t row, check; /* the row counts from 1 */ } *table = NULL;
    if (!ALLOCATE(first, rows->count, error) || !ALLOCATE(table, size, error))
        return NULL;
    for (uint32_t i = 0; i < rows->count; i++) {
        RowView row = row_at(rows, i);
        uint64_t hash = hash_row(row);
        size_t at = hash % size;
        while (table[at].row && !(table[at].check == (uint32_t)hash &&
                                  rows_are_equal(row_at(rows, table[at].row - 1), row)))
            at = (at + 1) % size;
        table[at].row = table[at].row ?: i + 1;
        table[at].check = (uint32_t)hash;
        first[i] = table[at].row - 1;
    }
    return g_steal_pointer(&first);
}

typedef struct {
    uint32_t differing;
    bool has_other_values; /* than 0 and 1 */
} Disagreement;

static void compare_rows(Disagreement *columns, RowView a, RowView b) {
    for (size_t i = 0, k = 0; i < a.count || k < b.count;) {
        size_t in_a = i == a.count ? SIZE_MAX : a.columns ? a.columns[i] : i;
        size_t in_b = k == b.count ? SIZE_MAX : b.columns ? b.columns[k] : k;
        double x = i < a.count && in_a <= in_b ? a.values[i++] : 0;
        double y = k < b.count && in_b <= in_a ? b.values[k++] : 0;
        Disagreement *column = &columns[MIN(in_a, in_b)];
        column->differing += !are_equal(x, y);
        column->has_other_values |= fabs(x * (x - 1)) > 0 || fabs(y * (y - 1)) > 0;
    }
}

/* The chance that two rows are equal if their columns are independent, from random pairs of rows
 * that are not. A 0/1 column counts half, since a category gives several that say the same. */
static bool chance_of_equal_rows(double *chance, const Rows *rows, const uint32_t *distinct,
                                 uint32_t count, GError **error) {
    enum { PAIRS = 500 };
    g_autofree Disagreement *columns = NULL;
    if (!ALLOCATE(columns, rows->dim, error))
        return false;
    psdlab_random random = psdlab_random_stream(0, "copies", 0);
    for (size_t pair = 0; pair < PAIRS; pair++) {
        uint32_t a = psdlab_random_below(&random, count),
                 b = psdlab_random_below(&random, count - 1);
        compare_rows(columns, row_at(rows, distinct[a]), row_at(rows, distinct[b + (b >= a)]));
    }
    *chance = 1;
    for (size_t j = 0; j < rows->dim; j++)
        if (columns[j].differing)
            *chance *= pow(1 - columns[j].differing / (PAIRS + 1.0),
                           columns[j].has_other_values ? 1 : 0.5);
    return true;
}

static bool labels_differ(const Rows *rows, size_t a, size_t b) {
    return rows->classes ? rows->classes[a] != rows->classes[b]
                         : rows->targets && !are_equal(rows->targets[a], rows->targets[b]);
}

/* Equal rows are copies if chance explains under a twentieth of them. If chance is not ruled out by
 * far, they must also have equal labels, as copies do. */
static bool count_copies(size_t *copies, const Rows *rows, const uint32_t *first, GError **error) {
    g_autofree uint32_t *distinct = NULL;
    if (!ALLOCATE(distinct, rows->count, error))
        return false;
    uint32_t count = 0;
    size_t relabelled = 0;
    for (uint32_t i = 0; i < rows->count; i++) {
        distinct[count] = i;
        count += first[i] == i;
        relabelled += labels_differ(rows, i, first[i]);
    }
    size_t repeated = rows->count - count;
    double chance = 1;
    if (repeated && count > 1 && !chance_of_equal_rows(&chance, rows, distinct, count, error))
        return false;
    double expected = chance * count * count / 2, observed = (double)MIN(repeated, count);
    bool are_copies = expected < (10 * relabelled > repeated ? 1e-9 : 0.05) * observed;
    *copies = are_copies ? repeated : 0;
    return true;
}

static uint32_t root_of(uint32_t *parents, uint32_t group) {
    while (parents[group] != group)
        group = parents[group] = parents[parents[group]];
    return group;
}

bool group_copies(const Rows *rows, uint32_t **groups, size_t *copies, GError **error) {
    g_autofree uint32_t *first = first_equal_rows(rows, error), *parents = NULL;
    *groups = NULL;
    if (!first || !count_copies(copies, rows, first, error))
        return false;
    if (*copies && rows->groups) {
        if (!ALLOCATE(parents, rows->stored, error))
            return false;
        for (uint32_t group = 0; group < rows->stored; group++)
            parents[group] = group;
        for (size_t i = 0; i < rows->count; i++) {
            uint32_t root = root_of(parents, rows->groups[first[i]]);
            parents[root_of(parents, rows->groups[i])] = root;
        }
        for (size_t i = 0; i < rows->count; i++)
            first[i] = root_of(parents, rows->groups[i]);
    }
    *groups = *copies ? g_steal_pointer(&first) : NULL;
    return true;
}

char *copies_note(size_t copies, size_t rows) {
    return 50 * copies < rows ? NULL
                              : g_strdup_printf("%zu of the %zu rows are copies of others; every "
                                                "split keeps a row's copies together",
                                                copies, rows);
}
