/* What Bach and Moulines prove, for γₙ = C n^−α.
 *
 *   δₙ = E‖θₙ − θ*‖²        φ_β(t) = (t^β − 1)/β, and log t at β = 0 */
#include "base/schedule.h"

#include <math.h>

static double log_phi(double beta, double t) {
    return log(beta == 0 ? log(t) : expm1(beta * log(t)) / beta);
}

double psdlab_theorem1(const psdlab_sgd_constants *constants, psdlab_schedule schedule,
                       size_t steps) {
    double mu = constants->convexity, l = constants->smoothness, c = schedule.c,
           alpha = schedule.alpha;
    /* φ(1) = 0 leaves the first step out of Σ γ², so at n = 1 the formula is no bound for a large
     * C. */
    if (!(mu > 0 && isfinite(l)) || schedule.delay != 1 || steps < 2)
        return NAN;
    /* In logarithms, since the factors of the first term overflow long before their product. */
    double n = (double)steps,
           log_start = log(constants->start_distance + constants->variance / (l * l));
    if (alpha < 1)
        return 2 * exp(4 * l * l * c * c * exp(log_phi(1 - 2 * alpha, n)) -
                       mu * c * pow(n, 1 - alpha) / 4 + log_start) +
               4 * c * constants->variance / (mu * pow(n, alpha));
    /* n^−b φ_{b−1}(n) = φ_{1−b}(n)/n, which cannot overflow. */
    double b = mu * c / 2;
    return exp(2 * l * l * c * c - mu * c * log(n) + log_start) +
           2 * constants->variance * c * c * exp(log_phi(1 - b, n)) / n;
}

double psdlab_theorem2(const psdlab_sgd_constants *constants, psdlab_schedule schedule,
                       double radius, size_t from, double bound, size_t to) {
    if (!(constants->convexity > 0 && radius > 0 && constants->optimum_norm <= radius))
        return NAN;
    /* The start may lie outside the ball, and its gradient counts too. */
    double reach = fmax(radius, sqrt(constants->start_distance) - constants->optimum_norm);
    double length = constants->gradient_base + constants->gradient_growth * reach;
    double squared_bound = length * length + constants->added_variance;
    for (size_t n = from + 1; n <= to; n++) {
        double gamma = psd_step_size(schedule, n);
        /* A negative factor would turn an upper bound on δₙ₋₁ into a lower one. */
        bound =
            fmax(0, 1 - 2 * constants->convexity * gamma) * bound + squared_bound * gamma * gamma;
    }
    return bound;
}

double psdlab_guaranteed_rate(const psdlab_sgd_constants *constants, double alpha, bool averaged) {
    bool smooth = isfinite(constants->smoothness), bounded = constants->gradient_growth == 0;
    if (!(alpha > 0 && alpha < 1))
        return NAN;
    if (smooth && constants->convexity > 0)
        return averaged ? fmin(2 * alpha, 1) : alpha;
    if (averaged)
        return bounded ? fmin(alpha, 1 - alpha) : smooth && alpha > 0.5 ? 1 - alpha : NAN;
    if (smooth && alpha > 0.5)
        return fmin(alpha / 2, 1 - alpha);
    return smooth && bounded && 3 * alpha > 1 ? (3 * alpha - 1) / 2 : NAN;
}
