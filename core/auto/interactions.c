#include "auto/interactions.h"

#include <cblas.h>
#include <string.h>

enum { MOST_ROWS = 2000, BLOCK = 128 };

/* Centres the columns and gives them the variance 1. */
static void standardise(psd_floats points, double *scratch) {
    psd_float_centre(points, scratch);
    psd_zero(scratch, points.rows);
    for (size_t i = 0; i < points.cols; i++)
        for (size_t j = 0; j < points.rows; j++)
            scratch[j] += psd_float_column(points, i)[j] * psd_float_column(points, i)[j];
    for (size_t j = 0; j < points.rows; j++)
        scratch[j] = scratch[j] > 1e-12 ? sqrt((double)points.cols / scratch[j]) : 0;
    for (size_t i = 0; i < points.cols; i++)
        for (size_t j = 0; j < points.rows; j++)
            psd_float_column(points, i)[j] *= (float)scratch[j];
}

/* Writes the rows class by class, and where each class ends. */
static void load(psd_floats points, size_t *ends, const size_t *columns, psd_subset set) {
    for (size_t i = 0; i < set.count; i++)
        ends[psd_class_of(set, i) + 1]++;
    for (size_t c = 1; c < set.table->class_count; c++)
        ends[c] += ends[c - 1];
    for (size_t i = 0; i < set.count; i++) {
        const float *values = psd_row_of(set, i).values;
        float *point = psd_float_column(points, ends[psd_class_of(set, i)]++);
        for (size_t j = 0; j < points.rows; j++)
            point[j] = values[columns[j]];
    }
}

typedef struct {
    psd_floats points;
    const size_t *ends;
    size_t class_count;
    float *sums, *totals, *squares; /* for a block of columns, by all the columns up to its end */
} products;

/* With s the sum of a product over a class, χ² = Σ s²/size − (Σ s)²/n. */
static void score_block(float *largest, const products *p, size_t first, size_t count) {
    size_t others = first + count, size = count * others;
    int stride = (int)p->points.rows;
    memset(p->totals, 0, size * sizeof(float));
    memset(p->squares, 0, size * sizeof(float));
    for (size_t c = 0, start = 0; c < p->class_count; start = p->ends[c++]) {
        size_t members = p->ends[c] - start;
        if (!members)
            continue;
        const float *x = psd_float_column(p->points, start), per_member = 1 / (float)members;
        cblas_sgemm(CblasColMajor, CblasNoTrans, CblasTrans, (int)others, (int)count, (int)members,
                    1, x, stride, x + first, stride, 0, p->sums, (int)others);
        for (size_t at = 0; at < size; at++) {
            p->totals[at] += p->sums[at];
            p->squares[at] += p->sums[at] * p->sums[at] * per_member;
        }
    }
    float per_row = 1 / (float)p->points.cols;
    for (size_t j = first; j < others; j++)
        for (size_t k = 0, at = (j - first) * others; k <= j; k++, at++) {
            /* The product of Gaussians with the correlation ρ has the variance 1 + ρ². */
            float rho = p->totals[at] * per_row;
            float chi = (p->squares[at] - p->totals[at] * rho) / (1 + rho * rho);
            largest[j] = chi > largest[j] ? chi : largest[j];
            largest[k] = chi > largest[k] ? chi : largest[k];
        }
}

psdlab_status psd_find_interactions(float *shares, const size_t *columns, size_t count,
                                    psd_subset set) {
    const float limit = 2; /* in standard deviations; it keeps the products' tails light */
    PSD_ARENA(arena);
    set = psd_some_rows(set, 0, MOST_ROWS);
    size_t classes = set.table->class_count, *ends = psd_take(&arena, size_t, classes + 1);
    products p = {psd_take_floats(&arena, count, set.count),
                  ends,
                  classes,
                  psd_take_floats(&arena, count, BLOCK).at,
                  psd_take_floats(&arena, count, BLOCK).at,
                  psd_take_floats(&arena, count, BLOCK).at};
    double *scratch = psd_take(&arena, double, count);
    psdlab_status status = psd_arena_status(&arena);
    if (status)
        return status;
    load(p.points, ends, columns, set);
    standardise(p.points, scratch);
    for (float *x = p.points.at; x < p.points.at + count * set.count; x++)
        *x = *x > limit ? limit : *x < -limit ? -limit : *x;
    standardise(p.points, scratch);
    memset(shares, 0, count * sizeof *shares);
    for (size_t first = 0; first < count && !(status = psd_check_interrupt()); first += BLOCK)
        score_block(shares, &p, first, psd_min(BLOCK, count - first));
    double degrees = fmax((double)classes - 1, 1);
    double bound = psd_chance_bound(degrees, 10 * (double)(count * count));
    for (size_t j = 0; j < count; j++)
        shares[j] =
            shares[j] > bound ? (float)fmin((shares[j] - degrees) / (double)set.count, 1) : 0;
    return status;
}
