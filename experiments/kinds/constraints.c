#include "kinds/constraints.h"

const Param pair_params[] = {
    {"pairs", PARAM_INTEGER, "auto",
     .help = "random pairs; paper is 40 c (c - 1) for c classes, and auto also at least 10 a row",
     .min = 0, .max = 1e9, .words = "auto|paper"},
    {0},
};

size_t constraints_wanted(const Trial *trial, size_t rows, size_t classes) {
    enum { PER_ROW = 10, FEWEST = 2000, MOST = 200000 };
    size_t papers = 40 * classes * (classes - 1);
    bool has_own = !trial->script && settings_find(trial->settings, "pairs");
    const Settings *settings = has_own ? trial->settings : trial->problem;
    if (settings_is(settings, "pairs", "paper"))
        return papers;
    return settings_size_or(settings, "pairs", CLAMP(MAX(papers, PER_ROW * rows), FEWEST, MOST));
}

void constraints_clear(Constraints *constraints) {
    g_free(constraints->pairs);
    g_free(constraints->bounds);
    g_free(constraints->relations);
}

static bool are_identical(const psdlab_observations *points, psdlab_pair pair) {
    const double *first = points->inputs + pair.first * points->dim;
    const double *second = points->inputs + pair.second * points->dim;
    for (size_t j = 0; j < points->dim; j++)
        if (first[j] != second[j])
            return false;
    return true;
}

static Constraints with_room(size_t count) {
    return (Constraints){.pairs = g_new(psdlab_pair, count),
                         .bounds = g_new(double, count),
                         .relations = g_new(int8_t, count)};
}

static void add_pair(Constraints *constraints, const psdlab_observations *points, psdlab_pair pair,
                     bool alike) {
    if (points->inputs && are_identical(points, pair)) {
        constraints->identical++;
        return;
    }
    constraints->relations[constraints->count] = alike ? PSDLAB_AT_MOST : PSDLAB_AT_LEAST;
    constraints->pairs[constraints->count++] = pair;
}

Constraints constraints_draw(psdlab_random random, size_t count, const psdlab_observations *points,
                             const uint32_t *classes) {
    Constraints drawn = with_room(count);
    uint32_t size = (uint32_t)points->point_count;
    for (size_t p = 0; p < count && size > 1; p++) {
        psdlab_pair pair = {.first = psdlab_random_below(&random, size)};
        pair.second = psdlab_random_below(&random, size - 1);
        pair.second += pair.second >= pair.first;
        add_pair(&drawn, points, pair, classes[pair.first] == classes[pair.second]);
    }
    return drawn;
}

Constraints constraints_given(const psdlab_observations *given, const psdlab_observations *points) {
    Constraints kept = with_room(given->count);
    for (size_t p = 0; p < given->count; p++)
        add_pair(&kept, points, given->pairs[p], given->relations[p] == PSDLAB_AT_MOST);
    return kept;
}

#define SWAP(array, i, j)                                                                          \
    do {                                                                                           \
        __typeof__(*(array)) former = (array)[i];                                                  \
        (array)[i] = (array)[j];                                                                   \
        (array)[j] = former;                                                                       \
    } while (0)

Constraints constraints_hold_out(Constraints *constraints, size_t index, size_t parts) {
    if (parts == 0 || constraints->count == 0)
        return (Constraints){0};
    size_t size = constraints->count / parts, kept = constraints->count - size;
    for (size_t p = size; p-- > 0;) {
        SWAP(constraints->pairs, index * size + p, kept + p);
        SWAP(constraints->bounds, index * size + p, kept + p);
        SWAP(constraints->relations, index * size + p, kept + p);
    }
    constraints->count = kept;
    return (Constraints){size, constraints->pairs + kept, constraints->bounds + kept,
                         constraints->relations + kept, 0};
}

psdlab_observations constraints_on(const Constraints *constraints, psdlab_observations points) {
    points.count = constraints->count;
    points.pairs = constraints->pairs;
    points.targets = constraints->bounds;
    points.relations = constraints->relations;
    return points;
}
