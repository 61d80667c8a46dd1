#include "preprocess/standardise.h"

static bool scale_column(Standardiser *standardiser, Scaler *scaler, uint32_t j, Moments column,
                         GError **error) {
    if (!isfinite(column.deviation))
        return fail_input(error, "feature %u has values too large to square; rescale it", j + 1);
    standardiser->dropped += column.dropped;
    if (column.density == 0) {
        standardiser->entries += !standardiser->stream.is_sparse;
        return true;
    }
    /* By its deviation alone, a rare feature would be huge in the few rows that have it. */
    static const double LARGEST_TYPICAL = 3;
    double typical = hypot(column.mean, column.deviation) / sqrt(column.density);
    bool is_common = column.density > 0.5,
         is_centred = is_common || !standardiser->stream.is_sparse;
    double size = is_common ? column.deviation : fmax(column.deviation, typical / LARGEST_TYPICAL);
    scaler->fill[j] = column.mean;
    scaler->shift[j] = is_centred ? column.mean : 0;
    scaler->scale[j] = size > 0 ? 1 / size : 0;
    double length = hypot(column.deviation, column.mean - scaler->shift[j]) * scaler->scale[j];
    standardiser->squared_length += length * length;
    standardiser->entries += is_centred ? 1 : column.density;
    if (scaler->shift[j] != 0)
        g_array_append_val(standardiser->centred, j);
    return true;
}

bool standardiser_init(Standardiser *standardiser, Scaler *scaler, const Rows *rows,
                       GError **error) {
    *standardiser = (Standardiser){.rows = rows,
                                   .stream = rows_stream(rows),
                                   .scaler = scaler,
                                   .label_scale = 1,
                                   .entries = 1,
                                   .loaded = G_MAXSIZE,
                                   .centred = g_array_new(false, false, sizeof(uint32_t)),
                                   .values = g_array_new(false, false, sizeof(double)),
                                   .columns = g_array_new(false, false, sizeof(uint32_t)),
                                   .row_starts = g_array_new(false, true, sizeof(size_t)),
                                   .labels = g_array_new(false, false, sizeof(double))};
    /* A target may follow a feature far into its tail, so winsorising would bias a regression. */
    if (!limits_learn(&scaler->limits, rows, !rows->class_count, error))
        return false;
    g_autofree Moments *moments = column_moments(rows, &scaler->limits, error);
    if (!moments || !scaler_init(scaler, rows->dim, error))
        return false;
    for (uint32_t j = 0; j < rows->dim; j++)
        if (!scale_column(standardiser, scaler, j, moments[j], error))
            return false;
    /* With a tenth of the length, the intercept is learnt quickly and hardly feels the penalty. */
    standardiser->constant = sqrt(fmax(standardiser->squared_length / 10, 1));
    standardiser->squared_length += standardiser->constant * standardiser->constant;
    if (rows->class_count)
        return true;
    Moments label = moments[rows->dim];
    standardiser->label_shift = label.mean;
    standardiser->label_scale = label.deviation > 0 ? label.deviation : 1;
    return isfinite(label.deviation) ||
           fail_input(error, "the labels are too large to square; rescale them");
}

void standardiser_clear(Standardiser *standardiser) {
    GArray *arrays[] = {standardiser->centred, standardiser->values, standardiser->columns,
                        standardiser->row_starts, standardiser->labels};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_clear_pointer(&arrays[i], g_array_unref);
}

static void put_sparse(Standardiser *standardiser, RowView row) {
    const Scaler *scaler = standardiser->scaler;
    const GArray *centred = standardiser->centred;
    guint at = standardiser->values->len, most = at + (guint)row.count + centred->len + 1;
    double *values = (double *)g_array_set_size(standardiser->values, most)->data;
    uint32_t *columns = (uint32_t *)g_array_set_size(standardiser->columns, most)->data;
    for (size_t i = 0, c = 0; i < row.count || c < centred->len; at++) {
        uint32_t own = i < row.count ? row.columns[i] : UINT32_MAX;
        uint32_t shifted = c < centred->len ? g_array_index(centred, uint32_t, c) : UINT32_MAX;
        columns[at] = MIN(own, shifted);
        c += shifted <= own;
        values[at] = scaler_value(scaler, columns[at], own <= shifted ? row.values[i++] : 0);
    }
    columns[at] = (uint32_t)scaler->dim;
    values[at++] = standardiser->constant;
    g_array_set_size(standardiser->values, at);
    g_array_append_vals(standardiser->row_starts, &(size_t){at}, 1);
}

static void put_row(void *context, RowView row, double given_label) {
    Standardiser *standardiser = context;
    double label = (given_label - standardiser->label_shift) / standardiser->label_scale;
    g_array_append_val(standardiser->labels, label);
    if (row.columns) {
        put_sparse(standardiser, row);
        return;
    }
    guint at = standardiser->values->len;
    double *values =
        (double *)g_array_set_size(standardiser->values, at + (guint)row.count + 1)->data + at;
    for (size_t j = 0; j < row.count; j++)
        values[j] = scaler_value(standardiser->scaler, j, row.values[j]);
    values[row.count] = standardiser->constant;
}

bool standardiser_load(Standardiser *standardiser, size_t chunk, psdlab_samples *samples,
                       GError **error) {
    if (chunk != standardiser->loaded) {
        g_array_set_size(standardiser->values, 0);
        g_array_set_size(standardiser->labels, 0);
        g_array_set_size(standardiser->row_starts, 1);
        if (!stream_visit(&standardiser->stream, chunk, put_row, standardiser, error))
            return false;
        standardiser->loaded = chunk;
    }
    *samples = (psdlab_samples){.count = standardiser->labels->len,
                                .dim = standardiser->scaler->dim + 1,
                                .values = (double *)standardiser->values->data,
                                .labels = (double *)standardiser->labels->data,
                                .row_starts = standardiser->stream.is_sparse
                                                  ? (size_t *)standardiser->row_starts->data
                                                  : NULL,
                                .columns = (uint32_t *)standardiser->columns->data};
    return true;
}
