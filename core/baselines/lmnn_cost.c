#include "baselines/lmnn_cost.h"

#include "psd/form.h"

#include <math.h>

/* The active set also takes points this much beyond a margin, so that it lasts for some steps. */
#define ALLOWANCE 1.2

static psdlab_status find_class_targets(const psd_lmnn_cost *cost, const uint32_t *members,
                                        size_t size) {
    size_t k = psd_min(cost->k, size - 1), rank = cost->points.rows;
    if (k == 0)
        return PSDLAB_OK;
    PSD_ARENA(arena);
    psd_matrix points = psd_take_matrix(&arena, rank, size);
    psdlab_neighbour *nearest = psd_take_items(&arena, k, size, sizeof *nearest);
    psdlab_status status = psd_arena_status(&arena);
    if (status)
        return status;
    psd_gather_columns(points.at, cost->points, members, size);
    if ((status = psdlab_nearest(points.at, size, NULL, 0, rank, k, nearest)))
        return status;
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < k; j++)
            cost->targets[members[i] * cost->k + j].second = members[nearest[i * k + j].index];
    return PSDLAB_OK;
}

static psdlab_status find_targets(const psd_lmnn_cost *cost, const uint32_t *classes) {
    PSD_ARENA(arena);
    size_t count = cost->points.cols;
    uint32_t *members = psd_take(&arena, uint32_t, count);
    bool *done = psd_take(&arena, bool, count);
    psdlab_status status = psd_arena_status(&arena);
    for (size_t t = 0; t < count * cost->k; t++)
        cost->targets[t] = (psdlab_pair){(uint32_t)(t / cost->k), (uint32_t)(t / cost->k)};
    for (size_t first = 0; first < count && !status; first++) {
        if (done[first])
            continue;
        size_t size = 0;
        for (size_t i = first; i < count; i++) {
            if (classes[i] == classes[first]) {
                members[size++] = (uint32_t)i;
                done[i] = true;
            }
        }
        status = find_class_targets(cost, members, size);
    }
    return status;
}

psdlab_status psd_take_lmnn_cost(psd_lmnn_cost *cost, psd_arena *arena, psd_matrix points,
                                 const uint32_t *classes, size_t k, double mu, size_t capacity) {
    size_t rank = points.rows, count = points.cols;
    *cost = (psd_lmnn_cost){
        .points = points,
        .k = k,
        .mu = mu,
        .targets = psd_take_items(arena, k, count, sizeof(psdlab_pair)),
        .active = psd_take_impostors(arena, classes, rank, count, capacity),
        .exact = true,
        .mapped = psd_take_padded(arena, rank, count),
        .forces = psd_take_padded(arena, rank, count),
        .margins = psd_take_items(arena, k, count, sizeof(double)),
        .violations = psd_take_items(arena, k, count, sizeof(uint32_t)),
        .pulls = psd_take_items(arena, k, count, sizeof(double)),
        .radii = psd_take(arena, double, count),
    };
    psdlab_status status = psd_arena_status(arena);
    return status ? status : find_targets(cost, classes);
}

/* The first sum. A missing target gets a margin of 0, which no point is inside. */
static void measure_targets(psd_lmnn_cost *cost) {
    size_t k = cost->k;
    double sum = 0;
    psd_kernels->pair_distances(cost->margins, &cost->mapped, cost->targets, k * cost->mapped.cols);
    for (size_t i = 0; i < cost->mapped.cols; i++) {
        double widest = 0;
        for (size_t t = i * k; t < (i + 1) * k; t++) {
            sum += cost->margins[t];
            cost->margins[t] += cost->targets[t].second != i;
            cost->violations[t] = 0;
            widest = cost->margins[t] > widest ? cost->margins[t] : widest;
        }
        cost->radii[i] = widest;
    }
    cost->total = (1 - cost->mu) * sum;
}

/* How many of point i's margins a point at this distance is inside. Where classes overlap that is a
 * toss-up, so it is counted without a branch. */
static inline uint32_t count_violations(const psd_lmnn_cost *cost, size_t i, double distance) {
    uint32_t count = 0;
    for (size_t t = i * cost->k; t < (i + 1) * cost->k; t++) {
        uint32_t inside = cost->margins[t] > distance;
        cost->violations[t] += inside;
        count += inside;
    }
    return count;
}

/* The second sum over some pairs, in which each point may be the other's impostor. It adds the
 * −D(i, l) of each positive term, and leaves the margins to be added by their violations. */
static void push_apart(void *context, const psdlab_pair *pairs, size_t count) {
    enum { BLOCK = 256 };
    psd_lmnn_cost *cost = context;
    for (size_t first = 0; first < count; first += BLOCK) {
        double distances[BLOCK], weights[BLOCK];
        psdlab_pair close[BLOCK] = {0};
        size_t size = psd_min(BLOCK, count - first), close_count = 0;
        psd_kernels->pair_distances(distances, &cost->mapped, pairs + first, size);
        for (size_t p = 0; p < size; p++) {
            psdlab_pair pair = close[close_count] = pairs[first + p];
            double distance = distances[close_count] = distances[p];
            close_count += (size_t)((distance < cost->radii[pair.first]) |
                                    (distance < cost->radii[pair.second]));
        }
        for (size_t p = 0; p < close_count; p++)
            weights[p] = -cost->mu * (count_violations(cost, close[p].first, distances[p]) +
                                      count_violations(cost, close[p].second, distances[p]));
        psd_kernels->pair_forces(&cost->forces, &cost->mapped, close, weights, close_count);
        cost->total += psd_dot(weights, distances, close_count);
    }
}

double psd_lmnn_evaluate(void *context, psd_matrix product, psd_matrix map) {
    psd_lmnn_cost *cost = context;
    size_t count = cost->points.cols;
    psd_multiply_tn(cost->mapped, map, cost->points);
    psd_zero(cost->forces.at, cost->forces.stride * count);
    measure_targets(cost);
    if (!isfinite(cost->total))
        return NAN;
    if (cost->exact) {
        psd_scale(cost->radii, ALLOWANCE, count);
        if (!psd_find_impostors(&cost->active, cost->mapped, cost->radii,
                                (psd_pair_sink){push_apart, cost}))
            return NAN;
    } else {
        push_apart(cost, cost->active.pairs, cost->active.count);
    }
    for (size_t t = 0; t < cost->k * count; t++) {
        cost->total += cost->mu * cost->violations[t] * cost->margins[t];
        cost->pulls[t] = 1 - cost->mu + cost->mu * cost->violations[t];
    }
    psd_kernels->pair_forces(&cost->forces, &cost->mapped, cost->targets, cost->pulls,
                             cost->k * count);
    psd_multiply_nt(product, PSD_SET, 1, cost->points, cost->forces);
    return cost->total;
}
