/* Fits one candidate: it weights the columns, whitens them, and then runs NCA or LDA. */
#include "auto/learner.h"
#include "auto/nca_sgd.h"
#include "base/factorise.h"

#include <math.h>

static double clamp(double value, double least, double most) {
    return fmin(fmax(value, least), most);
}

/* A factor on the shrinkage and the noise. Few columns leave little to overfit, so they get less.
 */
static double regularisation_scale(const psd_table *table) {
    return fmin((double)table->dim / 32, 1);
}

/* More rows support a finer fit, so they get larger batches, more steps, and less noise and decay.
 */
static psd_nca_options sgd_options_for(psd_subset set, const psd_candidate *candidate, bool quick) {
    double n = (double)set.count, root = sqrt(n);
    double steps = quick ? clamp(1.2 * root, 16, 40) : fmax(3 * root, 45);
    double batch_size = quick ? clamp(6 * root, 96, 192) : fmax(7 * root, 256);
    return (psd_nca_options){
        .steps = set.count < 4 || candidate->is_lda ? 0 : (size_t)steps,
        .batch_size = (size_t)batch_size / 8 * 8,
        .step = quick ? fmax(3 / steps, 0.1) : fmax(3.6 / steps, 0.06),
        .noise_sd = candidate->noise_sd * pow(regularisation_scale(set.table), 0.3) *
                    fmin(1, pow(1000 / n, 0.25)),
        .weight_decay = candidate->weight_decay / n,
    };
}

/* LDA has no noise or weight decay to regularise it. Its shrinkage is slight while the rows far
 * outnumber the columns, and strong once they do not. */
static double shrinkage_for(psd_subset set, const psd_candidate *candidate) {
    double per_row = (double)set.table->dim / (double)set.count;
    if (candidate->is_lda)
        return clamp(candidate->shrinkage * per_row * per_row, 1e-3, 0.9);
    return candidate->shrinkage * regularisation_scale(set.table);
}

/* The principal axes of the class means of centred points. Their length of √½ makes exp(−distance²)
 * the density of a Gaussian class. Axes that the means do not span are 0. */
static psdlab_status find_discriminants(psd_matrix g, psd_floats points, psd_subset set) {
    PSD_ARENA(arena);
    psd_matrix sums = psd_take_matrix(&arena, g.rows, set.table->class_count);
    psd_matrix between = psd_take_matrix(&arena, g.rows, g.rows);
    double *sizes = psd_take(&arena, double, sums.cols), *values = psd_take(&arena, double, g.cols);
    psdlab_status status = psd_arena_status(&arena);
    if (status)
        return status;
    for (size_t i = 0; i < set.count; i++) {
        uint32_t c = psd_class_of(set, i);
        sizes[c]++;
        for (size_t j = 0; j < g.rows; j++)
            psd_column(sums, c)[j] += psd_float_column(points, i)[j];
    }
    for (size_t c = 0; c < sums.cols; c++)
        psd_scale(psd_column(sums, c), 1 / sqrt(fmax(sizes[c], 1)), g.rows);
    psd_multiply_nt(between, PSD_SET, 1, sums, sums);
    status = psd_top_eigen(g, values, between);
    for (size_t k = 0; k < g.cols; k++)
        psd_scale(psd_column(g, k), values[k] > 1e-8 * values[0] ? M_SQRT1_2 : 0, g.rows);
    return status;
}

static size_t first_rank(const psd_table *table, const psd_candidate *candidate) {
    if (candidate->is_lda)
        return psd_min(table->class_count - 1, 128);
    return psd_min(psd_max(40, table->class_count), 128);
}

psdlab_status psd_fit_candidate(psd_learned *learned, psd_arena *arena, psd_subset set,
                                const psd_candidate *candidate, size_t rank, bool quick,
                                psdlab_random random) {
    PSD_ARENA(scratch);
    size_t dim = set.table->dim, wanted = rank ? rank : first_rank(set.table, candidate);
    size_t width = psd_max(
        2 * wanted, quick ? PSD_QUICK_WIDTH : (size_t)clamp(3 * sqrt((double)set.count), 160, 512));
    double shrinkage = shrinkage_for(set, candidate),
           emphasis = (1 - regularisation_scale(set.table)) / 2;
    float *weights = psd_take(&scratch, float, dim);
    psd_whitening whitening = {0};
    psdlab_status status = psd_arena_status(&scratch);
    if (status ||
        (status = psd_weight_columns(weights, set, candidate->weighting, quick, &random)) ||
        (status =
             psd_find_whitening(&whitening, &scratch, set, weights, shrinkage, width, &random)))
        return status;

    width = whitening.map.rows;
    psd_matrix g = psd_take_matrix(&scratch, width, psd_min(wanted, width));
    psd_floats points = psd_take_floats(&scratch, width, set.count);
    psd_floats factor = psd_take_floats(&scratch, width, g.cols);
    double *mean = psd_take(&scratch, double, width);
    if ((status = psd_arena_status(&scratch)) || (status = psd_project(points, whitening.map, set)))
        return status;
    psd_float_centre(points, mean);
    for (size_t k = 0; k < g.cols; k++)
        psd_column(g, k)[k] = pow(whitening.variances[k], emphasis);
    psd_nca_options options = sgd_options_for(set, candidate, quick);
    if ((status = candidate->is_lda ? find_discriminants(g, points, set)
                                    : psd_minimise_nca(g, points, set, options, &random)))
        return status;

    *learned = (psd_learned){psd_take_floats(arena, factor.cols, dim), options.steps};
    psd_narrow(factor.at, g.at, width * factor.cols);
    if (learned->map.at)
        psd_float_product(learned->map, PSD_SET, 1, factor, whitening.map, PSD_TN);
    return psd_arena_status(arena);
}

psdlab_status psd_project_doubles(psd_matrix points, psd_floats map, psd_subset set) {
    PSD_ARENA(arena);
    psd_floats narrow = psd_take_floats(&arena, map.rows, set.count);
    psdlab_status status = psd_arena_status(&arena);
    if (!status && !(status = psd_project(narrow, map, set)))
        psd_widen(points.at, narrow.at, map.rows * set.count);
    return status;
}
