/* Kernel spectral regression (Cai, He and Han, 2007).
 *
 *   N  n × n   the graph: 1 for neighbours and same-class pairs, 0 for different-class pairs
 *   D          its degrees, and L = D − N
 *   u          D^½ 1, normalised: the trivial eigenvector of D^-½ N D^-½ = I − D^-½ L D^-½
 *   Y  n × r   the responses: D^-½ times the top eigenvectors other than u
 *   A  n × r   (K + δI)⁻¹ Y, with each column scaled to aᵀ(K + δI) a = 1
 *
 * The factor is K A. */
#include "base/eigen.h"
#include "baselines/kernel_graph.h"
#include "psd/observations.h"

#include <lapacke.h>
#include <math.h>

enum { WIDTH = 8 }; /* of the blocks in which vectors cross the graph */

static const double EIGEN_TOLERANCE = 1e-8;
/* Where u and the points without a link are sent: below the spectrum, which lies in [−1, 1]. */
static const double UNWANTED = -1.1;

typedef struct {
    psd_set links;
    size_t linked_points;
    double *ones, *scales, *trivial; /* a weight for each link; D^-½, or 0 without a link; u */
    psd_matrix embedding;
} normalised_graph;

static psdlab_status normalise(normalised_graph *g, psd_arena *arena, const psd_graph *graph) {
    psdlab_observations links = psd_take_links(arena, graph);
    *g = (normalised_graph){
        .links = psd_take_set(arena, &links, WIDTH),
        .ones = psd_take(arena, double, links.count),
        .scales = psd_take(arena, double, links.dim),
        .trivial = psd_take(arena, double, links.dim),
        .embedding = psd_take_padded(arena, WIDTH, links.dim),
    };
    double *degrees = psd_take(arena, double, links.dim);
    psdlab_status status = psd_arena_status(arena);
    if (status)
        return status;
    for (size_t p = 0; p < links.count; p++) {
        g->ones[p] = 1;
        degrees[links.pairs[p].first]++;
        degrees[links.pairs[p].second]++;
    }
    for (size_t i = 0; i < links.dim; i++) {
        if (degrees[i] == 0)
            continue;
        g->linked_points++;
        g->scales[i] = 1 / sqrt(degrees[i]);
        g->trivial[i] = sqrt(degrees[i] / (2 * (double)links.count));
    }
    return PSDLAB_OK;
}

/* out = D^-½ X */
static void scale_rows(psd_matrix out, const normalised_graph *g, psd_matrix x) {
    for (size_t j = 0; j < x.cols; j++)
        for (size_t i = 0; i < x.rows; i++)
            psd_column(out, j)[i] = g->scales[i] * psd_column(x, j)[i];
}

/* out = D^-½ L D^-½ X. The sum of (eᵢ − eⱼ)(eᵢ − eⱼ)ᵀ over the links is L. */
static void apply_laplacian(psd_matrix out, const normalised_graph *g, psd_matrix x) {
    psd_matrix z = g->embedding;
    z.rows = x.cols;
    scale_rows(out, g, x);
    g->links.form->embed(z, &g->links, out);
    psd_zero(out.at, out.rows * out.cols);
    g->links.form->pull_back(out, 1, &g->links, z, g->ones);
    scale_rows(out, g, out);
}

static void apply_graph(const void *context, psd_matrix out, psd_matrix x) {
    const normalised_graph *g = context;
    for (size_t first = 0; first < x.cols; first += WIDTH) {
        size_t width = psd_min(WIDTH, x.cols - first);
        apply_laplacian(psd_columns(out, first, width), g, psd_columns(x, first, width));
    }
    for (size_t j = 0; j < x.cols; j++) {
        double *to = psd_column(out, j), *from = psd_column(x, j);
        for (size_t i = 0; i < x.rows; i++)
            to[i] = g->scales[i] > 0 ? from[i] - to[i] : UNWANTED * from[i];
        psd_add_scaled(to, to, (UNWANTED - 1) * psd_dot(g->trivial, from, x.rows), g->trivial,
                       x.rows);
    }
}

/* Cuts `y` down to the responses that exist: one fewer than the points that have a link. */
static psdlab_status find_responses(psd_matrix *y, psd_matrix kernel,
                                    const psdlab_observations *constraints, size_t neighbours) {
    PSD_ARENA(arena);
    double *values = psd_take(&arena, double, y->cols);
    psd_graph graph;
    psdlab_status status = psd_take_graph(&graph, &arena, kernel, neighbours);
    if (status)
        return status;
    for (size_t p = 0; p < constraints->count; p++)
        if (constraints->relations[p] != PSDLAB_EQUAL)
            psd_set_link(&graph, constraints->pairs[p].first, constraints->pairs[p].second,
                         constraints->relations[p] == PSDLAB_AT_MOST);
    normalised_graph g;
    if ((status = normalise(&g, &arena, &graph)))
        return status;
    y->cols = g.linked_points ? psd_min(y->cols, g.linked_points - 1) : 0;
    if (y->cols == 0 ||
        (status = psd_partial_eigen(*y, values, (psd_operator){apply_graph, &g}, EIGEN_TOLERANCE)))
        return status;
    scale_rows(*y, &g, *y);
    return PSDLAB_OK;
}

/* Overwrites Y with K A. Since (K + δI) a = y, aᵀ(K + δI) a = a · y. K a is also y − δ a, but
 * that cancels when K is small beside δ. */
static psdlab_status regress(psd_matrix y, psd_matrix kernel, double ridge) {
    PSD_ARENA(arena);
    size_t n = y.rows;
    psd_matrix system = psd_take_matrix(&arena, n, n), a = psd_take_matrix(&arena, n, y.cols);
    psdlab_status status = psd_arena_status(&arena);
    if (status)
        return status;
    /* One triangle, so that the other's memory is never touched. */
    for (size_t j = 0; j < n; j++) {
        psd_copy(psd_view(psd_column(system, j) + j, n - j, 1),
                 psd_view(psd_column(kernel, j) + j, n - j, 1));
        psd_column(system, j)[j] += ridge;
    }
    psd_copy(a, y);
    if (LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'L', (int)n, (int)y.cols, system.at, (int)n, a.at,
                           (int)n))
        return psd_invalid("kernel + ridge I is not positive definite; raise ridge");
    for (size_t j = 0; j < y.cols; j++)
        psd_scale(psd_column(a, j), 1 / sqrt(psd_dot(psd_column(a, j), psd_column(y, j), n)), n);
    psd_multiply_tn(y, kernel, a);
    return psd_all_finite(y.at, n * y.cols) ? PSDLAB_OK : psd_invalid("ridge is too small");
}

psdlab_status psdlab_ksr(const double *kernel, const psdlab_observations *constraints,
                         const psdlab_ksr_options *options, size_t rank, double *factor) {
    size_t count = constraints->dim;
    if (constraints->form != PSDLAB_INDEX_PAIRS)
        return psd_invalid("constraints must be PSDLAB_INDEX_PAIRS");
    if (constraints->count && !constraints->relations)
        return psd_invalid("constraints must have relations");
    if (!(options->ridge > 0 && isfinite(options->ridge)))
        return psd_invalid("ridge must be positive and finite");
    psdlab_status status = psd_check_kernel(kernel, count, rank);
    if (status || (status = psd_check_observations(constraints, rank)))
        return status;
    psd_matrix k = psd_view(kernel, count, count), y = psd_view(factor, count, rank);
    psd_zero(factor, count * rank);
    if ((status = find_responses(&y, k, constraints, options->neighbours)) ||
        (status = regress(y, k, options->ridge)))
        return status;
    psd_fix_signs(y);
    return PSDLAB_OK;
}
