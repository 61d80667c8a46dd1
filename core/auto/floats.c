#include "auto/floats.h"

#include <cblas.h>

void psd_float_product(psd_floats c, psd_update update, float scale, psd_floats a, psd_floats b,
                       psd_transposition form) {
    cblas_sgemm(CblasColMajor, form == PSD_TN ? CblasTrans : CblasNoTrans,
                form == PSD_NT ? CblasTrans : CblasNoTrans, (int)c.rows, (int)c.cols,
                (int)(form == PSD_TN ? a.rows : a.cols), scale, a.at, (int)a.rows, b.at,
                (int)b.rows, update == PSD_ADD ? 1.0F : 0.0F, c.at, (int)c.rows);
}

void psd_float_centre(psd_floats points, double *mean) {
    psd_zero(mean, points.rows);
    for (size_t j = 0; j < points.cols; j++)
        for (size_t i = 0; i < points.rows; i++)
            mean[i] += psd_float_column(points, j)[i];
    psd_scale(mean, 1 / (double)points.cols, points.rows);
    for (size_t j = 0; j < points.cols; j++)
        for (size_t i = 0; i < points.rows; i++)
            psd_float_column(points, j)[i] -= (float)mean[i];
}

void psd_narrow(float *to, const double *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] = (float)from[i];
}

void psd_widen(double *to, const float *from, size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] = from[i];
}
