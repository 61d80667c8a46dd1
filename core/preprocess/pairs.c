#include "preprocess/pairs.h"

#include "base/growth.h"

#include <gsl/gsl_sort_double.h>

void constraints_clear(Constraints *constraints) {
    g_free(constraints->pairs);
    g_free(constraints->bounds);
    g_free(constraints->relations);
}

static bool are_identical(const double *points, size_t dim, psdlab_pair pair) {
    const double *first = points + pair.first * dim, *second = points + pair.second * dim;
    for (size_t j = 0; j < dim; j++)
        if (first[j] != second[j])
            return false;
    return true;
}

static bool make_room(Constraints *constraints, size_t count, GError **error) {
    return ALLOCATE(constraints->pairs, count, error) &&
           ALLOCATE(constraints->bounds, count, error) &&
           ALLOCATE(constraints->relations, count, error);
}

static void add_pair(Constraints *constraints, const double *points, size_t dim, psdlab_pair pair,
                     bool alike) {
    if (points && are_identical(points, dim, pair)) {
        constraints->identical++;
        return;
    }
    constraints->relations[constraints->count] = alike ? PSDLAB_AT_MOST : PSDLAB_AT_LEAST;
    constraints->pairs[constraints->count++] = pair;
}

bool constraints_draw(Constraints *drawn, const Rows *rows, const double *points, size_t count,
                      psdlab_random random, GError **error) {
    if (!make_room(drawn, count, error))
        return false;
    uint32_t size = (uint32_t)rows->count;
    const uint32_t *classes = rows->classes;
    for (size_t p = 0; p < count && size > 1; p++) {
        psdlab_pair pair = {.first = psdlab_random_below(&random, size)};
        pair.second = psdlab_random_below(&random, size - 1);
        pair.second += pair.second >= pair.first;
        add_pair(drawn, points, rows->dim, pair,
                 classes && classes[pair.first] == classes[pair.second]);
    }
    return true;
}

bool constraints_given(Constraints *kept, const Rows *rows, const double *points, GError **error) {
    if (!make_room(kept, rows->pair_count, error))
        return false;
    for (size_t p = 0; p < rows->pair_count; p++)
        add_pair(kept, points, rows->dim, rows->pairs[p], rows->relations[p] == PSDLAB_AT_MOST);
    return true;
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

bool pair_disorder(double *chance, const psdlab_observations *pairs, const double *factor,
                   size_t rank, GError **error) {
    g_autofree double *distances = NULL;
    g_autofree size_t *rising = NULL;
    if (!ALLOCATE(distances, pairs->count, error) || !ALLOCATE(rising, pairs->count, error) ||
        !library_ok(psdlab_predict(pairs, rank, factor, distances), error))
        return false;
    gsl_sort_index(rising, distances, 1, pairs->count);
    double similar = 0, dissimilar = 0, disordered = 0;
    for (size_t start = 0, end = 0; start < pairs->count; start = end) {
        double tied[2] = {0}; /* dissimilar, similar; a tie counts half */
        do
            tied[pairs->relations[rising[end]] == PSDLAB_AT_MOST]++;
        while (++end < pairs->count && distances[rising[end]] == distances[rising[start]]);
        disordered += tied[1] * (dissimilar + tied[0] / 2);
        dissimilar += tied[0];
        similar += tied[1];
    }
    *chance = similar * dissimilar > 0 ? disordered / (similar * dissimilar) : 0.5;
    return true;
}
