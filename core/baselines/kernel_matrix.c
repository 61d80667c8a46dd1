/* Building and centring a kernel.
 *
 *   X  d × n   the points       K  n × n   the kernel       m = K 1/n */
#include "baselines/kernel_matrix.h"

#include <cblas.h>
#include <limits.h>
#include <math.h>

static psdlab_status check_count(size_t count) {
    return count == 0 || count > INT_MAX ? psd_invalid("count must be between 1 and 2^31 - 1")
                                         : PSDLAB_OK;
}

/* Σ (Kᵢⱼ − Kⱼᵢ)² over i < j, in strips so that the rows stay in cache. */
static double asymmetry(psd_matrix k) {
    enum { STRIP = 8 };
    double sums[STRIP] = {0}, total = 0;
    for (size_t left = 0; left < k.cols; left += STRIP)
        for (size_t i = 0, end = psd_min(left + STRIP, k.cols); i < end; i++)
            for (size_t j = psd_max(left, i + 1); j < end; j++) {
                double gap = psd_column(k, j)[i] - psd_column(k, i)[j];
                sums[j - left] += gap * gap;
            }
    for (size_t j = 0; j < STRIP; j++)
        total += sums[j];
    return total;
}

psdlab_status psd_check_kernel(const double *kernel, size_t count, size_t rank) {
    psdlab_status status = check_count(count);
    if (status)
        return status;
    if (rank == 0 || rank > count)
        return psd_invalid("rank must be between 1 and the number of points");
    double size = psd_dot(kernel, kernel, count * count);
    if (!(size < 1e280))
        return psd_invalid("kernel holds NaN or Inf, or is too large to square");
    /* Loose enough for a kernel that was computed in single precision. */
    if (asymmetry(psd_view(kernel, count, count)) > 1e-11 * size)
        return psd_invalid("kernel is not symmetric");
    return PSDLAB_OK;
}

psdlab_status psdlab_gaussian_kernel(const double *points, size_t count, size_t dim, double gamma,
                                     double *kernel) {
    psdlab_status status = check_count(count);
    if (status || (status = psd_check_shape(dim, 1)))
        return status;
    if (!(gamma >= 0 && isfinite(gamma)))
        return psd_invalid("gamma must be finite and not negative");
    PSD_ARENA(arena);
    psd_matrix x = psd_take_matrix(&arena, dim, count), k = psd_view(kernel, count, count);
    double *mean = psd_take(&arena, double, dim), *norms = psd_take(&arena, double, count);
    if ((status = psd_arena_status(&arena)))
        return status;
    psd_copy(x, psd_view(points, dim, count));
    psd_centre(x, mean);
    if (!(psd_dot(x.at, x.at, dim * count) < 1e300))
        return psd_invalid("points hold NaN or Inf, or are too large to square");

    cblas_dsyrk(CblasColMajor, CblasUpper, CblasTrans, (int)count, (int)dim, 1, x.at, (int)dim, 0,
                kernel, (int)count);
    for (size_t j = 0; j < count; j++) {
        double *column = psd_column(k, j);
        norms[j] = column[j];
        column[j] = 1;
        for (size_t i = 0; i < j; i++) {
            double distance = norms[i] + norms[j] - 2 * column[i];
            /* Near points far from the mean cancel; their difference does not. */
            if (distance < 1e-3 * (norms[i] + norms[j]))
                distance = psd_kernels->squared_distance(points + i * dim, points + j * dim, dim);
            column[i] = psd_column(k, i)[j] = exp(-gamma * distance);
        }
    }
    return PSDLAB_OK;
}

/* Kᵢⱼ − (mᵢ + mⱼ) + mean(m), which is as symmetric as K is. */
psdlab_status psdlab_centre_kernel(double *kernel, size_t count) {
    psdlab_status status = psd_check_kernel(kernel, count, 1);
    if (status)
        return status;
    PSD_ARENA(arena);
    double *means = psd_take(&arena, double, count), overall = 0;
    if ((status = psd_arena_status(&arena)))
        return status;
    for (size_t j = 0; j < count; j++)
        psd_add_scaled(means, means, 1 / (double)count, kernel + j * count, count);
    for (size_t j = 0; j < count; j++)
        overall += means[j] / (double)count;
    for (size_t j = 0; j < count; j++)
        for (size_t i = 0; i < count; i++)
            kernel[j * count + i] += overall - (means[i] + means[j]);
    return PSDLAB_OK;
}
