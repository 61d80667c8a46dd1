/* One fit: weigh the columns, whiten, descend, and drop the directions that came to nothing. */
#include "auto/descent.h"
#include "auto/learner.h"
#include "base/eigen.h"

#include <math.h>

static double clamp(double value, double least, double most) {
    return fmin(fmax(value, least), most);
}

/* Few columns leave little to overfit, so they get less shrinkage and noise. */
static double caution(const psd_table *table) {
    return fmin((double)table->dim / 32, 1);
}

/* More rows bear more detail: closer neighbours, more steps, and less noise and decay. */
static psd_descent plan_for(psd_subset set, const psd_recipe *recipe, bool rehearsal) {
    double n = (double)set.count;
    size_t steps = rehearsal ? 40 : (size_t)clamp(3 * sqrt(n), 60, 2000);
    return (psd_descent){
        .steps = set.count < 4 || recipe->stops_at_lda ? 0 : steps,
        .batch_size = rehearsal ? 192 : (size_t)clamp(7 * sqrt(n), 256, 4096) / 8 * 8,
        .step = rehearsal ? 0.1 : 0.06,
        .jitter = recipe->jitter * pow(caution(set.table), 0.3) * fmin(1, pow(1000 / n, 0.25)),
        .decay = 5 / n,
    };
}

/* Turns G to the principal axes of the embedded points, and gives their variances. The points'
 * own covariance is diagonal. */
static psdlab_status turn_to_axes(psd_matrix g, double *variances, const psd_frame *frame) {
    PSD_ARENA(arena);
    psd_matrix scaled = psd_take_matrix(&arena, g.rows, g.cols);
    psd_matrix covariance = psd_take_matrix(&arena, g.cols, g.cols);
    psd_matrix axes = psd_take_matrix(&arena, g.cols, g.cols);
    psdlab_status status = psd_arena_status(&arena);
    if (status)
        return status;
    for (size_t k = 0; k < g.cols; k++)
        for (size_t j = 0; j < g.rows; j++)
            psd_column(scaled, k)[j] = frame->variances[j] * psd_column(g, k)[j];
    psd_multiply_tn(covariance, g, scaled);
    if ((status = psd_top_eigen(axes, variances, covariance)))
        return status;
    psd_copy(scaled, g);
    psd_multiply_nn(g, PSD_SET, 1, scaled, axes);
    psd_fix_signs(g);
    return PSDLAB_OK;
}

/* A squared distance of 1 changes a neighbour's chance by a factor e, so axes whose variances sum
 * to far less change no neighbours. */
static size_t needed_rank(const double *variances, size_t count) {
    double total = 0, dropped = 0;
    for (size_t k = 0; k < count; k++)
        total += variances[k];
    while (count > 1 && (dropped += variances[count - 1]) <= fmin(0.02, 0.02 * total))
        count--;
    return count;
}

static size_t first_rank(const psd_table *table, const psd_recipe *recipe) {
    if (recipe->stops_at_lda)
        return psd_min(psd_max(table->class_count, 2) - 1, 128);
    return psd_min(psd_max(40, table->class_count), 128);
}

psdlab_status psd_follow_recipe(psd_learned *learned, psd_arena *arena, psd_subset set,
                                const psd_recipe *recipe, size_t rank, bool rehearsal,
                                psdlab_random random) {
    PSD_ARENA(scratch);
    size_t dim = set.table->dim, wanted = rank ? rank : first_rank(set.table, recipe);
    size_t width =
        psd_max(2 * wanted, rehearsal ? 96 : (size_t)clamp(3 * sqrt((double)set.count), 160, 512));
    double shrinkage = recipe->shrinkage * caution(set.table);
    double emphasis = recipe->stops_at_lda ? 0 : (1 - caution(set.table)) / 2;
    float *weights = psd_take(&scratch, float, dim);
    psd_frame frame = {0};
    psdlab_status status = psd_arena_status(&scratch);
    if (status || (status = psd_weigh_columns(weights, set, recipe->weighting, &random)) ||
        (status = psd_find_frame(&frame, &scratch, set, weights, shrinkage, width, &random)))
        return status;

    width = frame.map.rows;
    psd_matrix g = psd_take_matrix(&scratch, width, psd_min(wanted, width));
    psd_floats points = psd_take_floats(&scratch, width, set.count);
    psd_floats factor = psd_take_floats(&scratch, width, g.cols);
    double *variances = psd_take(&scratch, double, width);
    if ((status = psd_arena_status(&scratch)) || (status = psd_project(points, frame.map, set)))
        return status;
    psd_float_centre(points, variances);
    for (size_t k = 0; k < g.cols; k++)
        psd_column(g, k)[k] = pow(frame.variances[k], emphasis);
    psd_descent plan = plan_for(set, recipe, rehearsal);
    if ((status = psd_descend(g, points, set, plan, &random)) ||
        (status = turn_to_axes(g, variances, &frame)))
        return status;

    factor.cols = rank ? g.cols : needed_rank(variances, g.cols);
    *learned = (psd_learned){psd_take_floats(arena, factor.cols, dim), plan.steps};
    psd_narrow(factor.at, g.at, width * factor.cols);
    if (learned->map.at)
        psd_float_product(learned->map, PSD_SET, 1, factor, frame.map, PSD_TN);
    return psd_arena_status(arena);
}
