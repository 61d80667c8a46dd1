#include "baselines/kernel_graph.h"

#include "eval/neighbour_list.h"

#include <math.h>

static void link_nearest(const psd_graph *graph, size_t point, psdlab_neighbour *best, size_t k) {
    psd_clear_neighbours(best, k);
    for (uint32_t i = 0; i < graph->kernel.cols; i++)
        if (i != point)
            psd_offer_neighbour(best, k,
                                (psdlab_neighbour){psd_kernel_distance(graph, i, point), i});
    for (size_t place = 0; place < k; place++)
        psd_set_link(graph, best[place].index, point, true);
}

psdlab_status psd_take_graph(psd_graph *graph, psd_arena *arena, psd_matrix kernel,
                             size_t neighbours) {
    if (neighbours == 0)
        return psd_invalid("neighbours must be positive");
    size_t count = kernel.cols, k = psd_min(neighbours, count - 1);
    *graph = (psd_graph){kernel, psd_take(arena, double, count),
                         psd_take_items(arena, count, count, sizeof(bool))};
    psdlab_neighbour *best = psd_take(arena, psdlab_neighbour, k);
    psdlab_status status = psd_arena_status(arena);
    if (status)
        return status;
    for (size_t i = 0; i < count; i++)
        graph->diagonal[i] = psd_column(kernel, i)[i];
    for (size_t point = 0; point < count && k > 0; point++)
        link_nearest(graph, point, best, k);
    return PSDLAB_OK;
}

/* Prim's spanning tree, in which a link that is already there is the cheapest of all. */
psdlab_status psd_join_components(const psd_graph *graph) {
    PSD_ARENA(arena);
    size_t count = graph->kernel.cols;
    psdlab_neighbour *in_tree = psd_take(&arena, psdlab_neighbour, count); /* the nearest to each */
    bool *reached = psd_take(&arena, bool, count);
    psdlab_status status = psd_arena_status(&arena);
    if (status)
        return status;
    psd_clear_neighbours(in_tree, count);
    for (size_t size = 1, latest = 0; size < count; size++) {
        reached[latest] = true;
        size_t next = 0;
        double least = INFINITY;
        for (size_t i = 0; i < count; i++) {
            if (reached[i])
                continue;
            double cost =
                graph->linked[latest * count + i] ? -1 : psd_kernel_distance(graph, i, latest);
            psd_offer_neighbour(in_tree + i, 1, (psdlab_neighbour){cost, (uint32_t)latest});
            if (in_tree[i].distance < least) {
                least = in_tree[i].distance;
                next = i;
            }
        }
        psd_set_link(graph, in_tree[next].index, next, true);
        latest = next;
    }
    return PSDLAB_OK;
}

/* Returns the number of links, and writes them unless `pairs` is NULL. */
static size_t list_links(psdlab_pair *pairs, const psd_graph *graph) {
    size_t count = graph->kernel.cols, found = 0;
    for (uint32_t j = 0; j < count; j++)
        for (uint32_t i = 0; i < j; i++) {
            if (!graph->linked[j * count + i])
                continue;
            if (pairs)
                pairs[found] = (psdlab_pair){i, j};
            found++;
        }
    return found;
}

psdlab_observations psd_take_links(psd_arena *arena, const psd_graph *graph) {
    psdlab_pair *pairs = psd_take(arena, psdlab_pair, list_links(NULL, graph));
    return (psdlab_observations){.form = PSDLAB_INDEX_PAIRS,
                                 .dim = graph->kernel.cols,
                                 .count = list_links(pairs, graph),
                                 .pairs = pairs};
}
