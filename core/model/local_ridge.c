#include "model/local_ridge.h"

#include "base/dense.h"

#include <lapacke.h>
#include <string.h>

void local_kernel_init(LocalKernel *local, const Rows *points, const double *query,
                       const psdlab_neighbour *nearest, size_t count, double *work) {
    size_t dim = points->dim;
    double width = 0, *kernel = local->kernel;
    local->count = count;
    for (size_t a = 0; a < count; a++) {
        for (size_t j = 0; j < dim; j++)
            work[a * dim + j] = points->values[nearest[a].index * dim + j] - query[j];
        width += 2 * nearest[a].distance / (double)count;
    }
    psd_gram(psd_view(kernel, count, count), psd_view(work, dim, count));
    for (size_t a = 0; a < count; a++) {
        local->to_query[a] = 1 + exp(-nearest[a].distance / width);
        kernel[a * count + a] = 2;
        for (size_t b = a + 1; b < count; b++) {
            double *entry = kernel + a * count + b;
            *entry = 1 + exp((2 * *entry - nearest[a].distance - nearest[b].distance) / width);
        }
    }
}

void local_ridge_weights(const LocalKernel *local, const double *sizes, double ridge,
                         double *weights) {
    size_t count = local->count;
    double system[RIDGE_POINTS * RIDGE_POINTS], sum = 0;
    memcpy(system, local->kernel, count * count * sizeof *system);
    memcpy(weights, local->to_query, count * sizeof *weights);
    for (size_t a = 0; a < count; a++)
        system[a * count + a] += ridge / sizes[a];
    int n = (int)count,
        failed = LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'L', n, 1, system, n, weights, n);
    for (size_t a = 0; a < count; a++)
        sum += weights[a];
    if (failed || !isfinite(sum))
        memset(weights, 0, count * sizeof *weights);
}
