/* LEGO: on a violated pair, A moves to the minimiser of D(A′, A) + η/2 (zᵀA′z − y)², where D is the
 * LogDet divergence.
 *
 *   p = zᵀA z   the pair's squared distance      y   its bound
 *   p′          its distance after the step      η   the step size, in units of 1/y² */
#include "baselines/pairwise.h"

typedef struct {
    psd_pairwise problem;
    double eta;
    bool moved; /* in this epoch */
} lego;

/* s = p′/p is the positive root of η p² s² + (1 − η y p) s − 1. Each form avoids cancellation on
 * its own side. */
static double stretch_of(double eta, double distance, double bound) {
    double square = eta * distance * distance, linear = 1 - eta * bound * distance;
    double root = sqrt(linear * linear + 4 * square);
    return linear > 0 ? 2 / (root + linear) : (root - linear) / (2 * square);
}

static inline double visit(void *method, size_t index, double distance) {
    lego *l = method;
    double bound = l->problem.bounds[index];
    if (distance == bound || l->problem.relations[index] * (distance - bound) < 0)
        return 0;
    l->moved = true;
    return (psd_limit_stretch(stretch_of(l->eta, distance, bound)) - 1) / distance;
}

static psdlab_ending run_epoch(void *method) {
    lego *l = method;
    l->moved = false;
    if (!psd_stretch_listed(&l->problem, l->problem.count, visit, l))
        return PSDLAB_DIVERGED;
    return l->moved ? PSDLAB_EXHAUSTED : PSDLAB_CONVERGED;
}

/* A small step changes A by the fraction η p |p − y|. The mean of p max(p, y) bounds that. */
static double automatic_eta(const psd_pairwise *problem, size_t epochs) {
    double sum = 0;
    for (size_t i = 0; i < problem->count; i++)
        sum += problem->start_distances[i] * fmax(problem->start_distances[i], problem->bounds[i]);
    return psd_online_step(problem, epochs) * (double)problem->count / sum;
}

psdlab_status psdlab_lego(const psdlab_observations *observations, double eta,
                          const psdlab_epoch_options *options, size_t rank, double *factor,
                          psdlab_fit_report *report) {
    if (eta != PSDLAB_AUTO && !(eta > 0 && isfinite(eta)))
        return psd_invalid("eta must be positive and finite, or PSDLAB_AUTO");
    PSD_ARENA(arena);
    lego l;
    psdlab_status status =
        psd_take_pairwise(&l.problem, &arena, observations, rank, factor, options->monitor);
    if (status)
        return status;
    l.eta = eta == PSDLAB_AUTO ? automatic_eta(&l.problem, options->epochs) : eta;
    return psd_run_epochs(&l.problem, run_epoch, &l, options, report);
}
