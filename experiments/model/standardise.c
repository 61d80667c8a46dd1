#include "model/standardise.h"

#include "io/growth.h"

#include <math.h>
#include <string.h>

/* Of a column's non-zero values. Sums are of differences from the first, so that a large offset
 * costs no digits. */
typedef struct {
    double missing, count, first, sum, squares;
} Tally;

typedef struct {
    Tally *columns, label;
} Tallies;

static inline void tally_add(Tally *tally, double value) {
    if (isnan(value)) {
        tally->missing++;
    } else if (value != 0) {
        if (tally->count++ == 0)
            tally->first = value;
        tally->sum += value - tally->first;
        tally->squares += (value - tally->first) * (value - tally->first);
    }
}

static void tally_row(void *context, const StoredRow *row) {
    Tallies *tallies = context;
    tally_add(&tallies->label, row->label);
    for (size_t i = 0; i < row->count; i++)
        tally_add(&tallies->columns[row->columns ? row->columns[i] : i], row->values[i]);
}

typedef struct {
    double mean, deviation;
    double density, typical; /* the share of non-zero values, and their root mean square */
} Spread;

static Spread spread_of(const Tally *tally, size_t rows) {
    if (tally->count == 0)
        return (Spread){0};
    double density = tally->count / ((double)rows - tally->missing),
           offset = tally->sum / tally->count;
    double mean = tally->first + offset, variance = tally->squares / tally->count - offset * offset;
    double deviation = variance < 0 ? 0 : sqrt(variance);
    return (Spread){density * mean, sqrt(density) * hypot(deviation, sqrt(1 - density) * mean),
                    density, hypot(mean, deviation)};
}

static bool scale_column(Standardiser *standardiser, Model *model, uint32_t j, Spread spread,
                         GError **error) {
    /* By its deviation alone, a rare feature would be huge in the few rows that have it. */
    static const double LARGEST_TYPICAL = 3;
    bool is_common = spread.density > 0.5, is_centred = is_common || !standardiser->dealt->sparse;
    double size =
        is_common ? spread.deviation : fmax(spread.deviation, spread.typical / LARGEST_TYPICAL);
    if (!isfinite(spread.deviation))
        return fail_input(error, "feature %u has values too large to square; rescale it", j + 1);
    model->fill[j] = spread.mean;
    model->shift[j] = is_centred ? spread.mean : 0;
    model->scale[j] = size > 0 ? 1 / size : 0;
    double length = hypot(spread.deviation, spread.mean - model->shift[j]) * model->scale[j];
    standardiser->squared_length += length * length;
    standardiser->entries += is_centred ? 1 : spread.density;
    if (model->shift[j] != 0)
        g_array_append_val(standardiser->centred, j);
    return true;
}

bool standardiser_init(Standardiser *standardiser, Model *model, Dealt *dealt, GError **error) {
    *standardiser = (Standardiser){.model = model,
                                   .dealt = dealt,
                                   .label_scale = 1,
                                   .entries = 1,
                                   .loaded = G_MAXSIZE,
                                   .centred = g_array_new(false, false, sizeof(uint32_t)),
                                   .values = g_array_new(false, false, sizeof(double)),
                                   .columns = g_array_new(false, false, sizeof(uint32_t)),
                                   .row_starts = g_array_new(false, true, sizeof(size_t)),
                                   .labels = g_array_new(false, false, sizeof(double))};
    g_autofree Tally *columns = NULL;
    size_t dim = model->dim;
    const char *name = "the model";
    if (!array_resize(&columns, dim, sizeof *columns, name, error) ||
        !array_resize(&model->fill, dim, sizeof(double), name, error) ||
        !array_resize(&model->shift, dim, sizeof(double), name, error) ||
        !array_resize(&model->scale, dim, sizeof(double), name, error))
        return false;
    Tallies tallies = {.columns = memset(columns, 0, dim * sizeof *columns)};
    for (size_t bucket = 0; bucket < buckets_count(dealt->buckets); bucket++)
        if (!buckets_visit(dealt->buckets, bucket, tally_row, &tallies, error))
            return false;
    for (uint32_t j = 0; j < dim; j++)
        if (!scale_column(standardiser, model, j, spread_of(&columns[j], dealt->rows), error))
            return false;
    /* With a tenth of the length, the intercept is learnt quickly and hardly feels the penalty. */
    standardiser->constant = sqrt(fmax(standardiser->squared_length / 10, 1));
    standardiser->squared_length += standardiser->constant * standardiser->constant;
    if (dealt->label_type == LABEL_CLASS)
        return true;
    Spread label = spread_of(&tallies.label, dealt->rows);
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

static void put_sparse(Standardiser *standardiser, const StoredRow *row) {
    const Model *model = standardiser->model;
    const GArray *centred = standardiser->centred;
    guint at = standardiser->values->len, most = at + (guint)row->count + centred->len + 1;
    double *values = (double *)g_array_set_size(standardiser->values, most)->data;
    uint32_t *columns = (uint32_t *)g_array_set_size(standardiser->columns, most)->data;
    for (size_t i = 0, c = 0; i < row->count || c < centred->len; at++) {
        uint32_t own = i < row->count ? row->columns[i] : UINT32_MAX;
        uint32_t shifted = c < centred->len ? g_array_index(centred, uint32_t, c) : UINT32_MAX;
        columns[at] = MIN(own, shifted);
        c += shifted <= own;
        values[at] = model_scaled(model, columns[at], own <= shifted ? row->values[i++] : 0);
    }
    columns[at] = (uint32_t)model->dim;
    values[at++] = standardiser->constant;
    g_array_set_size(standardiser->values, at);
    g_array_append_vals(standardiser->row_starts, &(size_t){at}, 1);
}

static void put_row(void *context, const StoredRow *row) {
    Standardiser *standardiser = context;
    double label = (row->label - standardiser->label_shift) / standardiser->label_scale;
    g_array_append_val(standardiser->labels, label);
    if (row->columns) {
        put_sparse(standardiser, row);
        return;
    }
    guint at = standardiser->values->len;
    double *values =
        (double *)g_array_set_size(standardiser->values, at + (guint)row->count + 1)->data + at;
    for (size_t j = 0; j < row->count; j++)
        values[j] = model_scaled(standardiser->model, j, row->values[j]);
    values[row->count] = standardiser->constant;
}

bool standardiser_load(Standardiser *standardiser, size_t bucket, psdlab_samples *samples,
                       GError **error) {
    if (bucket != standardiser->loaded) {
        g_array_set_size(standardiser->values, 0);
        g_array_set_size(standardiser->labels, 0);
        g_array_set_size(standardiser->row_starts, 1);
        if (!buckets_visit(standardiser->dealt->buckets, bucket, put_row, standardiser, error))
            return false;
        standardiser->loaded = bucket;
    }
    *samples = (psdlab_samples){
        .count = standardiser->labels->len,
        .dim = standardiser->model->dim + 1,
        .values = (double *)standardiser->values->data,
        .labels = (double *)standardiser->labels->data,
        .row_starts = standardiser->dealt->sparse ? (size_t *)standardiser->row_starts->data : NULL,
        .columns = (uint32_t *)standardiser->columns->data};
    return true;
}
