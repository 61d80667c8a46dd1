#include "auto/retrieval.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum { BLOCK = 256 };

/* `distances` may all be off by one constant. A tie counts half. Rows of the query's own group are
 * passed over, unless its class has no other. */
static double rank_of(const float *distances, psdlab_pair query, const psd_holdout *holdout) {
    psd_subset gallery = holdout->gallery;
    const uint32_t *groups = gallery.table->groups, *classes = gallery.table->classes;
    uint32_t self = gallery.rows[query.first];
    float nearest[2] = {INFINITY, INFINITY}; /* in another group, and in its own */
    for (size_t j = 0; query.second == query.first && j < gallery.count; j++) {
        uint32_t row = gallery.rows[j];
        if (classes[row] == classes[self] && row != self) {
            float *least = nearest + (groups && groups[row] == groups[self]);
            *least = fminf(*least, distances[j]);
        }
    }
    float bound =
        query.second == query.first ? nearest[isinf(nearest[0]) != 0] : distances[query.second];
    double rank = 0;
    for (size_t j = 0; j < gallery.count; j++) {
        if (distances[j] > bound || j == query.first || j == query.second)
            continue;
        uint32_t row = gallery.rows[j];
        if (!(holdout->training.links.has_classes && classes[row] == classes[self]) &&
            !(groups && groups[row] == groups[self]))
            rank += distances[j] < bound ? 1 : 0.5;
    }
    return rank;
}

/* Adds ‖z‖² − 2 q·z over the coordinates from `first` up to `end`. */
static void add_distances(psd_floats distances, psd_floats points, psd_floats queries, float *norms,
                          size_t first, size_t end) {
    int length = (int)(end - first), stride = (int)points.rows, count = (int)points.cols;
    for (size_t j = 0; j < points.cols; j++) {
        const float *part = psd_float_column(points, j) + first;
        norms[j] = cblas_sdot(length, part, 1, part, 1);
    }
    cblas_sgemm(CblasColMajor, CblasTrans, CblasNoTrans, count, (int)queries.cols, length, -2,
                points.at + first, stride, queries.at + first, stride, 1, distances.at, count);
    for (size_t i = 0; i < queries.cols; i++)
        cblas_saxpy(count, 1, norms, 1, psd_float_column(distances, i), 1);
}

psdlab_status psd_score_retrieval(psd_retrieval *scores, const size_t *ranks, size_t count,
                                  psd_floats points, const psd_holdout *holdout) {
    PSD_ARENA(arena);
    psd_floats queries = psd_take_floats(&arena, points.rows, BLOCK);
    psd_floats distances = psd_take_floats(&arena, points.cols, BLOCK);
    float *norms = psd_take(&arena, float, points.cols);
    double *mean = psd_take(&arena, double, points.rows);
    psdlab_status status = psd_arena_status(&arena);
    if (status)
        return status;
    psd_float_centre(points, mean);
    for (size_t first = 0; first < holdout->queries.count && !status; first += BLOCK) {
        const psdlab_pair *asked = holdout->queries.at + first;
        queries.cols = psd_min(BLOCK, holdout->queries.count - first);
        for (size_t i = 0; i < queries.cols; i++)
            memcpy(psd_float_column(queries, i), psd_float_column(points, asked[i].first),
                   points.rows * sizeof(float));
        memset(distances.at, 0, points.cols * queries.cols * sizeof(float));
        for (size_t k = 0; k < count; k++) {
            add_distances(distances, points, queries, norms, k ? ranks[k - 1] : 0, ranks[k]);
            for (size_t i = 0; i < queries.cols; i++) {
                double rank = rank_of(psd_float_column(distances, i), asked[i], holdout);
                scores[k].loss += log1p(rank);
                scores[k].hits += rank == 0;
            }
        }
        status = psd_check_interrupt();
    }
    return status;
}
