#include "base/arena.h"
#include "base/dense.h"
#include "eval/neighbour_list.h"

#include <stdlib.h>

static int compare_neighbours(const void *first, const void *second) {
    psdlab_neighbour a = *(const psdlab_neighbour *)first, b = *(const psdlab_neighbour *)second;
    return psd_is_nearer(b, a) - psd_is_nearer(a, b);
}

/* Musgrave, Belongie and Lim (2020): MAP@R is the mean, over the R nearest points, of the precision
 * up to each that is of the query's class, and of 0 for each that is not. */
psdlab_status psdlab_retrieval(const double *points, const uint32_t *classes,
                               const uint32_t *groups, size_t count, size_t dim, size_t k,
                               double *recall, double *map_at_r) {
    enum { MOST_QUERIES = 1000 };
    if (!count || !dim || !k || count > UINT32_MAX || !psd_all_finite(points, count * dim))
        return psd_invalid("count, dim and k must be positive, and the points finite");
    PSD_ARENA(arena);
    psdlab_neighbour *others = psd_take(&arena, psdlab_neighbour, count);
    if (!others)
        return psd_arena_status(&arena);
    size_t queries = psd_min(count, MOST_QUERIES);
    double answered = 0, recalled = 0, precision = 0;
    for (size_t step = 0; step < queries; step++) {
        size_t query = step * count / queries, found = 0, relevant = 0, hits = 0;
        for (uint32_t i = 0; i < count; i++) {
            if (groups ? groups[i] == groups[query] : i == query)
                continue;
            others[found++] = (psdlab_neighbour){
                psd_kernels->squared_distance(points + query * dim, points + i * dim, dim), i};
            relevant += classes[i] == classes[query];
        }
        if (!relevant)
            continue;
        qsort(others, found, sizeof *others, compare_neighbours);
        for (size_t place = 0; place < psd_min(found, psd_max(k, relevant)); place++) {
            if (classes[others[place].index] != classes[query])
                continue;
            recalled += hits++ == 0 && place < k;
            precision += place < relevant ? (double)hits / (double)((place + 1) * relevant) : 0;
        }
        answered++;
    }
    *recall = recalled / answered;
    *map_at_r = precision / answered;
    return PSDLAB_OK;
}
