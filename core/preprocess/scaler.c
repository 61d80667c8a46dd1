#include "preprocess/scaler.h"

#include "base/growth.h"

#include <string.h>

bool scaler_init(Scaler *scaler, size_t dim, GError **error) {
    scaler->dim = dim;
    return ALLOCATE(scaler->fill, dim, error) && ALLOCATE(scaler->shift, dim, error) &&
           ALLOCATE(scaler->scale, dim, error);
}

bool scaler_copy(Scaler *copy, const Scaler *scaler, GError **error) {
    if (!scaler->dim)
        return true;
    if (!scaler_init(copy, scaler->dim, error))
        return false;
    memcpy(copy->fill, scaler->fill, scaler->dim * sizeof(double));
    memcpy(copy->shift, scaler->shift, scaler->dim * sizeof(double));
    memcpy(copy->scale, scaler->scale, scaler->dim * sizeof(double));
    if (!scaler->limits.low)
        return true;
    if (!limits_init(&copy->limits, scaler->dim, error))
        return false;
    memcpy(copy->limits.low, scaler->limits.low, scaler->dim * sizeof(double));
    memcpy(copy->limits.high, scaler->limits.high, scaler->dim * sizeof(double));
    copy->limits.drops = scaler->limits.drops;
    return true;
}

void scaler_clear(Scaler *scaler) {
    g_free(scaler->fill);
    g_free(scaler->shift);
    g_free(scaler->scale);
    limits_clear(&scaler->limits);
}

bool scaler_learn(Scaler *scaler, const Rows *rows, const char *word, GError **error) {
    bool is_robust = g_str_equal(word, "robust");
    if (is_robust && !limits_learn(&scaler->limits, rows, false, error))
        return false;
    g_autofree Moments *moments = column_moments(rows, &scaler->limits, error);
    if (!moments || !scaler_init(scaler, rows->dim, error))
        return false;
    bool is_standard = is_robust || g_str_equal(word, "standard"),
         is_rms = g_str_equal(word, "rms");
    bool centres = is_standard || g_str_equal(word, "centre");
    for (size_t j = 0; j < rows->dim; j++) {
        double mean = moments[j].mean, deviation = moments[j].deviation;
        double size = is_standard ? deviation : is_rms ? hypot(mean, deviation) : 1;
        scaler->fill[j] = mean;
        scaler->shift[j] = centres ? mean : 0;
        /* An overflow must reach the method as NaN, and not pass for a constant column. */
        scaler->scale[j] = !isfinite(size) ? NAN : size > 0 ? 1 / size : 0;
    }
    return true;
}

void scaler_apply(const Scaler *scaler, const Rows *rows, size_t first, size_t count,
                  double *features) {
    const Scaler own =
        *scaler; /* Writing a feature cannot change a copy, so the loop is quicker. */
    for (size_t i = first; i < first + count; i++, features += rows->dim) {
        RowView row = row_at(rows, i);
        const double *values = row.values;
        if (row.columns || !scaler->dim) {
            row_densify(row, rows->dim, features);
            values = features;
        }
        for (size_t j = 0; j < own.dim; j++)
            features[j] = scaler_value(&own, j, values[j]);
    }
}

Rows *scaler_rows(const Scaler *scaler, const Rows *rows, GError **error) {
    g_autoptr(Rows) scaled = rows_view(rows, "/scaled");
    if (!scaler->dim && rows_are_matrix(rows))
        return g_steal_pointer(&scaled);
    double *values = rows_take(scaled, rows->count, rows->dim * sizeof *values, error);
    if (!values)
        return NULL;
    scaler_apply(scaler, rows, 0, rows->count, values);
    scaled->stored = rows->count;
    scaled->values = values;
    scaled->row_starts = NULL;
    scaled->columns = scaled->picks = NULL;
    return g_steal_pointer(&scaled);
}

Rows *scaled_rows(const Rows *rows, const char *word, GError **error) {
    g_auto(Scaler) scaler = {0};
    return scaler_learn(&scaler, rows, word, error) ? scaler_rows(&scaler, rows, error) : NULL;
}
