#include "psd/precondition.h"

#include "base/factorise.h"

#include <cblas.h>

bool psd_invert_with_ridge(psd_matrix b, double ridge, psd_matrix scratch) {
    double added = ridge * cblas_dnrm2((int)(b.rows * b.cols), b.at, 1);
    if (!psd_inverse_cholesky(scratch, b, added)) {
        psd_set_identity(b);
        return false;
    }
    psd_multiply_nt(b, PSD_SET, 1, scratch, scratch);
    return added * psd_trace(b) > 0.5;
}

bool psd_precondition_shape(double *const *tangents, size_t count, size_t offset, psd_matrix root,
                            double ridge, double *scratch) {
    size_t r = root.cols;
    psd_matrix inverse = psd_view(scratch, r, r), spare = psd_view(scratch + r * r, r, r);
    psd_gram(inverse, root);
    bool ridge_matters = psd_invert_with_ridge(inverse, ridge, spare);
    for (size_t t = 0; t < count; t++) {
        psd_matrix k = psd_view(tangents[t] + offset, r, r);
        psd_multiply_nn(spare, PSD_SET, 1, inverse, k);
        psd_symmetrise(spare);
        psd_copy(k, spare);
    }
    return ridge_matters;
}
