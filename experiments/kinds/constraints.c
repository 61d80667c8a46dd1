#include "kinds/constraints.h"

void constraints_clear(Constraints *constraints) {
    g_free(constraints->pairs);
    g_free(constraints->bounds);
    g_free(constraints->relations);
}

size_t default_pair_count(size_t classes) {
    return MIN(40 * classes * (classes - 1), 1000000);
}

static bool are_identical(const psdlab_observations *points, psdlab_pair pair) {
    const double *first = points->inputs + pair.first * points->dim;
    const double *second = points->inputs + pair.second * points->dim;
    for (size_t j = 0; j < points->dim; j++)
        if (first[j] != second[j])
            return false;
    return true;
}

Constraints constraints_draw(psdlab_random random, size_t count, const psdlab_observations *points,
                             const uint32_t *classes) {
    Constraints drawn = {.pairs = g_new(psdlab_pair, count),
                         .bounds = g_new(double, count),
                         .relations = g_new(int8_t, count)};
    uint32_t size = (uint32_t)points->point_count;
    for (size_t p = 0; p < count && size > 1; p++) {
        psdlab_pair pair = {.first = psdlab_random_below(&random, size)};
        pair.second = psdlab_random_below(&random, size - 1);
        pair.second += pair.second >= pair.first;
        if (points->inputs && are_identical(points, pair)) {
            drawn.identical++;
            continue;
        }
        bool alike = classes[pair.first] == classes[pair.second];
        drawn.relations[drawn.count] = alike ? PSDLAB_AT_MOST : PSDLAB_AT_LEAST;
        drawn.pairs[drawn.count++] = pair;
    }
    return drawn;
}

psdlab_observations constraints_on(const Constraints *constraints, psdlab_observations points) {
    points.count = constraints->count;
    points.pairs = constraints->pairs;
    points.targets = constraints->bounds;
    points.relations = constraints->relations;
    return points;
}
