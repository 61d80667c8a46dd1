#include "base/eigen.h"

#include <cblas.h>

void psd_fix_signs(psd_matrix vectors) {
    for (size_t j = 0; j < vectors.cols; j++) {
        double *vector = psd_column(vectors, j);
        if (vector[cblas_idamax((int)vectors.rows, vector, 1)] < 0)
            psd_scale(vector, -1, vectors.rows);
    }
}
