#include "auto/retrieval.h"

#include "eval/neighbour_list.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum { BLOCK = 256, TAIL = 10 };

/* The distance to the query's partner, or to the nearest of its class. Rows of its own group count
 * only if its class has no other. */
static float nearest_similar(const float *distances, psdlab_pair query, psd_subset gallery) {
    if (query.second != query.first)
        return distances[query.second];
    const uint32_t *groups = gallery.table->groups, *classes = gallery.table->classes;
    uint32_t self = gallery.rows[query.first];
    float nearest[2] = {INFINITY, INFINITY}; /* in another group, and in its own */
    for (size_t j = 0; j < gallery.count; j++) {
        uint32_t row = gallery.rows[j];
        if (classes[row] == classes[self] && row != self) {
            float *least = nearest + (groups && groups[row] == groups[self]);
            *least = fminf(*least, distances[j]);
        }
    }
    return nearest[isinf(nearest[0]) != 0];
}

static bool is_unrelated(size_t j, psdlab_pair query, const psd_holdout *holdout) {
    const psd_table *table = holdout->gallery.table;
    uint32_t row = holdout->gallery.rows[j], self = holdout->gallery.rows[query.first];
    return j != query.first && j != query.second &&
           !(holdout->training.links.has_classes && table->classes[row] == table->classes[self]) &&
           !(table->groups && table->groups[row] == table->groups[self]);
}

/* The mean gap below the last of the nearest unrelated rows. Their density grows by about e over
 * this distance. */
static float tail_width(const float *distances, psdlab_pair query, const psd_holdout *holdout) {
    psdlab_neighbour near[TAIL];
    psd_clear_neighbours(near, TAIL);
    for (size_t j = 0; j < holdout->gallery.count; j++)
        if (distances[j] < near[TAIL - 1].distance && is_unrelated(j, query, holdout))
            psd_offer_neighbour(near, TAIL, (psdlab_neighbour){distances[j], 0});
    size_t count = TAIL;
    while (count && isinf(near[count - 1].distance))
        count--;
    double width = 0;
    for (size_t k = 0; k + 1 < count; k++)
        width += (near[count - 1].distance - near[k].distance) / (double)(count - 1);
    return (float)width;
}

/* `distances` may all be off by one constant. A tie counts half. */
static void score_query(psd_retrieval *score, const float *distances, psdlab_pair query,
                        const psd_holdout *holdout) {
    const float reach = 8; /* in widths; beyond it the logistic function is 0 or 1 */
    float bound = nearest_similar(distances, query, holdout->gallery);
    float width = fmaxf(tail_width(distances, query, holdout) / 2, 1e-30F);
    double rank = 0;
    bool is_hit = true;
    for (size_t j = 0; j < holdout->gallery.count; j++) {
        float gap = distances[j] - bound;
        if (gap > reach * width || !is_unrelated(j, query, holdout))
            continue;
        rank += gap < -reach * width ? 1 : 1 / (1 + expf(gap / width));
        is_hit &= gap > 0;
    }
    score->loss += log1p(PSD_HOLDOUT_FOLDS * rank);
    score->hits += is_hit;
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
            for (size_t i = 0; i < queries.cols; i++)
                score_query(scores + k, psd_float_column(distances, i), asked[i], holdout);
        }
        status = psd_check_interrupt();
    }
    return status;
}
