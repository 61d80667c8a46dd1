/* Principal directions. With X the centred points (d × n), they are the top eigenvectors of X Xᵀ;
 * when d > n they are the columns of X V, normalised, for the top eigenvectors V of XᵀX. */
#include "base/eigen.h"

#include <cblas.h>
#include <limits.h>

psdlab_status psdlab_pca(const double *points, size_t count, size_t dim, size_t rank,
                         double *directions) {
    psdlab_status status = psd_check_shape(dim, rank);
    if (status)
        return status;
    if (count == 0 || count > INT_MAX)
        return psd_invalid("count must be between 1 and 2^31 - 1");
    PSD_ARENA(arena);
    bool wide = dim > count;
    size_t side = psd_min(dim, count), found = psd_min(rank, side);
    psd_matrix x = psd_take_matrix(&arena, dim, count), gram = psd_take_matrix(&arena, side, side);
    psd_matrix out = psd_view(directions, dim, rank);
    psd_matrix vectors = wide ? psd_take_matrix(&arena, side, found) : out;
    double *mean = psd_take(&arena, double, dim), *values = psd_take(&arena, double, found);
    if ((status = psd_arena_status(&arena)))
        return status;

    psd_copy(x, psd_view(points, dim, count));
    psd_centre(x, mean);
    cblas_dsyrk(CblasColMajor, CblasUpper, wide ? CblasTrans : CblasNoTrans, (int)side,
                (int)psd_max(dim, count), 1, x.at, (int)dim, 0, gram.at, (int)side);
    for (size_t j = 0; j < side; j++)
        for (size_t i = 0; i < j; i++)
            psd_column(gram, i)[j] = psd_column(gram, j)[i];
    if ((status = psd_partial_eigen_dense(vectors, values, gram)))
        return status;
    if (wide) {
        psd_zero(directions, dim * rank);
        psd_multiply_nn(psd_columns(out, 0, found), PSD_SET, 1, x, vectors);
        status = psd_orthonormalise(out);
    }
    psd_fix_signs(out);
    return status;
}
