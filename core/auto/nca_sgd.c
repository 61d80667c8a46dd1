#include "auto/nca_sgd.h"

#include "auto/batches.h"
#include "auto/nca_loss.h"
#include "base/schedule.h"
#include "psd/average.h"

#include <cblas.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

/* A point's noise is a slice of one long random vector, so it costs no more than a copy. */
enum { NOISE_OFFSETS = 4096 };

typedef struct {
    psd_floats points;
    psd_nca_options options;
    psdlab_random *random;
    psd_batches batches;
    psd_nca_loss loss;
    psd_floats batch, g, gradient;
    float *noise;
    const uint32_t *indices; /* of the batch's points */
    uint32_t *offsets;       /* of their noise */
    const uint32_t *groups;  /* of all the points, or NULL */
} optimiser;

/* A class that lies within one group has no other neighbours to offer, so each of its rows becomes
 * a group of its own. */
static const uint32_t *take_groups(psd_arena *arena, psd_subset set) {
    const psd_table *table = set.table;
    uint32_t *groups = psd_take(arena, uint32_t, set.count);
    uint32_t *last = psd_take(arena, uint32_t, table->class_count);
    bool *is_spread = psd_take(arena, bool, table->class_count);
    if (arena->exhausted)
        return NULL;
    for (size_t i = 0; i < set.count; i++)
        last[psd_class_of(set, i)] = groups[i] = table->groups[set.rows[i]];
    for (size_t i = 0; i < set.count; i++)
        is_spread[psd_class_of(set, i)] |= groups[i] != last[psd_class_of(set, i)];
    for (size_t i = 0; i < set.count; i++)
        if (!is_spread[psd_class_of(set, i)])
            groups[i] = (uint32_t)(table->count + i);
    return groups;
}

static void embed_part(void *context, size_t thread, size_t first, size_t count) {
    (void)thread;
    const optimiser *o = context;
    size_t dim = o->batch.rows;
    for (size_t i = first; i < first + count; i++) {
        float *point = psd_float_column(o->batch, i);
        memcpy(point, psd_float_column(o->points, o->indices[i]), dim * sizeof *point);
        cblas_saxpy((int)dim, (float)o->options.noise_sd, o->noise + o->offsets[i], 1, point, 1);
        o->loss.classes[i] = psd_class_of(o->batches.set, o->indices[i]);
        if (o->groups)
            o->loss.groups[i] = o->groups[o->indices[i]];
        for (size_t j = 0; o->options.diagonal && j < dim; j++)
            psd_float_column(o->loss.points, i)[j] = o->g.at[j] * point[j];
    }
    if (!o->options.diagonal)
        psd_float_product(psd_float_columns(o->loss.points, first, count), PSD_SET, 1, o->g,
                          psd_float_columns(o->batch, first, count), PSD_TN);
}

/* Draws a batch and embeds it. */
static void embed_batch(optimiser *o, psd_matrix g) {
    o->indices = psd_next_batch(&o->batches, o->random);
    for (size_t i = 0; i < o->batch.cols; i++)
        o->offsets[i] = psdlab_random_below(o->random, NOISE_OFFSETS);
    psd_narrow(o->g.at, g.at, g.rows * g.cols);
    psd_share_parts(embed_part, o, psd_cut_for_blas(o->batch.cols, g.rows * g.cols));
}

static void find_gradient(double *tangent, optimiser *o, psd_matrix g) {
    embed_batch(o, g);
    psd_evaluate_nca_loss(&o->loss);
    size_t size = g.rows * g.cols;
    if (o->options.diagonal) {
        psd_zero(tangent, size);
        for (size_t i = 0; i < o->batch.cols; i++)
            for (size_t j = 0; j < size; j++)
                tangent[j] +=
                    psd_float_column(o->batch, i)[j] * psd_float_column(o->loss.gradient, i)[j];
    } else {
        psd_float_product(o->gradient, PSD_SET, 1, o->batch, o->loss.gradient, PSD_NT);
        psd_widen(tangent, o->gradient.at, size);
    }
    psd_add_scaled(tangent, tangent, o->options.weight_decay, g.at, size);
}

/* Scales G so that a typical point picks its tenth neighbour 1/e times as often as its first. */
static psdlab_status set_temperature(psd_matrix g, optimiser *o) {
    PSD_ARENA(arena);
    size_t count = o->batch.cols, rank = o->loss.points.rows, k = psd_min(10, count - 1);
    size_t asked = psd_min(count, 64);
    double *embedded = psd_take(&arena, double, rank *count);
    double *gaps = psd_take(&arena, double, asked);
    psdlab_neighbour *near = psd_take_items(&arena, asked, k + 1, sizeof *near);
    psdlab_status status = psd_arena_status(&arena);
    if (status)
        return status;
    embed_batch(o, g);
    psd_widen(embedded, o->loss.points.at, rank * count);
    if ((status = psdlab_nearest(embedded, count, embedded, asked, rank, k + 1, near)))
        return status;
    for (size_t i = 0; i < asked; i++, near += k + 1)
        gaps[i] = near[k].distance - near[1].distance;
    double gap = gsl_stats_median(gaps, 1, asked);
    psd_scale(g.at, gap > 0 ? sqrt(1 / gap) : 1, g.rows * g.cols);
    return PSDLAB_OK;
}

/* Each gradient is divided by the root of a running mean of its squared norm, so the step size
 * needs no units. */
static psdlab_status take_steps(psd_matrix g, optimiser *o, const psd_space *space,
                                psd_average *average, double *tangent) {
    size_t size = space->point_size;
    size_t skipped = psd_iterates_skipped(PSDLAB_AVERAGE_TAIL, o->options.steps);
    double length = o->options.step * sqrt(psd_dot(g.at, g.at, size)), squares = 0, weight = 0;
    for (size_t step = 0; step < o->options.steps; step++) {
        psdlab_status status = psd_check_interrupt();
        if (status)
            return status;
        find_gradient(tangent, o, g);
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

psdlab_status psd_minimise_nca(psd_matrix g, psd_floats points, psd_subset set,
                               psd_nca_options options, psdlab_random *random) {
    if (options.steps == 0)
        return PSDLAB_OK;
    PSD_ARENA(arena);
    size_t count = psd_min(options.batch_size, set.count), draws = NOISE_OFFSETS + g.rows;
    psd_space space;
    psdlab_status status = psd_take_space(
        &space, &arena, &(psdlab_fit_options){.geometry = PSDLAB_FLAT}, g.rows, g.cols);
    optimiser o = {.points = points,
                   .options = options,
                   .random = random,
                   .batches = psd_take_batches(&arena, set, count),
                   .loss = psd_take_nca_loss(&arena, options.diagonal ? g.rows : g.cols, count),
                   .batch = psd_take_floats(&arena, g.rows, count),
                   .g = psd_take_floats(&arena, g.rows, g.cols),
                   .gradient = psd_take_floats(&arena, g.rows, g.cols),
                   .noise = psd_take(&arena, float, draws),
                   .offsets = psd_take(&arena, uint32_t, count)};
    if (set.table->groups) {
        o.groups = take_groups(&arena, set);
        o.loss.groups = psd_take(&arena, uint32_t, count);
    }
    psd_average average = psd_take_average(&arena, &space);
    double *tangent = psd_take(&arena, double, space.tangent_size);
    double *noise = psd_take(&arena, double, draws), mean = 0;
    if (status || (status = psd_arena_status(&arena)))
        return status;
    psdlab_random_gaussians(random, draws, noise);
    psd_centre(psd_view(noise, 1, draws), &mean);
    psd_narrow(o.noise, noise, draws);
    status = set_temperature(g, &o);
    return status ? status : take_steps(g, &o, &space, &average, tangent);
}
