#include "support/labelled.h"

#include "support/problems.h"

double *identity_of(psd_arena *arena, size_t side) {
    double *identity = psd_take_items(arena, side, side, sizeof(double));
    for (size_t i = 0; i < side; i++)
        identity[i * side + i] = 1;
    return identity;
}

double naive_distance(const psdlab_observations *data, const double *w, size_t i) {
    PSD_ARENA(arena);
    return *naive_product(&arena, w, naive_x(&arena, data, i), 1, data->dim * data->dim, 1);
}

labelled_problem random_labelled(psd_arena *arena, uint64_t seed, size_t dim, size_t point_count,
                                 size_t pair_count) {
    psdlab_random random = psdlab_random_stream(seed, "labelled", 0);
    labelled_problem made = {.points = gaussians(arena, &random, dim * point_count),
                             .bounds = psd_take(arena, double, pair_count),
                             .pairs = psd_take(arena, psdlab_pair, pair_count),
                             .relations = psd_take(arena, int8_t, pair_count),
                             .classes = psd_take(arena, uint32_t, point_count)};
    made.data = (psdlab_observations){PSDLAB_POINT_PAIRS, dim,        pair_count,  made.points,
                                      point_count,        made.pairs, made.bounds, made.relations};
    for (size_t i = 0; i < point_count; i++) {
        made.classes[i] = i % 3;
        made.points[i * dim] += 2.0 * made.classes[i];
    }
    const double *identity = identity_of(arena, dim);
    for (size_t p = 0; p < pair_count && point_count > 1; p++) {
        uint32_t first = psdlab_random_below(&random, point_count);
        uint32_t second = (first + 1 + psdlab_random_below(&random, point_count - 1)) % point_count;
        bool alike = made.classes[first] == made.classes[second];
        made.pairs[p] = (psdlab_pair){first, second};
        made.relations[p] = alike ? PSDLAB_AT_MOST : PSDLAB_AT_LEAST;
        made.bounds[p] = (alike ? 0.5 : 1.5) * naive_distance(&made.data, identity, p);
    }
    return made;
}
