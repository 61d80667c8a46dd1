/* The constants that the theorems need, for a given problem.
 *
 *   H  the Hessian of f at θ*        Σ  the covariance of the stochastic gradients there */
#include "base/factorise.h"
#include "sgd/curvature.h"

#include <cblas.h>
#include <math.h>

psdlab_sgd_constants psdlab_power_constants(const psdlab_loss *loss, double noise, double start) {
    double q = loss->power, edge_curvature = loss->scale * q * (q - 1);
    double least_curvature = loss->power == 2 ? edge_curvature : 0;
    double hessian = least_curvature + loss->l2, variance = noise * noise;
    return (psdlab_sgd_constants){
        .convexity = fmin(least_curvature, loss->outer_curvature) + loss->l2,
        .smoothness =
            loss->power == 1 ? INFINITY : fmax(edge_curvature, loss->outer_curvature) + loss->l2,
        .mean_smoothness = fmax(loss->scale * q, edge_curvature) + loss->l2,
        .variance = variance,
        .gradient_base = loss->scale * q,
        .gradient_growth = loss->outer_curvature + loss->l2,
        .added_variance = variance,
        .start_distance = start * start,
        .optimum_norm = 0,
        .trace = hessian > 0 && loss->power > 1 ? variance / hessian : NAN,
    };
}

typedef struct {
    const psdlab_loss *loss;
    const psdlab_samples *samples;
    const double *optimum;
    double largest_norm, total_norm, largest_product, total_variance;
    const psd_risk *risk;
    psd_outer_sum hessian, covariance; /* empty if dim is too large */
} survey;

static double row_product(const psdlab_samples *samples, size_t row, const double *theta,
                          double *norm) {
    const size_t *starts = samples->row_starts;
    size_t first = starts ? starts[row] : row * samples->dim;
    size_t length = starts ? starts[row + 1] - first : samples->dim;
    *norm = psd_dot(samples->values + first, samples->values + first, length);
    double product = 0;
    for (size_t j = 0; j < length; j++)
        product += samples->values[first + j] * theta[starts ? samples->columns[first + j] : j];
    return product;
}

/* A sample's gradient at θ* is slope · x + l2 θ*, and its Hessian curvature · x xᵀ + l2 I. */
static void survey_rows(void *context, size_t first, const double *slopes, size_t count) {
    survey *s = context;
    for (size_t i = 0; i < count; i++) {
        double norm = 0, margin = row_product(s->samples, first + i, s->optimum, &norm);
        s->largest_norm = fmax(s->largest_norm, norm);
        s->total_norm += norm;
        s->largest_product =
            fmax(s->largest_product, fabs(s->samples->labels[first + i]) * sqrt(norm));
        s->total_variance += slopes[i] * (slopes[i] * norm + 2 * s->loss->l2 * margin);
    }
    if (s->hessian.sum.rows) {
        psd_add_hessians(&s->hessian, s->risk, first, slopes, count);
        psd_add_gradient_squares(&s->covariance, s->risk, s->optimum, first, slopes, count);
    }
}

/* tr(H⁻¹Σ), over the directions in which f curves at all; no gradient has a part in the others. */
static psdlab_status add_trace(psdlab_sgd_constants *constants, const survey *s, psd_arena *arena) {
    size_t dim = s->hessian.sum.rows;
    double count = (double)s->samples->count;
    psd_matrix vectors = psd_take_matrix(arena, dim, dim);
    double *values = psd_take(arena, double, dim), *image = psd_take(arena, double, dim);
    psdlab_status status = psd_arena_status(arena);
    if (status || (status = psd_top_eigen(vectors, values, s->hessian.sum)))
        return status;
    constants->trace = 0;
    for (size_t k = 0; k < dim; k++) {
        double curvature = values[k] / count + s->loss->l2;
        cblas_dsymv(CblasColMajor, CblasUpper, (int)dim, 1 / count, s->covariance.sum.at, (int)dim,
                    psd_column(vectors, k), 1, 0, image, 1);
        if (curvature > 1e-12 * values[0] / count)
            constants->trace += psd_dot(image, psd_column(vectors, k), dim) / curvature;
    }
    if (s->loss->type == PSDLAB_SQUARED && values[dim - 1] > 1e-12 * values[0])
        constants->convexity += values[dim - 1] / count;
    return PSDLAB_OK;
}

psdlab_status psdlab_sample_constants(const psdlab_loss *loss, const psdlab_samples *samples,
                                      const double *optimum, psdlab_sgd_constants *constants) {
    psdlab_status status = psd_check_risk(loss, samples);
    if (status)
        return status;
    PSD_ARENA(arena);
    size_t side = samples->dim <= PSD_MOST_DIM_FOR_HESSIAN ? samples->dim : 0;
    psd_risk risk = psd_take_risk(&arena, loss, samples, 1);
    survey s = {.loss = loss,
                .samples = samples,
                .optimum = optimum,
                .risk = &risk,
                .hessian = psd_take_outer_sum(&arena, &risk, side),
                .covariance = psd_take_outer_sum(&arena, &risk, side)};
    if ((status = psd_arena_status(&arena)))
        return status;
    psd_risk_pass(&(double){0}, &risk, psd_view(optimum, samples->dim, 1), survey_rows, &s);

    bool logistic = loss->type == PSDLAB_LOGISTIC;
    double curvature = logistic ? 0.25 : 1, count = (double)samples->count;
    double distance = psd_dot(optimum, optimum, samples->dim);
    *constants = (psdlab_sgd_constants){
        .convexity = loss->l2,
        .smoothness = curvature * s.largest_norm + loss->l2,
        .mean_smoothness = curvature * s.total_norm / count + loss->l2,
        .variance = s.total_variance / count + loss->l2 * loss->l2 * distance,
        .gradient_base = s.largest_product,
        .gradient_growth = (logistic ? 0 : s.largest_norm) + loss->l2,
        .start_distance = distance,
        .optimum_norm = sqrt(distance),
        .trace = NAN,
    };
    return side ? add_trace(constants, &s, &arena) : PSDLAB_OK;
}
