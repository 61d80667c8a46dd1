#include "psd/evening.h"

#include "base/factorise.h"

#include <cblas.h>

bool psd_invert_with_ridge(psd_matrix b, double ridge, psd_matrix scratch) {
    double added = ridge * cblas_dnrm2((int)(b.rows * b.cols), b.at, 1);
    psd_copy(scratch, b);
    for (size_t j = 0; j < b.cols; j++)
        psd_column(scratch, j)[j] += added;
    if (!psd_inverse_cholesky(scratch)) {
        psd_set_identity(b);
        return false;
    }
    psd_multiply_nt(b, PSD_SET, 1, scratch, scratch);
    return added * psd_trace(b) > 0.5;
}

void psd_even_out_shape(psd_matrix k, psd_matrix inverse, psd_matrix scratch) {
    psd_multiply_nn(scratch, PSD_SET, 1, inverse, k);
    psd_symmetrise(scratch);
    psd_copy(k, scratch);
}
