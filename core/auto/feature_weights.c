/* Feature weights, which suppress the columns that are noise. */
#include "auto/batches.h"
#include "auto/interactions.h"
#include "auto/learner.h"
#include "auto/nca_sgd.h"

#include <gsl/gsl_sort_float.h>
#include <math.h>

enum { MOST_SELECTED = 128, MOST_CROSSED = 3000 };

typedef struct {
    double sum, squares;
    double between;             /* Σ (a class's sum)²/its size, over the classes that are done */
    double class_sum, per_size; /* of the class at hand */
    uint32_t class;
} column_sums;

static void close_class(column_sums *column) {
    column->between += column->class_sum * column->class_sum * column->per_size;
    column->sum += column->class_sum;
    column->class_sum = 0;
}

/* Rows come class by class, so the work is that of the non-zeros however many classes there are. */
static size_t add_up(column_sums *columns, const psd_batches *sorted) {
    size_t classes = 0;
    for (uint32_t c = 0, at = 0; c < sorted->set.table->class_count; c++) {
        double per_size = 1 / fmax(sorted->class_ends[c] - at, 1);
        classes += at < sorted->class_ends[c];
        for (; at < sorted->class_ends[c]; at++) {
            psd_table_row row = psd_row_of(sorted->set, sorted->by_class[at]);
            for (size_t k = 0; k < row.count; k++) {
                column_sums *column = columns + (row.columns ? row.columns[k] : k);
                if (column->class != c)
                    close_class(column);
                column->class = c;
                column->per_size = per_size;
                column->class_sum += row.values[k];
                column->squares += (double)row.values[k] * row.values[k];
            }
        }
    }
    return classes;
}

/* The weight is √η², where the correlation ratio η² is the share of a column's variance that lies
 * between classes. Its expected value under chance is subtracted, and half of that is the floor. */
static psdlab_status weight_by_relevance(float *weights, psd_subset set, psdlab_random *random) {
    PSD_ARENA(arena);
    psd_batches sorted = psd_take_batches(&arena, set, set.count);
    column_sums *columns = psd_take(&arena, column_sums, set.table->dim);
    if (arena.exhausted)
        return psd_arena_status(&arena);
    psd_sort_by_class(&sorted, random);
    double count = (double)set.count;
    double chance = fmax((double)add_up(columns, &sorted) - 1, 1) / count;
    for (size_t j = 0; j < set.table->dim; j++) {
        close_class(columns + j);
        double offset = columns[j].sum * columns[j].sum / count;
        double total = columns[j].squares - offset;
        double share = total > 1e-9 * offset ? (columns[j].between - offset) / total : 0;
        weights[j] = (float)sqrt(fmax(share - chance, 0) + chance / 2);
    }
    return PSDLAB_OK;
}

/* A column whose own η² may be chance takes that of its best product. The search is left out if
 * enough columns are relevant alone, or if the classes are too small to have covariances. */
static psdlab_status credit_interactions(float *weights, psd_subset set) {
    enum { FEWEST_IN_CLASS = 16 };
    size_t dim = set.table->dim, classes = set.table->class_count, relevant = 0;
    double degrees = fmax((double)classes - 1, 1);
    double bound = sqrt((psd_chance_bound(degrees, (double)dim) - degrees / 2) / (double)set.count);
    for (size_t j = 0; j < dim; j++)
        relevant += weights[j] > bound;
    if (relevant >= psd_min(dim, MOST_SELECTED) || set.table->row_starts ||
        set.count < FEWEST_IN_CLASS * classes)
        return PSDLAB_OK;
    PSD_ARENA(arena);
    size_t count = psd_min(dim, MOST_CROSSED), *columns = psd_take(&arena, size_t, count);
    float *shares = psd_take(&arena, float, count);
    if (arena.exhausted)
        return psd_arena_status(&arena);
    gsl_sort_float_largest_index(columns, count, weights, 1, dim);
    psdlab_status status = psd_find_interactions(shares, columns, count, set);
    for (size_t k = relevant; k < count; k++)
        weights[columns[k]] = fmaxf(weights[columns[k]], sqrtf(shares[k]));
    return status;
}

/* Learns a diagonal metric on the most relevant columns. Unlike η², it sees columns that matter
 * only together. */
static psdlab_status select_columns(float *weights, psd_subset set, bool quick,
                                    psdlab_random *random) {
    PSD_ARENA(arena);
    size_t dim = set.table->dim, kept = psd_min(dim, MOST_SELECTED);
    size_t *best = psd_take(&arena, size_t, kept);
    psd_floats map = psd_take_floats(&arena, kept, dim);
    psd_floats points = psd_take_floats(&arena, kept, set.count);
    psd_matrix g = psd_take_matrix(&arena, kept, 1);
    psdlab_status status = psd_arena_status(&arena);
    if (status || (status = credit_interactions(weights, set)))
        return status;
    gsl_sort_float_largest_index(best, kept, weights, 1, dim);
    for (size_t k = 0; k < kept; k++)
        psd_float_column(map, best[k])[k] = 1;
    if ((status = psd_project(points, map, set)))
        return status;
    psd_float_centre(points, g.at);
    for (size_t k = 0; k < kept; k++)
        g.at[k] = sqrtf(weights[best[k]]);
    psd_nca_options options = {.steps = quick ? 24 : 40,
                               .batch_size = quick ? 128 : 256,
                               .step = 0.15,
                               .noise_sd = 0.02,
                               .weight_decay = 0.15 / sqrt((double)set.count),
                               .diagonal = true};
    status = psd_minimise_nca(g, points, set, options, random);
    for (size_t j = 0; j < dim; j++)
        weights[j] = 0;
    for (size_t k = 0; k < kept; k++)
        weights[best[k]] = (float)fabs(g.at[k]);
    return status;
}

psdlab_status psd_weight_columns(float *weights, psd_subset set, psd_weighting weighting,
                                 bool quick, psdlab_random *random) {
    if (weighting == PSD_UNIFORM) {
        for (size_t j = 0; j < set.table->dim; j++)
            weights[j] = 1;
        return PSDLAB_OK;
    }
    psdlab_status status = weight_by_relevance(weights, set, random);
    return status || weighting == PSD_BY_RELEVANCE ? status
                                                   : select_columns(weights, set, quick, random);
}
