/* Maximum variance unfolding by an augmented Lagrangian on a factor (Burer and Monteiro, 2003).
 *
 *   G  n × w   the factor, at the working rank w     V = ‖G − its mean row‖², the variance
 *   d          the links' squared lengths under the kernel, in units of a typical one
 *   ŷ          the same under G                      e = ŷ − d
 *   λ          the multipliers                       ω = 1/d, so that all links are equally stiff
 *
 * Each round lowers  −V + Σ λ e + ½ σ Σ ω e²  by L-BFGS, and then sets λ ← λ + σ ω e. At a solution
 * Σ λ ŷ = V, so V/Σŷ is the size of a multiplier, and σ = ρ V/Σŷ for a ρ that is free of units.
 *
 * A local optimum whose G leaves a direction unused is the global one. So w doubles whenever G uses
 * them all. */
#include "base/eigen.h"
#include "baselines/kernel_graph.h"
#include "psd/lbfgs.h"
#include "psd/observations.h"

#include <math.h>

enum { FIRST_RANK = 16, LEAST_ROUND = 50 };

static const double SHORTEST_WEIGHED = 0.01; /* bounds ω where points nearly coincide */
static const double GOOD_FALL = 0.7;         /* of the error in a round; otherwise ρ doubles */
static const double MOST_RHO = 1e8;
static const double UNUSED = 0.1; /* what a direction may add to ŷ, as a fraction of the error */

typedef struct {
    psdlab_observations links;                /* the targets are d */
    double unit;                              /* of d, in the kernel's units */
    double *weights, *multipliers, *tensions; /* ω, λ and λ + σ ω e */
    double *averaging;                        /* 1/n, n times */
    double rho, penalty;
    double variance, error, total_length; /* V, √mean(ω e²) and Σŷ, of the G last evaluated */
    psd_matrix g;

    /* For the present working rank. */
    psd_set set;
    psd_state state;
    psd_matrix product, scatter;
} unfolding;

/* Sets `out` to the mean row minus G, which is ½ ∂(−V)/∂G. */
static void pull_to_mean(psd_matrix out, const unfolding *u, psd_matrix g) {
    for (size_t j = 0; j < g.cols; j++) {
        double *to = psd_column(out, j), *from = psd_column(g, j);
        double sum = psd_dot(from, u->averaging, g.rows) * (double)g.rows;
        psd_add_scaled(to, from, -sum, u->averaging, g.rows);
        psd_add_scaled(to, to, -2, to, g.rows);
    }
}

static double evaluate(void *context, psd_matrix product, psd_matrix g) {
    unfolding *u = context;
    psd_evaluate(&u->state, &u->set, g, INFINITY);
    pull_to_mean(product, u, g);
    u->variance = psd_dot(product.at, product.at, g.rows * g.cols);
    double cost = -u->variance, squares = 0, total_length = 0, penalty = u->penalty;
    for (size_t p = 0; p < u->links.count; p++) {
        double e = u->state.residuals[p], strain = u->weights[p] * e;
        cost += (u->multipliers[p] + penalty * strain / 2) * e;
        squares += strain * e;
        total_length += u->state.predictions[p];
        u->tensions[p] = u->multipliers[p] + penalty * strain;
    }
    u->error = sqrt(squares / (double)u->links.count);
    u->total_length = total_length;
    u->set.form->pull_back(product, 1, &u->set, u->state.embedding, u->tensions);
    return cost;
}

/* The variance along a direction that adds `length` to the squared distance of a typical pair. */
static double variance_adding(const unfolding *u, double length) {
    return length * (double)u->g.rows / 2;
}

/* Whether the least principal variance is above a threshold t: whether GᵀG − t I has a Cholesky
 * factor, for the centred G. */
static bool uses_every_direction(const unfolding *u, double tolerance) {
    pull_to_mean(u->product, u, u->g);
    psd_multiply_tn(u->scatter, u->product, u->product);
    for (size_t j = 0; j < u->g.cols; j++)
        psd_column(u->scatter, j)[j] -= variance_adding(u, UNUSED * fmax(u->error, tolerance));
    return u->g.cols < u->g.rows && psd_cholesky(u->scatter);
}

/* Lowers the Lagrangian and updates λ and ρ. `change` gets the relative change of V. */
static psdlab_status run_round(double *change, unfolding *u, psd_lbfgs *lbfgs,
                               const psdlab_mvu_options *options, size_t *iterations) {
    double variance = u->variance, error = u->error;
    u->penalty = u->rho * u->variance / u->total_length;
    /* Early multipliers are rough and not worth an exact minimum; later rounds are longer. */
    psdlab_fit_options limits = {.max_iterations = psd_min(psd_max(LEAST_ROUND, *iterations / 8),
                                                           options->max_iterations - *iterations)};
    psdlab_fit_report round;
    psdlab_status status =
        psd_lbfgs_minimise(u->g.at, NULL, lbfgs, (psd_objective){evaluate, u}, &limits, &round);
    if (status)
        return status;
    *iterations += psd_max(round.iterations, 1);
    evaluate(u, u->product, u->g);
    psd_copy(psd_view(u->multipliers, u->links.count, 1), psd_view(u->tensions, u->links.count, 1));

    /* A stiffer penalty would freeze a shape that is still unfolding. */
    *change = fabs(u->variance - variance) / variance;
    if (u->error > fmax(GOOD_FALL * error, fmax(options->tolerance, *change)))
        u->rho = fmin(2 * u->rho, MOST_RHO);
    return PSDLAB_OK;
}

/* Runs until the report has its ending, or the working rank proves too low. */
static psdlab_status unfold(unfolding *u, const psdlab_mvu_options *options,
                            psdlab_fit_report *report, bool *needs_room) {
    PSD_ARENA(arena);
    size_t n = u->g.rows, w = u->g.cols;
    psd_space space;
    psdlab_status status =
        psd_take_space(&space, &arena, &(psdlab_fit_options){.geometry = PSDLAB_FLAT}, n, w);
    psd_set set = psd_take_set(&arena, &u->links, w);
    psd_state state = psd_take_state(&arena, &set, w);
    u->set = set;
    u->state = state;
    u->product = psd_take_matrix(&arena, n, w);
    u->scatter = psd_take_matrix(&arena, w, w);
    psd_lbfgs *lbfgs = psd_take_lbfgs(&arena, &space);
    if (status || (status = psd_arena_status(&arena)))
        return status;

    evaluate(u, u->product, u->g);
    *needs_room = false;
    report->ending = PSDLAB_EXHAUSTED;
    while (report->ending == PSDLAB_EXHAUSTED && report->iterations < options->max_iterations &&
           !*needs_room) {
        double change = 0;
        if ((status = run_round(&change, u, lbfgs, options, &report->iterations)))
            return status;
        if (uses_every_direction(u, options->tolerance))
            *needs_room = report->iterations < options->max_iterations;
        else if (u->error <= options->tolerance && change <= options->tolerance)
            report->ending = PSDLAB_CONVERGED;
    }
    return PSDLAB_OK;
}

/* Adds random columns to G, which together add about `length` to each ŷ. */
static psdlab_status widen(unfolding *u, psd_arena *arena, double length) {
    size_t n = u->g.rows, former = u->g.cols;
    psd_matrix wider = psd_take_matrix(arena, n, psd_min(n, former ? 2 * former : FIRST_RANK));
    psdlab_status status = psd_arena_status(arena);
    if (status)
        return status;
    if (former)
        psd_copy(psd_columns(wider, 0, former), u->g);
    size_t added = n * (wider.cols - former);
    psdlab_random random = psdlab_random_stream(0, "unfolding", former);
    psdlab_random_gaussians(&random, added, psd_column(wider, former));
    psd_scale(psd_column(wider, former), sqrt(variance_adding(u, length) / (double)added), added);
    u->g = wider;
    return PSDLAB_OK;
}

/* The geometric mean, which one long link between components hardly moves. Lengths that are 0 up to
 * rounding are left out. */
static double typical_length(const double *lengths, size_t count) {
    double longest = 0, logarithms = 0, used = 0;
    for (size_t p = 0; p < count; p++)
        longest = fmax(longest, lengths[p]);
    for (size_t p = 0; p < count; p++)
        if (lengths[p] > 1e-12 * longest) {
            logarithms += log(lengths[p]);
            used++;
        }
    return used > 0 ? exp(logarithms / used) : 0;
}

static psdlab_status prepare(unfolding *u, psd_arena *arena, psd_matrix kernel, size_t neighbours) {
    psd_graph graph;
    /* Components that nothing joins could fly apart, and V would have no maximum. */
    psdlab_status status = psd_take_graph(&graph, arena, kernel, neighbours);
    if (status || (status = psd_join_components(&graph)))
        return status;
    psdlab_observations links = psd_take_links(arena, &graph);
    double *lengths = psd_take(arena, double, links.count);
    links.targets = lengths;
    *u = (unfolding){
        .links = links,
        .weights = psd_take(arena, double, links.count),
        .multipliers = psd_take(arena, double, links.count),
        .tensions = psd_take(arena, double, links.count),
        .averaging = psd_take(arena, double, links.dim),
        .rho = 1,
        .g = psd_view(NULL, links.dim, 0),
    };
    if ((status = psd_arena_status(arena)))
        return status;
    for (size_t i = 0; i < links.dim; i++)
        u->averaging[i] = 1 / (double)links.dim;
    for (size_t p = 0; p < links.count; p++)
        lengths[p] = psd_kernel_distance(&graph, links.pairs[p].first, links.pairs[p].second);
    u->unit = typical_length(lengths, links.count);
    for (size_t p = 0; p < links.count && u->unit > 0; p++) {
        lengths[p] /= u->unit;
        u->weights[p] = 1 / fmax(lengths[p], SHORTEST_WEIGHED);
    }
    return PSDLAB_OK;
}

/* U Σ of the centred G, in the kernel's units. */
static psdlab_status keep_principal_components(psd_matrix out, const unfolding *u) {
    PSD_ARENA(arena);
    size_t n = u->g.rows, w = u->g.cols;
    psd_matrix centred = psd_take_matrix(&arena, n, w), left = psd_take_matrix(&arena, n, w);
    psd_matrix right = psd_take_matrix(&arena, w, w);
    double *values = psd_take(&arena, double, w);
    psdlab_status status = psd_arena_status(&arena);
    if (status)
        return status;
    pull_to_mean(centred, u, u->g);
    if ((status = psd_svd(left, values, right, centred)))
        return status;
    psd_fix_signs(left);
    for (size_t j = 0; j < psd_min(w, out.cols); j++)
        psd_add_scaled(psd_column(out, j), psd_column(out, j), values[j] * sqrt(u->unit),
                       psd_column(left, j), n);
    return PSDLAB_OK;
}

psdlab_status psdlab_mvu(const double *kernel, size_t count, const psdlab_mvu_options *options,
                         size_t rank, double *factor, psdlab_fit_report *report) {
    if (!(options->tolerance >= 0 && isfinite(options->tolerance)))
        return psd_invalid("tolerance must be finite and not negative");
    if (options->max_iterations == 0)
        return psd_invalid("max_iterations must be positive");
    PSD_ARENA(arena);
    unfolding u;
    psdlab_status status = psd_check_kernel(kernel, count, rank);
    if (status ||
        (status = prepare(&u, &arena, psd_view(kernel, count, count), options->neighbours)))
        return status;
    *report = (psdlab_fit_report){.ending = PSDLAB_CONVERGED};
    psd_zero(factor, count * rank);
    if (u.unit == 0) /* all points coincide */
        return PSDLAB_OK;
    for (bool needs_room = true; needs_room;)
        if ((status = widen(&u, &arena, u.g.cols ? UNUSED * u.error : 1)) ||
            (status = unfold(&u, options, report, &needs_room)))
            return status;
    return keep_principal_components(psd_view(factor, count, rank), &u);
}
