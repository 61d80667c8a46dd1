#include "preprocess/copies.h"

#include "base/disjoint_sets.h"
#include "base/growth.h"

#include <float.h>
#include <gsl/gsl_cdf.h>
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

/* Numbers the variables that the columns come from. Adjacent columns of which at most one is 1,
 * and the rest 0, are one category's, and are far from independent. */
static uint32_t *find_variables(const Rows *rows, GError **error) {
    enum { MOST_SAMPLED = 1000 };
    /* `clashes` has, for each column, one more than the nearest before it that was set beside it.
     */
    g_autofree uint32_t *variables = NULL, *clashes = NULL;
    g_autofree bool *is_number = NULL;
    if (!ALLOCATE(variables, rows->dim, error) || !ALLOCATE(clashes, rows->dim, error) ||
        !ALLOCATE(is_number, rows->dim, error))
        return NULL;
    for (size_t i = 0; i < rows->count; i += rows->count / MOST_SAMPLED + 1) {
        RowView row = row_at(rows, i);
        for (uint32_t at = 0, before = 0; at < row.count; at++) {
            uint32_t j = row.columns ? row.columns[at] : at;
            if (!(fabs(row.values[at]) > 0))
                continue;
            is_number[j] |= row.values[at] != 1;
            clashes[j] = MAX(clashes[j], before);
            before = j + 1;
        }
    }
    for (uint32_t j = 1, start = 0; j < rows->dim; j++)
        variables[j] = start = is_number[j] || is_number[start] || clashes[j] > start ? j : start;
    return g_steal_pointer(&variables);
}

static void count_differences(uint32_t *differing, const uint32_t *variables, RowView a,
                              RowView b) {
    for (size_t i = 0, k = 0, last = SIZE_MAX; i < a.count || k < b.count;) {
        size_t in_a = i == a.count ? SIZE_MAX : a.columns ? a.columns[i] : i;
        size_t in_b = k == b.count ? SIZE_MAX : b.columns ? b.columns[k] : k;
        double x = i < a.count && in_a <= in_b ? a.values[i++] : 0;
        double y = k < b.count && in_b <= in_a ? b.values[k++] : 0;
        if (!are_equal(x, y) && variables[MIN(in_a, in_b)] != last)
            differing[last = variables[MIN(in_a, in_b)]]++;
    }
}

/* The chance that another row equals this one if the variables are independent. `differing` is all
 * 0, and stays so. */
static double chance_of_equal_row(const Rows *rows, uint32_t row, const uint32_t *variables,
                                  uint32_t *differing) {
    psdlab_random random = psdlab_random_stream(0, "copies", row);
    RowView own = row_at(rows, row);
    size_t draws = CLAMP(100000 / (own.count + 1), 20, 1000);
    for (size_t draw = 0; draw < draws; draw++) {
        uint32_t other = psdlab_random_below(&random, (uint32_t)rows->count);
        count_differences(differing, variables, own, row_at(rows, other));
    }
    double chance = 1;
    for (size_t j = 0; j < rows->dim; differing[j++] = 0)
        chance *= 1 - differing[j] / ((double)draws + 1);
    return chance;
}

static bool labels_differ(const Rows *rows, size_t a, size_t b) {
    return rows->classes ? rows->classes[a] != rows->classes[b]
                         : rows->targets && !are_equal(rows->targets[a], rows->targets[b]);
}

/* A row that has m equals gets the p-value P(Poisson ≥ m), or 1 if an equal is to be expected. They
 * are copies if Benjamini and Hochberg's rule at 5% takes a quarter of such rows. If a row's
 * equals have other labels, as copies do not, chance must be ruled out by far. */
static bool count_copies(size_t *copies, const Rows *rows, const uint32_t *first, GError **error) {
    enum { MOST_TESTED = 32 };
    g_autofree uint32_t *equals = NULL, *differing = NULL;
    g_autofree bool *is_relabelled = NULL;
    if (!ALLOCATE(equals, rows->count, error) || !ALLOCATE(is_relabelled, rows->count, error))
        return false;
    size_t repeats = 0, repeated = 0, tested = 0, taken = 0;
    for (uint32_t i = 0; i < rows->count; i++)
        if (first[i] != i) {
            repeats++;
            repeated += equals[first[i]]++ == 0;
            is_relabelled[first[i]] |= labels_differ(rows, i, first[i]);
        }
    *copies = 0;
    if (!repeats)
        return true;
    g_autofree uint32_t *variables = find_variables(rows, error);
    if (!variables || !ALLOCATE(differing, rows->dim, error))
        return false;
    double distinct = (double)(rows->count - repeats);
    double level = 0.05 * (double)repeated / 4 / distinct;
    for (uint32_t i = 0, seen = 0; i < rows->count; i++) {
        if (!equals[i] || seen++ % (repeated / MOST_TESTED + 1))
            continue;
        double mean = (double)rows->count * chance_of_equal_row(rows, i, variables, differing);
        taken += is_relabelled[i] ? mean < 1e-8 * level
                                  : mean < 1 && gsl_cdf_poisson_Q(MIN(equals[i], 10) - 1,
                                                                  mean + DBL_MIN) < level;
        tested++;
    }
    *copies = 4 * taken >= tested ? repeats : 0;
    return true;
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
        for (size_t i = 0; i < rows->count; i++)
            psd_join(parents, rows->groups[first[i]], rows->groups[i]);
        for (size_t i = 0; i < rows->count; i++)
            first[i] = psd_root_of(parents, rows->groups[i]);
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
