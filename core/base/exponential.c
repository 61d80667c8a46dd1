/* By scaling and squaring, which for the small norms of a step takes a few products, where an
 * eigendecomposition costs as much as fifty. */
#include "base/factorise.h"

#include <math.h>

/* out = Σ Xᵏ/(k + shift)! to at least `degree`, for a shift of 0 or 1, by Horner's rule in X³
 * (Paterson and Stockmeyer). */
static void sum_series(psd_matrix out, psd_matrix x, size_t shift, size_t degree, double *scratch) {
    size_t n = x.rows, size = n * n;
    psd_matrix square = psd_view(scratch, n, n), cube = psd_view(scratch + size, n, n);
    psd_matrix higher = psd_view(scratch + 2 * size, n, n);
    psd_multiply_nn(square, PSD_SET, 1, x, x);
    if (degree >= 3)
        psd_multiply_nn(cube, PSD_SET, 1, square, x);
    /* Each round gives Σ_{j ≥ k} X^(j−k) k!/j! = I + X/(k+1) + X²/((k+1)(k+2)) + X³ (...). */
    for (size_t round = degree / 3 + 1; round-- > 0;) {
        double k = (double)(3 * round + shift);
        double first = 1 / (k + 1), second = first / (k + 2), third = second / (k + 3);
        if (round == degree / 3)
            psd_zero(higher.at, size);
        else
            psd_multiply_nn(higher, PSD_SET, third, cube, out);
        psd_add_scaled(out.at, higher.at, second, square.at, size);
        psd_add_scaled(out.at, out.at, first, x.at, size);
        for (size_t i = 0; i < n; i++)
            psd_column(out, i)[i] += 1;
    }
}

/* Sums the series at X = scale · A/2ʰ, which it leaves at the start of `scratch`. Returns the h
 * that made X small, or −1 if there is none. */
static int sum_halved(psd_matrix out, double scale, psd_matrix a, size_t shift, double *scratch) {
    size_t n = a.rows, size = n * n;
    double norm = fabs(scale) * sqrt(psd_dot(a.at, a.at, size));
    if (!(norm < 1e6))
        return -1;
    int halvings = 0;
    while (norm > 0.5) {
        norm /= 2;
        scale /= 2;
        halvings++;
    }
    size_t degree = 1;
    double next_term = norm * norm / 2;
    while (next_term > 0x1p-53) {
        degree++;
        next_term *= norm / (double)(degree + 1);
    }
    psd_kernels->scale(scratch, scale, a.at, size);
    sum_series(out, psd_view(scratch, n, n), shift, degree - shift, scratch + size);
    return halvings;
}

bool psd_exp_symmetric(psd_matrix out, double scale, psd_matrix symmetric, double *scratch) {
    psd_matrix root = psd_view(scratch, out.rows, out.rows);
    int halvings = sum_halved(out, scale, symmetric, 0, scratch);
    for (int i = 0; i < halvings; i++) {
        psd_copy(root, out);
        psd_multiply_nn(out, PSD_SET, 1, root, root);
    }
    return halvings >= 0 && psd_all_finite(out.at, out.rows * out.rows);
}

/* φ(2X) = φ(X) + ½ X φ(X)² */
bool psd_exp_ratio(psd_matrix out, double scale, psd_matrix a, double *scratch) {
    size_t n = a.rows;
    if (n == 1) {
        double x = scale * *a.at;
        *out.at = x == 0 ? 1 : expm1(x) / x;
        return isfinite(*out.at);
    }
    psd_matrix x = psd_view(scratch, n, n), square = psd_view(scratch + n * n, n, n);
    int halvings = sum_halved(out, scale, a, 1, scratch);
    for (int i = 0; i < halvings; i++) {
        psd_multiply_nn(square, PSD_SET, 1, out, out);
        psd_multiply_nn(out, PSD_ADD, ldexp(0.5, i), x, square);
    }
    return halvings >= 0 && psd_all_finite(out.at, n * n);
}
