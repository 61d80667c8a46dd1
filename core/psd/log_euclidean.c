/* The log-Euclidean update of full-rank W: W ← exp(log W − s S̄). Meyer et al., section 5.
 *
 *   log W = V diag(λ) Vᵀ         point    [G, log W, V, λ], with G = W^½
 *                                tangent  S̄
 *
 * S̄ is not the gradient in log W, but it leads downhill: with S̃ = VᵀS̄V, the cost falls at the rate
 * Σ S̃ᵢⱼ² (e^λᵢ − e^λⱼ)/(λᵢ − λⱼ). */
#include "base/factorise.h"
#include "psd/geometry.h"

#include <math.h>

typedef struct {
    psd_matrix g, log_w, v;
    double *lambda;
} log_point;

static psd_matrix nth_square(const psd_space *space, const double *array, size_t n) {
    return psd_view(array + n * space->tangent_size, space->dim, space->dim);
}

static log_point as_point(const psd_space *space, const double *point) {
    return (log_point){nth_square(space, point, 0), nth_square(space, point, 1),
                       nth_square(space, point, 2), nth_square(space, point, 3).at};
}

static psdlab_status measure(psd_space *space) {
    if (space->rank != space->dim)
        return psd_invalid("the log-Euclidean geometry needs rank equal to dim");
    space->tangent_size = space->dim * space->dim;
    space->point_size = 3 * space->tangent_size + space->dim;
    space->scratch_size = psd_max(2 * space->tangent_size, psd_eigen_scratch_size(space->dim));
    return PSDLAB_OK;
}

/* out = V diag(f(λ)) Vᵀ */
static void apply_to_spectrum(psd_matrix out, const psd_space *space, log_point p,
                              double (*f)(double)) {
    psd_matrix scaled = nth_square(space, space->scratch, 0);
    psd_copy(scaled, p.v);
    for (size_t j = 0; j < space->dim; j++)
        psd_scale(psd_column(scaled, j), f(p.lambda[j]), space->dim);
    psd_multiply_nt(out, PSD_SET, 1, scaled, p.v);
}

static double itself(double lambda) {
    return lambda;
}

static double root_of_exp(double lambda) {
    return exp(lambda / 2);
}

static psdlab_status complete(double *point, const psd_space *space) {
    log_point p = as_point(space, point);
    psdlab_status status = psd_svd(p.v, p.lambda, p.log_w, p.g);
    if (status)
        return status;
    if (!(p.lambda[space->dim - 1] > 0))
        return psd_invalid("the log-Euclidean geometry needs a factor of full rank");
    for (size_t j = 0; j < space->dim; j++)
        p.lambda[j] = 2 * log(p.lambda[j]);
    apply_to_spectrum(p.log_w, space, p, itself);
    apply_to_spectrum(p.g, space, p, root_of_exp);
    return PSDLAB_OK;
}

/* VᵀMV = S̃ diag(e^(λ/2)) gives each entry of S̃ twice; the copy with the larger λ is the accurate
 * one. */
static double gradient(double *tangent, const psd_space *space, const double *point,
                       psd_matrix product) {
    log_point p = as_point(space, point);
    psd_matrix work = nth_square(space, space->scratch, 0),
               s = nth_square(space, space->scratch, 1);
    psd_multiply_nn(work, PSD_SET, 1, product, p.v);
    psd_multiply_tn(s, p.v, work);
    double rate = 0;
    for (size_t j = 0; j < space->dim; j++) {
        double root = root_of_exp(p.lambda[j]);
        for (size_t i = 0; i < space->dim; i++) {
            double gap = p.lambda[i] - p.lambda[j];
            if (gap > 0 || (gap == 0 && i > j))
                continue;
            double scaled = psd_column(s, j)[i];
            rate += (i == j ? 1 : 2) * scaled * scaled * (gap < 0 ? expm1(gap) / gap : 1);
            psd_column(s, j)[i] = psd_column(s, i)[j] = scaled / root;
        }
    }
    psd_multiply_nn(work, PSD_SET, 1, p.v, s);
    psd_multiply_nt(nth_square(space, tangent, 0), PSD_SET, 1, work, p.v);
    return rate;
}

static bool retract(double *next, const psd_space *space, const double *point, double step,
                    const double *tangent) {
    log_point to = as_point(space, next);
    psd_add_scaled(to.log_w.at, as_point(space, point).log_w.at, -step, tangent,
                   space->tangent_size);
    psd_copy(to.v, to.log_w);
    /* Past these bounds W would overflow, or lose its rank to underflow. */
    if (!psd_eigen_in_place(to.v, to.lambda, space->scratch) || to.lambda[0] < -700 ||
        to.lambda[space->dim - 1] > 700)
        return false;
    apply_to_spectrum(to.g, space, to, root_of_exp);
    return true;
}

const psd_geometry psd_log_euclidean = {
    .is_mirror = true,
    .measure = measure,
    .complete = complete,
    .gradient = gradient,
    .retract = retract,
};
