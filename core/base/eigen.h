/* A few top eigenpairs of a large symmetric matrix. The same input gives the same output. */
#pragma once

#include "base/factorise.h"

/* A symmetric matrix A, known by its products. */
typedef struct {
    /* out = A X, for an X of any number of columns. */
    void (*apply)(const void *context, psd_matrix out, psd_matrix x);
    const void *context;
} psd_operator;

/* The largest vectors.cols eigenvalues, falling, each as often as it occurs, and orthonormal
 * eigenvectors with ‖A v − λ v‖ ≤ tolerance ‖A‖. */
psdlab_status psd_partial_eigen(psd_matrix vectors, double *values, psd_operator a,
                                double tolerance);

/* The same, to rounding, for a stored matrix. It reads both triangles and changes neither. */
psdlab_status psd_partial_eigen_dense(psd_matrix vectors, double *values, psd_matrix symmetric);

/* Makes each column's largest entry positive. An eigenvector's sign is arbitrary; fixing it makes
 * results comparable between libraries. */
void psd_fix_signs(psd_matrix vectors);
