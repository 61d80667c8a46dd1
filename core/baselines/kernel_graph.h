/* The nearest-neighbour graph of the points behind a kernel. */
#pragma once

#include "baselines/kernel_matrix.h"

typedef struct {
    psd_matrix kernel;
    double *diagonal;
    bool *linked; /* count × count, an eighth of the kernel's size */
} psd_graph;

/* Links two points if either is among the other's nearest. Of equally near ones, the first wins. */
psdlab_status psd_take_graph(psd_graph *graph, psd_arena *arena, psd_matrix kernel,
                             size_t neighbours);

/* Makes the graph connected by the shortest links that do so. */
psdlab_status psd_join_components(const psd_graph *graph);

/* Each link once, as PSDLAB_INDEX_PAIRS without targets. The arena is left for the caller to check.
 */
psdlab_observations psd_take_links(psd_arena *arena, const psd_graph *graph);

static inline void psd_set_link(const psd_graph *graph, size_t i, size_t j, bool linked) {
    size_t count = graph->kernel.cols;
    graph->linked[j * count + i] = graph->linked[i * count + j] = linked;
}

/* Kᵢᵢ + Kⱼⱼ − 2 Kᵢⱼ, or 0 if rounding or an indefinite K makes that negative. */
static inline double psd_kernel_distance(const psd_graph *graph, size_t i, size_t j) {
    double distance = graph->diagonal[i] + graph->diagonal[j] - 2 * psd_column(graph->kernel, j)[i];
    return distance > 0 ? distance : 0;
}
