/* Nearest neighbours and clustering, by which a metric is evaluated.
 *
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef PSDLAB_EVAL_H
#define PSDLAB_EVAL_H

#include "base.h"

PSDLAB_BEGIN_DECLS

/* ---- Nearest neighbours ---- */

/** A point that is near a query. */
typedef struct {
    double distance; /**< Its squared Euclidean distance from the query. */
    uint32_t index;  /**< Its index among the points. */
} psdlab_neighbour;

/**
 * Finds the exact k nearest points of each query. At equal distance the earlier point wins.
 *
 * @param points          The points, count × dim.
 * @param count           The number of points.
 * @param queries         The queries, query_count × dim. If it is NULL, each point is a query and
 *                        is not its own neighbour.
 * @param query_count     The number of queries. It is ignored if `queries` is NULL.
 * @param dim             The number of coordinates of a point.
 * @param k               The number of neighbours, from 1 to the number of candidate points.
 * @param[out] neighbours Receives k neighbours for each query, nearest first.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_nearest(const double *points, size_t count, const double *queries,
                             size_t query_count, size_t dim, size_t k,
                             psdlab_neighbour *neighbours);

/**
 * Gives each query the majority class of its k nearest points. Of tied classes, the one with the
 * nearest member wins, so renaming classes changes nothing.
 *
 * @param points         The points, count × dim.
 * @param classes        The class of each point.
 * @param count          The number of points.
 * @param queries        The queries, query_count × dim. If it is NULL, each point is classified by
 *                       the others (leave-one-out).
 * @param query_count    The number of queries. It is ignored if `queries` is NULL.
 * @param dim            The number of coordinates of a point.
 * @param k              The number of neighbours, from 1 to the number of candidate points.
 * @param[out] predicted Receives a class for each query.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_knn_classify(const double *points, const uint32_t *classes, size_t count,
                                  const double *queries, size_t query_count, size_t dim, size_t k,
                                  uint32_t *predicted);

/* ---- Clustering ---- */

/**
 * Runs K-means several times from k-means++ centres, and keeps the best run.
 *
 * @param points           The points, count × dim.
 * @param count            The number of points.
 * @param dim              The number of coordinates of a point.
 * @param clusters         The number of clusters. With fewer distinct points, some stay empty.
 * @param starts           The number of runs.
 * @param random           The stream that picks the first centres.
 * @param[out] assignments Receives the cluster of each point, from 0.
 * @param[out] inertia     Receives the sum of squared distances from the points to their clusters'
 *                         means. It may be NULL.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_kmeans(const double *points, size_t count, size_t dim, size_t clusters,
                            size_t starts, psdlab_random random, uint32_t *assignments,
                            double *inertia);

/**
 * Computes the normalised mutual information 2 I / (H₁ + H₂) of two labellings.
 *
 * @param first    A label for each item. Any numbers will do.
 * @param second   Another label for each item.
 * @param count    The number of items.
 * @param[out] nmi Receives a number in [0, 1], which is 1 if both labellings are constant.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_nmi(const uint32_t *first, const uint32_t *second, size_t count, double *nmi);

/**
 * Scores how well each point retrieves the others of its class. Of over 1,000 points, 1,000 evenly
 * spaced ones are the queries. A query with no other point of its class is passed over.
 *
 * @param points        The points, count × dim.
 * @param classes       The class of each point.
 * @param groups        The group of each point, whose other points it must not retrieve; or NULL.
 * @param count         The number of points.
 * @param dim           The number of coordinates of a point.
 * @param k             How many nearest points recall@k looks at.
 * @param[out] recall   Receives the share of queries with their class among those; NaN if there is
 *                      no query.
 * @param[out] map_at_r Receives the mean average precision at R, the number of points that a query
 *                      should retrieve.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_retrieval(const double *points, const uint32_t *classes,
                               const uint32_t *groups, size_t count, size_t dim, size_t k,
                               double *recall, double *map_at_r);

PSDLAB_END_DECLS

#endif
