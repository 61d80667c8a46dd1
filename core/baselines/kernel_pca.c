/* Kernel PCA: G = V √Λ for the top eigenpairs of K, the best PSD approximation of its rank. */
#include "base/eigen.h"
#include "baselines/kernel_matrix.h"

#include <math.h>

psdlab_status psdlab_kernel_pca(const double *kernel, size_t count, size_t rank, double *factor) {
    psdlab_status status = psd_check_kernel(kernel, count, rank);
    if (status)
        return status;
    PSD_ARENA(arena);
    psd_matrix g = psd_view(factor, count, rank), k = psd_view(kernel, count, count);
    double *values = psd_take(&arena, double, rank);
    if ((status = psd_arena_status(&arena)))
        return status;
    if ((status = psd_partial_eigen_dense(g, values, k)))
        return status;
    psd_fix_signs(g);
    for (size_t j = 0; j < rank; j++)
        psd_scale(psd_column(g, j), sqrt(fmax(values[j], 0)), count);
    return PSDLAB_OK;
}
