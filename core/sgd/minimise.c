/* f*, by Newton's method, which no scaling of the features slows; with many features, by L-BFGS. */
#include "base/factorise.h"
#include "psd/lbfgs.h"
#include "sgd/curvature.h"

#include <cblas.h>
#include <math.h>

enum { MOST_NEWTON_STEPS = 200, MOST_HALVINGS = 50 };
static const double tolerance = 1e-13;

typedef struct {
    psd_risk risk;
    psd_matrix half_gradient;
    psd_outer_sum hessian; /* empty for L-BFGS */
    psd_interrupt interrupt;
} minimisation;

static void add_gradients(void *context, size_t first, const double *slopes, size_t count) {
    const minimisation *m = context;
    const psdlab_samples *samples = m->risk.samples;
    if (m->hessian.sum.rows)
        psd_add_hessians(&m->hessian, &m->risk, first, slopes, count);
    double share = 0.5 / (double)samples->count;
    if (samples->row_starts)
        for (size_t i = 0; i < count; i++)
            psd_add_row(m->half_gradient.at, share * slopes[i], samples, first + i);
    else
        psd_multiply_nn(m->half_gradient, PSD_ADD, share,
                        psd_view(samples->values + first * samples->dim, samples->dim, count),
                        psd_view(slopes, count, 1));
}

static double evaluate(void *context, psd_matrix half_gradient, psd_matrix theta) {
    minimisation *m = context;
    m->half_gradient = half_gradient;
    psd_copy(half_gradient, theta);
    psd_scale(half_gradient.at, m->risk.loss->l2 / 2, theta.rows);
    double value = NAN;
    psd_risk_pass(&value, &m->risk, theta, add_gradients, m);
    return value;
}

/* Overwrites the half gradient with H⁻¹ times it, and returns gᵀH⁻¹g; NaN if H is not finite. The
 * ridge covers features that repeat others, and leaves the minimum where it is. */
static double newton_direction(const minimisation *m) {
    psd_matrix h = m->hessian.sum;
    double count = (double)m->risk.samples->count, *g = m->half_gradient.at;
    for (size_t j = 0; j < h.cols; j++) {
        double *diagonal = psd_column(h, j) + j;
        *diagonal = *diagonal * (1 + 1e-11) + count * m->risk.loss->l2 + 1e-290;
    }
    if (!psd_cholesky(h))
        return NAN;
    int n = (int)h.rows;
    cblas_dtrsv(CblasColMajor, CblasUpper, CblasTrans, CblasNonUnit, n, h.at, n, g, 1);
    double decrement = 4 * count * psd_dot(g, g, h.rows);
    cblas_dtrsv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, n, h.at, n, g, 1);
    return decrement;
}

static double newton(psd_matrix theta, minimisation *m, psd_matrix direction, psd_matrix trial,
                     psdlab_fit_report *report) {
    double value = NAN, first_value = NAN, full_step = 2 * (double)m->risk.samples->count;
    for (report->ending = PSDLAB_EXHAUSTED;
         report->iterations < MOST_NEWTON_STEPS && !psd_should_stop(&m->interrupt);
         report->iterations++) {
        psd_zero(m->hessian.sum.at, theta.rows * theta.rows);
        value = evaluate(m, direction, theta);
        first_value = report->iterations ? first_value : value;
        double decrement = newton_direction(m), next = INFINITY;
        /* Where the classes can be parted, f falls to 0 and never settles on a relative scale. */
        if (!(decrement > tolerance * fmax(value, 1e-3 * first_value))) {
            report->ending = isnan(decrement) ? PSDLAB_DIVERGED : PSDLAB_CONVERGED;
            break;
        }
        for (int halvings = 0; halvings < MOST_HALVINGS && !(next < value); halvings++) {
            psd_add_scaled(trial.at, theta.at, -ldexp(full_step, -halvings), direction.at,
                           theta.rows);
            psd_risk_pass(&next, &m->risk, trial, NULL, NULL);
        }
        if (!(next < value)) {
            report->ending = PSDLAB_STALLED;
            break;
        }
        psd_copy(theta, trial);
    }
    return value;
}

psdlab_status psdlab_minimise_risk(const psdlab_loss *loss, const psdlab_samples *samples,
                                   double *theta, double *least, psdlab_fit_report *report) {
    psdlab_fit_options options = {
        .geometry = PSDLAB_FLAT, .tolerance = tolerance, .max_iterations = 20000};
    PSD_ARENA(arena);
    psd_space space;
    size_t dim = samples->dim, side = dim <= PSD_MOST_DIM_FOR_HESSIAN ? dim : 0;
    psdlab_status status = psd_check_risk(loss, samples);
    if (status || (status = psd_take_space(&space, &arena, &options, dim, 1)))
        return status;
    minimisation m = {.risk = psd_take_risk(&arena, loss, samples, 1)};
    m.hessian = psd_take_outer_sum(&arena, &m.risk, side);
    psd_matrix direction = psd_take_matrix(&arena, side, 1),
               trial = psd_take_matrix(&arena, side, 1);
    psd_lbfgs *lbfgs = side ? NULL : psd_take_lbfgs(&arena, &space);
    if ((status = psd_arena_status(&arena)))
        return status;
    *report = (psdlab_fit_report){0};
    if (side)
        *least = newton(psd_view(theta, dim, 1), &m, direction, trial, report);
    else
        status = psd_lbfgs_minimise(theta, least, lbfgs, (psd_objective){evaluate, &m}, &options,
                                    report);
    if (status || (status = psd_interrupt_status(&m.interrupt)))
        return status;
    return report->ending == PSDLAB_DIVERGED ? psd_invalid("values or theta hold NaN or Inf")
                                             : PSDLAB_OK;
}
