/* A k-d tree. Each node has the tightest box around its points, and halves them across its widest
 * side. Boxes and tiles only screen: a neighbour's distance comes from the same sum as in the plain
 * search. */
#include "eval/kd_tree.h"

#include "eval/neighbour_list.h"

#include <gsl/gsl_statistics_double.h>
#include <string.h>

enum { LEAF = 4 * PSD_TILE, MOST_DEPTH = 32 };

/* Its points are `count` of `order`, from `first` on. */
typedef struct {
    size_t id, first, count;
    double distance; /* from the query to its box */
} node;

/* Every leaf but the last is full. */
static node child(node parent, bool upper) {
    size_t lower = (parent.count + LEAF - 1) / LEAF / 2 * LEAF;
    return upper ? (node){2 * parent.id + 1, parent.first + lower, parent.count - lower, 0}
                 : (node){2 * parent.id, parent.first, lower, 0};
}

/* ---- Building ---- */

/* Returns the widest side. */
static size_t fit_box(const psd_kd_tree *tree, node at) {
    double *low = psd_column(tree->lows, at.id), *high = psd_column(tree->highs, at.id);
    size_t dim = tree->points.rows, widest = 0;
    for (size_t i = 0; i < at.count; i++) {
        const double *point = psd_column(tree->points, tree->order[at.first + i]);
        for (size_t j = 0; j < dim; j++) {
            low[j] = i && low[j] < point[j] ? low[j] : point[j];
            high[j] = i && high[j] > point[j] ? high[j] : point[j];
        }
    }
    for (size_t j = 1; j < dim; j++)
        widest = high[j] - low[j] > high[widest] - low[widest] ? j : widest;
    return widest;
}

/* Both halves keep their points in rising order. */
static void halve(const psd_kd_tree *tree, node at, size_t side, double *keys, uint32_t *upper) {
    uint32_t *order = tree->order + at.first;
    size_t lower_count = child(at, false).count, ties_below = lower_count;
    for (size_t i = 0; i < at.count; i++)
        keys[i] = psd_column(tree->points, order[i])[side];
    double middle = gsl_stats_select(keys, 1, at.count, lower_count);
    for (size_t i = 0; i < at.count; i++)
        ties_below -= keys[i] < middle;
    for (size_t i = 0, below = 0; i < at.count; i++) {
        double key = psd_column(tree->points, order[i])[side];
        bool takes_tie = key == middle && ties_below > 0;
        ties_below -= takes_tie;
        order[below] = upper[i - below] = order[i];
        below += (size_t)(takes_tie | (key < middle));
    }
    memcpy(order + lower_count, upper, (at.count - lower_count) * sizeof *order);
}

psdlab_status psd_take_kd_tree(psd_kd_tree *tree, psd_arena *arena, psd_matrix points) {
    size_t dim = points.rows, count = points.cols, nodes = 4 * (count / LEAF + 1);
    *tree = (psd_kd_tree){.points = points,
                          .order = psd_take(arena, uint32_t, count),
                          .tiles = psd_take_matrix(arena, dim, count + LEAF).at,
                          .lows = psd_take_matrix(arena, dim, nodes),
                          .highs = psd_take_matrix(arena, dim, nodes),
                          .earliest = psd_take(arena, uint32_t, nodes)};
    double *keys = psd_take(arena, double, count);
    uint32_t *upper = psd_take(arena, uint32_t, count);
    psdlab_status status = psd_arena_status(arena);
    if (status)
        return status;
    for (uint32_t i = 0; i < count; i++)
        tree->order[i] = i;
    node waiting[MOST_DEPTH] = {{1, 0, count, 0}};
    for (size_t depth = 1; depth > 0;) {
        node at = waiting[--depth];
        size_t side = fit_box(tree, at);
        tree->earliest[at.id] = tree->order[at.first];
        if (at.count <= LEAF)
            continue;
        if ((status = psd_check_interrupt()))
            return status;
        halve(tree, at, side, keys, upper);
        waiting[depth++] = child(at, true);
        waiting[depth++] = child(at, false);
    }
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < dim; j++)
            tree->tiles[(i - i % PSD_TILE) * dim + j * PSD_TILE + i % PSD_TILE] =
                psd_column(points, tree->order[i])[j];
    return PSDLAB_OK;
}

/* ---- Searching ---- */

typedef struct {
    const psd_kd_tree *tree;
    psd_matrix query;
    size_t k, skipped;
    psdlab_neighbour *best;
} search;

static node measured(const search *s, node at) {
    const double *low = psd_column(s->tree->lows, at.id), *high = psd_column(s->tree->highs, at.id);
    for (size_t j = 0; j < s->query.rows; j++) {
        double x = s->query.at[j], raised = x > low[j] ? x : low[j];
        double gap = (raised < high[j] ? raised : high[j]) - x;
        at.distance += gap * gap;
    }
    return at;
}

/* The k-th distance so far, with room for another order of summing, and for underflow. */
static double reach(const search *s) {
    return s->best[s->k - 1].distance * (1 + 1e-13) + 1e-300;
}

static void search_leaf(const search *s, node leaf) {
    const psd_kd_tree *tree = s->tree;
    double screen[LEAF], limit = reach(s);
    uint32_t unused[LEAF];
    psd_kernels->nearest_centres(unused, screen, tree->tiles + leaf.first * s->query.rows,
                                 LEAF / PSD_TILE, &s->query);
    for (size_t i = 0; i < leaf.count; i++) {
        if (screen[i] > limit || tree->order[leaf.first + i] == s->skipped)
            continue;
        uint32_t point = tree->order[leaf.first + i];
        double distance = psd_kernels->squared_distance(
            s->query.at, psd_column(tree->points, point), s->query.rows);
        psd_offer_neighbour(s->best, s->k, (psdlab_neighbour){distance, point});
        limit = reach(s);
    }
}

size_t psd_search_kd_tree(psdlab_neighbour *best, size_t k, const psd_kd_tree *tree,
                          const double *query, size_t skipped) {
    search s = {tree, psd_view(query, tree->points.rows, 1), k, skipped, best};
    psd_clear_neighbours(best, k);
    node waiting[MOST_DEPTH];
    waiting[0] = (node){1, 0, tree->points.cols, 0};
    size_t met = 0;
    for (size_t depth = 1; depth > 0;) {
        node at = waiting[--depth];
        /* Of many copies of the query, only the earliest count. */
        if (at.distance > reach(&s) ||
            (best[k - 1].distance == 0 && tree->earliest[at.id] > best[k - 1].index))
            continue;
        if (at.count <= LEAF) {
            search_leaf(&s, at);
            met += at.count;
            continue;
        }
        node lower = measured(&s, child(at, false)), upper = measured(&s, child(at, true));
        bool lower_first = lower.distance <= upper.distance;
        waiting[depth++] = lower_first ? upper : lower;
        waiting[depth++] = lower_first ? lower : upper;
    }
    return met;
}
