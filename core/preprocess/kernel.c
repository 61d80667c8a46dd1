#include "preprocess/kernel.h"

#include "base/growth.h"
#include "preprocess/scaler.h"
#include "preprocess/subspace.h"

#include <float.h>
#include <lapacke.h>
#include <string.h>

const Param gaussian_params[] = {
    {"kernel_gamma", PARAM_REAL, "auto",
     .help = "in exp(-gamma |x - y|^2); auto is one over the mean squared distance", .min = DBL_MIN,
     .max = INFINITY, .words = "auto", .when = "kernel=gaussian"},
    {0},
};

/* With a unit diagonal, independent errors of up to 5e-4 move an eigenvalue by about 6e-4 √n. If
 * twice that is added, a semidefinite kernel has a Cholesky factor. */
bool kernel_is_semidefinite(const double *matrix, size_t count, bool *is_semidefinite,
                            GError **error) {
    g_autofree double *scaled = NULL;
    if (!ALLOCATE(scaled, count * count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++)
            if (matrix[i * count + j] != 0)
                scaled[i * count + j] =
                    matrix[i * count + j] / sqrt(matrix[i * count + i] * matrix[j * count + j]);
        scaled[i * count + i] = 1 + 1.2e-3 * sqrt((double)count);
    }
    *is_semidefinite = LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'U', (int)count, scaled, (int)count) == 0;
    return true;
}

static bool is_linear(const Kernel *kernel) {
    return settings_is(kernel->settings, "kernel", "linear");
}

/* The mean squared distance is twice the total variance. */
static bool fill_gaussian(const Kernel *kernel, double *matrix, GError **error) {
    const Rows *points = kernel->points;
    g_auto(Scaler) scaler = {0};
    if (!scaler_learn(&scaler, points, "standard", error))
        return false;
    double sum = 0;
    for (size_t j = 0; j < points->dim; j++)
        sum += scaler.scale[j] > 0 ? 2 / (scaler.scale[j] * scaler.scale[j]) : 0;
    double gamma = settings_real_or(kernel->settings, "kernel_gamma", sum > 0 ? 1 / sum : 1);
    return library_ok(
        psdlab_gaussian_kernel(points->values, points->count, points->dim, gamma, matrix), error);
}

/* The points are centred first, since centring their products would lose an offset's digits twice.
 */
static bool fill_linear(const Rows *points, double *matrix, GError **error) {
    g_autoptr(Rows) centred = scaled_rows(points, "centre", error);
    return centred && library_ok(psdlab_embed(centred->values, points->count, points->dim,
                                              points->count, centred->values, matrix),
                                 error);
}

bool kernel_fill(const Kernel *kernel, double *matrix, GError **error) {
    const Rows *points = kernel->points;
    if (!settings_is(kernel->settings, "kernel", "precomputed"))
        return is_linear(kernel) ? fill_linear(points, matrix, error)
                                 : fill_gaussian(kernel, matrix, error);
    memcpy(matrix, points->values, points->count * points->count * sizeof *matrix);
    return true;
}

const double *kernel_centred(const Kernel *kernel, GError **error) {
    g_autofree char *key = g_strconcat(kernel->points->key, "/kernel", NULL);
    if (cache_find(kernel->cache, key))
        return cache_find(kernel->cache, key);
    size_t n = kernel->points->count;
    g_autofree double *matrix = NULL;
    if (!ALLOCATE(matrix, n * n, error) || !kernel_fill(kernel, matrix, error) ||
        !library_ok(psdlab_centre_kernel(matrix, n), error))
        return NULL;
    return cache_keep(kernel->cache, key, g_steal_pointer(&matrix), g_free, n * n);
}

/* Column k is the points' centred coordinate along principal direction k; past the last, zero. */
static bool linear_factor(const Kernel *kernel, size_t rank, double *factor, GError **error) {
    const Rows *points = kernel->points;
    size_t n = points->count, found = MIN(rank, points->dim);
    const double *directions = principal_directions(kernel->cache, points, found, error);
    if (!directions ||
        !library_ok(psdlab_embed(directions, found, points->dim, n, points->values, factor), error))
        return false;
    for (double *column = factor; column < factor + found * n; column += n) {
        double mean = 0;
        for (size_t i = 0; i < n; i++)
            mean += column[i] / (double)n;
        for (size_t i = 0; i < n; i++)
            column[i] -= mean;
    }
    return true;
}

static bool nonlinear_factor(const Kernel *kernel, size_t rank, double *factor, GError **error) {
    const double *matrix = kernel_centred(kernel, error);
    return matrix &&
           library_ok(psdlab_kernel_pca(matrix, kernel->points->count, rank, factor), error);
}

const double *kernel_principal_factor(const Kernel *kernel, size_t rank, GError **error) {
    g_autofree char *key = g_strdup_printf("%s/kpca %zu", kernel->points->key, rank);
    if (cache_find(kernel->cache, key))
        return cache_find(kernel->cache, key);
    size_t size = kernel->points->count * rank;
    g_autofree double *factor = NULL;
    if (!ALLOCATE(factor, size, error) ||
        !(is_linear(kernel) ? linear_factor : nonlinear_factor)(kernel, rank, factor, error))
        return NULL;
    return cache_keep(kernel->cache, key, g_steal_pointer(&factor), g_free, size);
}

bool kernel_distances(const Kernel *kernel, const psdlab_pair *pairs, size_t count,
                      double *distances, GError **error) {
    bool linear = is_linear(kernel);
    const double *matrix = linear ? NULL : kernel_centred(kernel, error);
    if (!linear && !matrix)
        return false;
    size_t n = kernel->points->count, dim = kernel->points->dim;
    const double *points = kernel->points->values;
    for (size_t p = 0; p < count; p++) {
        size_t i = pairs[p].first, j = pairs[p].second;
        double sum = linear ? 0 : matrix[i * n + i] + matrix[j * n + j] - 2 * matrix[i * n + j];
        for (size_t k = 0; linear && k < dim; k++) {
            double gap = points[i * dim + k] - points[j * dim + k];
            sum += gap * gap;
        }
        distances[p] = fmax(sum, 0);
    }
    return true;
}
