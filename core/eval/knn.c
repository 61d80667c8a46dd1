#include "base/arena.h"
#include "eval/neighbour_list.h"

/* Classes are met nearest member first, and only a larger count displaces an earlier one. */
uint32_t psd_majority(const psdlab_neighbour *neighbours, size_t k, const uint32_t *classes) {
    uint32_t winner = 0;
    size_t most_votes = 0;
    for (size_t i = 0; i + most_votes < k; i++) {
        uint32_t candidate = classes[neighbours[i].index];
        size_t votes = 0;
        for (size_t j = i; j < k; j++)
            votes += classes[neighbours[j].index] == candidate;
        if (votes > most_votes) {
            most_votes = votes;
            winner = candidate;
        }
    }
    return winner;
}

psdlab_status psdlab_knn_classify(const double *points, const uint32_t *classes, size_t count,
                                  const double *queries, size_t query_count, size_t dim, size_t k,
                                  uint32_t *predicted) {
    if (!queries)
        query_count = count;
    PSD_ARENA(arena);
    psdlab_neighbour *neighbours = psd_take_items(&arena, query_count, k, sizeof *neighbours);
    psdlab_status status = psd_arena_status(&arena);
    if (status ||
        (status = psdlab_nearest(points, count, queries, query_count, dim, k, neighbours)))
        return status;
    for (size_t q = 0; q < query_count; q++)
        predicted[q] = psd_majority(neighbours + q * k, k, classes);
    return PSDLAB_OK;
}
