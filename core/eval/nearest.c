/* Exact nearest neighbours, in memory linear in the points.
 *
 * Many points of few dimensions go in a k-d tree, which is used if a few queries show that it pays.
 * Otherwise a single-precision product bounds every distance from below. Only a point whose bound
 * is within a query's current k-th distance has its distance computed, in double precision and from
 * the original coordinates; rounding in the screen can therefore cost time but never a neighbour.
 *
 * With coordinates centred and scaled, and c covering the screen's rounding:
 *   ‖q − x‖² ≥ (1 − c)‖q‖² + [(1 − c)‖x‖² − 2 q·x],  the bracket being (−2q, 1) · (x, (1 − c)‖x‖²)
 */
#include "eval/neighbour_list.h"

#include "base/dense.h"
#include "base/threads.h"
#include "eval/kd_tree.h"

#include <cblas.h>
#include <float.h>
#include <limits.h>
#include <math.h>

/* Short vectors want a block's products to stay in cache. Long ones want many queries to share each
 * reading of the points. */
enum { FEW_QUERIES = 256, MANY_QUERIES = 1024, LONG_VECTOR = 128, POINT_BLOCK = 512 };

/* One thread's block of queries. */
typedef struct {
    float *screen_queries, *products;
    double query_norms[MANY_QUERIES]; /* (1 − c)‖q‖² */
} workspace;

typedef struct {
    psd_matrix points, queries;
    bool skip_self;
    size_t k, block; /* of queries */
    double *centre;
    double scale, shrink; /* shrink is 1 − c */
    size_t width;         /* dim + 1 */
    float *screen_points;
    workspace *workspaces;
    psd_kd_tree tree, query_tree; /* queries of one leaf find the same points in the cache */
    psdlab_neighbour *neighbours;
    psd_interrupt interrupt;
} search;

static double largest_offset(psd_matrix vectors, const double *centre) {
    double largest = 0;
    for (size_t j = 0; j < vectors.cols; j++) {
        double distance =
            psd_kernels->squared_distance(psd_column(vectors, j), centre, vectors.rows);
        largest = distance > largest ? distance : largest;
    }
    return sqrt(largest);
}

/* Writes factor · (vector − centre) · scale, and returns (1 − c) times its norm² before `factor`.
 */
static double to_screen(float *out, const search *s, const double *vector, double factor) {
    size_t dim = s->points.rows;
    for (size_t i = 0; i < dim; i++)
        out[i] = (float)((vector[i] - s->centre[i]) * (factor * s->scale));
    return s->shrink * psd_kernels->squared_distance(vector, s->centre, dim) * s->scale * s->scale;
}

static psdlab_status prepare(search *s) {
    size_t dim = s->points.rows;
    for (size_t j = 0; j < s->points.cols; j++)
        psd_add_scaled(s->centre, s->centre, 1 / (double)s->points.cols, psd_column(s->points, j),
                       dim);
    double radius =
        fmax(largest_offset(s->points, s->centre), largest_offset(s->queries, s->centre));
    if (!(radius < 1e150))
        return psd_invalid("points or queries are too large to square");
    s->scale = radius > 1e-150 ? 1 / radius : 1;
    s->shrink = 1 - (double)(dim + 8) * FLT_EPSILON;
    return PSDLAB_OK;
}

static void refine(const search *s, const workspace *w, size_t query, size_t first_point,
                   size_t count) {
    psdlab_neighbour *best = s->neighbours + query * s->k;
    const float *products = w->products + query % s->block * count;
    /* Until the query has neighbours, the screen gives a limit. It is at most 4 c too low, and one
     * more c covers this sum. */
    double limit = first_point ? INFINITY
                               : psd_kernels->above_least(products, count, s->k + s->skip_self) +
                                     5 * (1 - s->shrink);
    for (size_t j = 0; j < count && best[s->k - 1].distance > 0; j++) {
        /* The constant covers underflow in the screen. */
        double bound = best[s->k - 1].distance * s->scale * s->scale * (1 + FLT_EPSILON) + 1e-30 -
                       w->query_norms[query % s->block];
        j += psd_kernels->first_at_most(products + j, count - j,
                                        (float)(bound < limit ? bound : limit));
        size_t point = first_point + j;
        if (j == count || (s->skip_self && point == query))
            continue;
        double distance = psd_kernels->squared_distance(
            psd_column(s->queries, query), psd_column(s->points, point), s->points.rows);
        psd_offer_neighbour(best, s->k, (psdlab_neighbour){distance, (uint32_t)point});
    }
}

static void search_block(void *context, size_t thread, size_t block) {
    search *s = context;
    if (psd_should_stop(&s->interrupt))
        return;
    workspace *w = s->workspaces + thread;
    size_t first = block * s->block, queries = psd_min(s->block, s->queries.cols - first);
    for (size_t q = 0; q < queries; q++) {
        float *out = w->screen_queries + q * s->width;
        w->query_norms[q] = to_screen(out, s, psd_column(s->queries, first + q), -2);
        out[s->width - 1] = 1;
    }
    psd_clear_neighbours(s->neighbours + first * s->k, queries * s->k);
    for (size_t point = 0; point < s->points.cols && !psd_should_stop(&s->interrupt);
         point += POINT_BLOCK) {
        size_t count = psd_min(POINT_BLOCK, s->points.cols - point);
        int width = (int)s->width;
        cblas_sgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)count, (int)queries, width, 1,
                    s->screen_points + point * s->width, width, w->screen_queries, width, 0,
                    w->products, (int)count);
        for (size_t query = first; query < first + queries; query++)
            refine(s, w, query, point, count);
    }
}

/* Cuts the queries into even blocks, as many for each thread. Returns their number. */
static size_t plan_blocks(search *s) {
    size_t queries = s->queries.cols, threads = psd_threads_for(psd_parts_of(queries, FEW_QUERIES));
    size_t most = s->points.rows < LONG_VECTOR ? FEW_QUERIES : MANY_QUERIES;
    s->block = psd_parts_of(queries, threads * psd_parts_of(queries, threads * most));
    return psd_parts_of(queries, s->block);
}

static psdlab_status search_all_pairs(search *s) {
    PSD_ARENA(arena);
    size_t count = s->points.cols, blocks = plan_blocks(s), threads = psd_threads_for(blocks);
    s->screen_points = psd_take_items(&arena, s->width, count, sizeof(float));
    s->workspaces = psd_take(&arena, workspace, threads);
    for (workspace *w = s->workspaces; w && w < s->workspaces + threads; w++) {
        w->screen_queries = psd_take_items(&arena, s->width, s->block, sizeof(float));
        w->products = psd_take_items(&arena, psd_min(POINT_BLOCK, count), s->block, sizeof(float));
    }
    psdlab_status status = psd_arena_status(&arena);
    if (status)
        return status;
    for (size_t j = 0; j < count; j++) {
        float *out = s->screen_points + j * s->width;
        out[s->width - 1] = (float)to_screen(out, s, psd_column(s->points, j), 1);
    }
    psd_share_out(search_block, s, blocks);
    return PSDLAB_OK;
}

static size_t search_tree(const search *s, size_t query) {
    return psd_search_kd_tree(s->neighbours + query * s->k, s->k, &s->tree,
                              psd_column(s->queries, query), s->skip_self ? query : SIZE_MAX);
}

static void search_tree_for_block(void *context, size_t thread, size_t block) {
    search *s = context;
    (void)thread;
    if (psd_should_stop(&s->interrupt))
        return;
    for (size_t q = block * FEW_QUERIES; q < psd_min((block + 1) * FEW_QUERIES, s->queries.cols);
         q++)
        search_tree(s, s->query_tree.order[q]);
}

/* False, with the work left to do, if a tree would be slower or could not be built. */
static bool search_by_tree(search *s) {
    /* Building costs about as much as a thousand queries of the plain search, and a point that is
     * met costs as much as some four there. */
    enum { MOST_DIM = 16, LEAST_POINTS = 2048, LEAST_QUERIES = 2048, PROBES = 32, DEARER = 4 };
    size_t count = s->points.cols, queries = s->queries.cols, met = 0;
    PSD_ARENA(arena);
    if (s->points.rows > MOST_DIM || count < LEAST_POINTS || queries < LEAST_QUERIES ||
        psd_take_kd_tree(&s->tree, &arena, s->points) != PSDLAB_OK)
        return false;
    for (size_t probe = 0; probe < PROBES; probe++)
        met += search_tree(s, probe * queries / PROBES);
    if (DEARER * met > PROBES * count ||
        psd_take_kd_tree(&s->query_tree, &arena, s->queries) != PSDLAB_OK)
        return false;
    psd_share_out(search_tree_for_block, s, psd_parts_of(queries, FEW_QUERIES));
    return true;
}

psdlab_status psdlab_nearest(const double *points, size_t count, const double *queries,
                             size_t query_count, size_t dim, size_t k,
                             psdlab_neighbour *neighbours) {
    search s = {.points = psd_view(points, dim, count), .skip_self = !queries, .k = k};
    s.queries = queries ? psd_view(queries, dim, query_count) : s.points;
    s.width = dim + 1;
    s.neighbours = neighbours;
    if (dim == 0 || dim >= INT_MAX || count > INT_MAX)
        return psd_invalid("dim must be positive, and dim and count below 2^31");
    if (k == 0 || k > count || k + s.skip_self > count)
        return psd_invalid("k must be between 1 and the number of candidate points");
    if (!psd_all_finite(points, dim * count) || !psd_all_finite(s.queries.at, dim * s.queries.cols))
        return psd_invalid("points or queries hold NaN or Inf");
    if (s.queries.cols == 0)
        return PSDLAB_OK;

    PSD_ARENA(arena);
    s.centre = psd_take(&arena, double, dim);
    psdlab_status status = psd_arena_status(&arena);
    if (status || (status = prepare(&s)) ||
        (!search_by_tree(&s) && (status = search_all_pairs(&s))))
        return status;
    return psd_interrupt_status(&s.interrupt);
}
