/* Lloyd's algorithm from greedy k-means++ centres (Arthur and Vassilvitskii, 2007).
 *
 *   X  d × n   the points, centred       D(x)  the squared distance to the nearest centre
 *   C  d × k   the centres               inertia = Σ D(x)
 *
 * Each cluster's sum is kept, so that moving the centres costs only the points that changed. */
#include "base/dense.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { MOST_ITERATIONS = 300 };

typedef struct {
    psd_matrix points, centres, sums;
    double *tiles; /* X again, as nearest_centres() reads it */
    size_t tile_count;
    size_t *sizes;
    uint32_t *members, *nearest; /* the cluster whose sum holds a point, and the one it wants */
    double *distances;           /* D */
    double *trial, *best_trial;  /* D with one more centre */
} clustering;

static void measure(double *distances, const clustering *c, psd_matrix centres) {
    psd_kernels->nearest_centres(c->nearest, distances, c->tiles, c->tile_count, &centres);
}

static void place_centre(const clustering *c, size_t cluster, size_t point) {
    psd_copy(psd_columns(c->centres, cluster, 1), psd_columns(c->points, point, 1));
}

/* ---- Seeding ---- */

/* A point, with a probability in proportion to D. */
static size_t draw_far_point(const clustering *c, double inertia, psdlab_random *random) {
    double left = inertia * psdlab_random_uniform(random);
    size_t point = 0;
    while (point + 1 < c->points.cols && (left -= c->distances[point]) >= 0)
        point++;
    return point;
}

/* Sets `trial` to D as it would be with a centre at the point, and returns its sum. */
static double try_centre(const clustering *c, size_t point) {
    measure(c->trial, c, psd_columns(c->points, point, 1));
    double inertia = 0;
    for (size_t i = 0; i < c->points.cols; i++) {
        c->trial[i] = c->trial[i] < c->distances[i] ? c->trial[i] : c->distances[i];
        inertia += c->trial[i];
    }
    return inertia;
}

static void seed_centres(clustering *c, psdlab_random *random) {
    size_t count = c->points.cols, trials = 2 + (size_t)log((double)c->centres.cols);
    for (size_t i = 0; i < count; i++)
        c->distances[i] = INFINITY;
    double inertia = 0;
    for (size_t cluster = 0; cluster < c->centres.cols; cluster++) {
        double lowest = INFINITY;
        for (size_t t = 0; t < (cluster ? trials : 1); t++) {
            size_t point = cluster ? draw_far_point(c, inertia, random)
                                   : psdlab_random_below(random, (uint32_t)count);
            double reached = try_centre(c, point);
            if (reached < lowest) {
                lowest = reached;
                place_centre(c, cluster, point);
                memcpy(c->best_trial, c->trial, count * sizeof(double));
            }
        }
        inertia = lowest;
        memcpy(c->distances, c->best_trial, count * sizeof(double));
    }
}

/* ---- Lloyd's iteration ---- */

static void add_to_sum(const clustering *c, size_t point, double sign) {
    double *sum = psd_column(c->sums, c->members[point]);
    psd_add_scaled(sum, sum, sign, psd_column(c->points, point), c->points.rows);
}

static void join_nearest(const clustering *c, size_t point) {
    c->members[point] = c->nearest[point];
    c->sizes[c->members[point]]++;
    add_to_sum(c, point, 1);
}

static void rebuild_sums(const clustering *c) {
    psd_zero(c->sums.at, c->sums.rows * c->sums.cols);
    memset(c->sizes, 0, c->sums.cols * sizeof *c->sizes);
    for (size_t point = 0; point < c->points.cols; point++)
        join_nearest(c, point);
}

/* Returns whether any point changed its cluster. */
static bool move_points(const clustering *c) {
    bool moved = false;
    for (size_t point = 0; point < c->points.cols; point++) {
        if (c->nearest[point] == c->members[point])
            continue;
        c->sizes[c->members[point]]--;
        add_to_sum(c, point, -1);
        join_nearest(c, point);
        moved = true;
    }
    return moved;
}

/* An empty cluster restarts at the point that is served worst. */
static void restart_cluster(const clustering *c, size_t cluster) {
    size_t worst = 0;
    for (size_t point = 1; point < c->points.cols; point++)
        worst = c->distances[point] > c->distances[worst] ? point : worst;
    place_centre(c, cluster, worst);
    c->distances[worst] = 0;
}

static void move_centres(const clustering *c) {
    for (size_t cluster = 0; cluster < c->centres.cols; cluster++) {
        if (c->sizes[cluster] == 0) {
            restart_cluster(c, cluster);
            continue;
        }
        for (size_t k = 0; k < c->centres.rows; k++)
            psd_column(c->centres, cluster)[k] =
                psd_column(c->sums, cluster)[k] / (double)c->sizes[cluster];
    }
}

/* Returns the inertia of `members`. */
static double settle(const clustering *c) {
    measure(c->distances, c, c->centres);
    rebuild_sums(c);
    for (size_t iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        move_centres(c);
        measure(c->distances, c, c->centres);
        if (!move_points(c))
            break;
    }
    /* The running sums have gathered rounding errors. */
    rebuild_sums(c);
    move_centres(c);
    double inertia = 0;
    for (size_t point = 0; point < c->points.cols; point++)
        inertia += psd_kernels->squared_distance(psd_column(c->points, point),
                                                 psd_column(c->centres, c->members[point]),
                                                 c->points.rows);
    return inertia;
}

static psdlab_status prepare(clustering *c, psd_arena *arena, psd_matrix points, size_t clusters) {
    size_t dim = points.rows, count = points.cols;
    size_t tile_count = (count + PSD_TILE - 1) / PSD_TILE, padded = tile_count * PSD_TILE;
    *c = (clustering){
        .points = psd_take_matrix(arena, dim, count),
        .centres = psd_take_matrix(arena, dim, clusters),
        .sums = psd_take_matrix(arena, dim, clusters),
        .tiles = psd_take_matrix(arena, dim, padded).at,
        .tile_count = tile_count,
        .sizes = psd_take(arena, size_t, clusters),
        .members = psd_take(arena, uint32_t, count),
        .nearest = psd_take(arena, uint32_t, padded),
        .distances = psd_take(arena, double, padded),
        .trial = psd_take(arena, double, padded),
        .best_trial = psd_take(arena, double, count),
    };
    psdlab_status status = psd_arena_status(arena);
    if (status)
        return status;
    psd_copy(c->points, points);
    psd_centre(c->points, c->sums.at);
    if (!(psd_dot(c->points.at, c->points.at, dim * count) < 1e280))
        return psd_invalid("points hold NaN or Inf, or are too large to square");
    for (size_t first = 0; first < count; first += PSD_TILE) {
        psd_matrix tile = {c->tiles + first * dim, psd_min(PSD_TILE, count - first), dim, PSD_TILE};
        psd_transpose(tile, PSD_SET, 1, psd_columns(c->points, first, tile.rows));
    }
    return PSDLAB_OK;
}

psdlab_status psdlab_kmeans(const double *points, size_t count, size_t dim, size_t clusters,
                            size_t starts, psdlab_random random, uint32_t *assignments,
                            double *inertia) {
    if (dim == 0 || count > INT_MAX)
        return psd_invalid("dim must be positive, and count below 2^31");
    if (clusters == 0 || clusters > count)
        return psd_invalid("clusters must be between 1 and count");
    if (starts == 0)
        return psd_invalid("starts must be positive");
    PSD_ARENA(arena);
    clustering c;
    psdlab_status status = prepare(&c, &arena, psd_view(points, dim, count), clusters);
    if (status)
        return status;
    double lowest = INFINITY;
    for (size_t start = 0; start < starts; start++) {
        seed_centres(&c, &random);
        double reached = settle(&c);
        if (reached < lowest) {
            lowest = reached;
            memcpy(assignments, c.members, count * sizeof *assignments);
        }
    }
    if (inertia)
        *inertia = lowest;
    return PSDLAB_OK;
}
