/* K = ΦᵀΦ by Cholesky with pivoting, which stops at K's numerical rank. */
#include "base/dense.h"

#include <lapacke.h>
#include <limits.h>

psdlab_status psdlab_kernel_features(double *kernel, size_t count, double *features, size_t *dim) {
    if (count == 0 || count > INT_MAX || !psd_all_finite(kernel, count * count))
        return psd_invalid("kernel must be finite, and count between 1 and 2^31 - 1");
    PSD_ARENA(arena);
    int *pivots = psd_take(&arena, int, count), rank = 0;
    double *work = psd_take(&arena, double, 2 * count);
    psdlab_status status = psd_arena_status(&arena);
    if (status)
        return status;
    LAPACKE_dpstrf_work(LAPACK_COL_MAJOR, 'U', (int)count, kernel, (int)count, pivots, &rank, -1,
                        work);
    if (rank == 0)
        return psd_invalid("kernel has no positive diagonal entry");
    *dim = (size_t)rank;
    for (size_t j = 0; j < count; j++)
        for (size_t k = 0; k < *dim; k++)
            features[(size_t)(pivots[j] - 1) * *dim + k] = k <= j ? kernel[j * count + k] : 0;
    return PSDLAB_OK;
}
