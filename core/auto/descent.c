#include "auto/descent.h"

#include "auto/batches.h"
#include "auto/soft_loss.h"
#include "base/schedule.h"
#include "psd/average.h"

#include <cblas.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

/* A point's noise is a stretch of one long draw, which costs no more than copying it. */
enum { NOISE_OFFSETS = 4096 };

typedef struct {
    psd_floats points;
    psd_descent plan;
    psdlab_random *random;
    psd_batches batches;
    psd_soft_loss loss;
    psd_floats batch, g, gradient;
    float *noise;
    const uint32_t *places; /* of the batch's points */
    uint32_t *offsets;      /* of their noise */
} walker;

static void embed_part(void *context, size_t thread, size_t first, size_t count) {
    (void)thread;
    const walker *w = context;
    size_t dim = w->batch.rows;
    for (size_t i = first; i < first + count; i++) {
        float *point = psd_float_column(w->batch, i);
        memcpy(point, psd_float_column(w->points, w->places[i]), dim * sizeof *point);
        cblas_saxpy((int)dim, (float)w->plan.jitter, w->noise + w->offsets[i], 1, point, 1);
        w->loss.classes[i] = psd_class_of(w->batches.set, w->places[i]);
        for (size_t j = 0; w->plan.diagonal && j < dim; j++)
            psd_float_column(w->loss.points, i)[j] = w->g.at[j] * point[j];
    }
    if (!w->plan.diagonal)
        psd_float_product(psd_float_columns(w->loss.points, first, count), PSD_SET, 1, w->g,
                          psd_float_columns(w->batch, first, count), PSD_TN);
}

/* Draws a batch and embeds it. */
static void embed_batch(walker *w, psd_matrix g) {
    w->places = psd_next_batch(&w->batches, w->random);
    for (size_t i = 0; i < w->batch.cols; i++)
        w->offsets[i] = psdlab_random_below(w->random, NOISE_OFFSETS);
    psd_narrow(w->g.at, g.at, g.rows * g.cols);
    psd_share_parts(embed_part, w, psd_cut_for_blas(w->batch.cols, g.rows * g.cols));
}

static void find_gradient(double *tangent, walker *w, psd_matrix g) {
    embed_batch(w, g);
    psd_evaluate_soft_loss(&w->loss);
    size_t size = g.rows * g.cols;
    if (w->plan.diagonal) {
        psd_zero(tangent, size);
        for (size_t i = 0; i < w->batch.cols; i++)
            for (size_t j = 0; j < size; j++)
                tangent[j] +=
                    psd_float_column(w->batch, i)[j] * psd_float_column(w->loss.gradient, i)[j];
    } else {
        psd_float_product(w->gradient, PSD_SET, 1, w->batch, w->loss.gradient, PSD_NT);
        psd_widen(tangent, w->gradient.at, size);
    }
    psd_add_scaled(tangent, tangent, w->plan.decay, g.at, size);
}

/* Scales G so that a typical point's tenth neighbour has 1/e of the chance of its first. */
static psdlab_status set_temperature(psd_matrix g, walker *w) {
    PSD_ARENA(arena);
    size_t count = w->batch.cols, rank = w->loss.points.rows, k = psd_min(10, count - 1);
    size_t asked = psd_min(count, 64);
    double *embedded = psd_take(&arena, double, rank *count);
    double *gaps = psd_take(&arena, double, asked);
    psdlab_neighbour *near = psd_take_items(&arena, asked, k + 1, sizeof *near);
    psdlab_status status = psd_arena_status(&arena);
    if (status)
        return status;
    embed_batch(w, g);
    psd_widen(embedded, w->loss.points.at, rank * count);
    if ((status = psdlab_nearest(embedded, count, embedded, asked, rank, k + 1, near)))
        return status;
    for (size_t i = 0; i < asked; i++, near += k + 1)
        gaps[i] = near[k].distance - near[1].distance;
    double gap = gsl_stats_median(gaps, 1, asked);
    psd_scale(g.at, gap > 0 ? sqrt(1 / gap) : 1, g.rows * g.cols);
    return PSDLAB_OK;
}

/* A step is the gradient over a running mean of its norm, so it needs no units. */
static psdlab_status walk(psd_matrix g, walker *w, const psd_space *space, psd_average *average,
                          double *tangent) {
    size_t size = space->point_size;
    size_t skipped = psd_iterates_skipped(PSDLAB_AVERAGE_TAIL, w->plan.steps);
    double length = w->plan.step * sqrt(psd_dot(g.at, g.at, size)), squares = 0, weight = 0;
    for (size_t step = 0; step < w->plan.steps; step++) {
        psdlab_status status = psd_check_interrupt();
        if (status)
            return status;
        find_gradient(tangent, w, g);
        squares = 0.9 * squares + psd_dot(tangent, tangent, size);
        weight = 0.9 * weight + 1;
        if (squares > 0)
            psd_flat.retract(g.at, space, g.at, length * sqrt(weight / squares), tangent);
        if (step >= skipped)
            psd_average_add(average, g);
    }
    psd_average_read(g, average);
    return PSDLAB_OK;
}

psdlab_status psd_descend(psd_matrix g, psd_floats points, psd_subset set, psd_descent plan,
                          psdlab_random *random) {
    if (plan.steps == 0)
        return PSDLAB_OK;
    PSD_ARENA(arena);
    size_t count = psd_min(plan.batch_size, set.count), draws = NOISE_OFFSETS + g.rows;
    psd_space space;
    psdlab_status status = psd_take_space(
        &space, &arena, &(psdlab_fit_options){.geometry = PSDLAB_FLAT}, g.rows, g.cols);
    walker w = {.points = points,
                .plan = plan,
                .random = random,
                .batches = psd_take_batches(&arena, set, count),
                .loss = psd_take_soft_loss(&arena, plan.diagonal ? g.rows : g.cols, count),
                .batch = psd_take_floats(&arena, g.rows, count),
                .g = psd_take_floats(&arena, g.rows, g.cols),
                .gradient = psd_take_floats(&arena, g.rows, g.cols),
                .noise = psd_take(&arena, float, draws),
                .offsets = psd_take(&arena, uint32_t, count)};
    psd_average average = psd_take_average(&arena, &space);
    double *tangent = psd_take(&arena, double, space.tangent_size);
    double *noise = psd_take(&arena, double, draws), mean = 0;
    if (status || (status = psd_arena_status(&arena)))
        return status;
    psdlab_random_gaussians(random, draws, noise);
    psd_centre(psd_view(noise, 1, draws), &mean);
    psd_narrow(w.noise, noise, draws);
    status = set_temperature(g, &w);
    return status ? status : walk(g, &w, &space, &average, tangent);
}
