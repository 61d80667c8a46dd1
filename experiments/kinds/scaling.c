#include "kinds/scaling.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* Sums are of differences from the column's first value. A constant column then gives exactly 0,
 * and a large offset costs no digits. */
typedef struct {
    double first, count, sum;
    double mean_difference, squares;
} Moments;

static Moments *column_moments(const double *features, size_t rows, size_t dim) {
    Moments *moments = g_new0(Moments, dim);
    for (const double *row = features; row < features + rows * dim; row += dim)
        for (size_t j = 0; j < dim; j++) {
            if (isnan(row[j]))
                continue;
            if (moments[j].count++ == 0)
                moments[j].first = row[j];
            moments[j].sum += row[j] - moments[j].first;
        }
    for (size_t j = 0; j < dim; j++)
        moments[j].mean_difference = moments[j].sum / fmax(moments[j].count, 1);
    for (const double *row = features; row < features + rows * dim; row += dim)
        for (size_t j = 0; j < dim; j++) {
            double deviation = (row[j] - moments[j].first) - moments[j].mean_difference;
            moments[j].squares += isnan(deviation) ? 0 : deviation * deviation;
        }
    return moments;
}

Scaling scaling_learn(const double *features, size_t rows, size_t dim, const char *word) {
    Scaling scaling = {dim, g_new(double, dim), g_new(double, dim), g_new(double, dim)};
    bool none = g_str_equal(word, "none"), standard = !none && !g_str_equal(word, "rms");
    g_autofree Moments *moments = column_moments(features, rows, dim);
    for (size_t j = 0; j < dim; j++) {
        double mean = moments[j].first + moments[j].mean_difference;
        double deviation = sqrt(moments[j].squares / fmax(moments[j].count, 1));
        double size = none ? 1 : standard ? deviation : hypot(mean, deviation);
        scaling.mean[j] = mean;
        scaling.shift[j] = standard ? mean : 0;
        /* An overflow must reach the method as NaN, not pass for a constant column. */
        scaling.factor[j] = !isfinite(size) ? NAN : size > 0 ? 1 / size : 0;
    }
    return scaling;
}

void scaling_apply(const Scaling *scaling, double *features, size_t rows) {
    for (double *row = features; row < features + rows * scaling->dim; row += scaling->dim)
        for (size_t j = 0; j < scaling->dim; j++) {
            double value = isnan(row[j]) ? scaling->mean[j] : row[j];
            row[j] = (value - scaling->shift[j]) * scaling->factor[j];
        }
}

void scaling_clear(Scaling *scaling) {
    g_free(scaling->mean);
    g_free(scaling->shift);
    g_free(scaling->factor);
}

void centre_rows(double *features, size_t rows, size_t dim) {
    g_auto(Scaling) scaling = scaling_learn(features, rows, dim, "none");
    memcpy(scaling.shift, scaling.mean, dim * sizeof(double));
    scaling_apply(&scaling, features, rows);
}
