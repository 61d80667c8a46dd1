#include "model/model.h"

#include "base/growth.h"
#include "preprocess/hashing.h"

#include <string.h>

enum { BATCH_VALUES = 1 << 18, WIDEST_DENSIFIED = 1024 };

Model *model_new(ModelType type, size_t dim) {
    Model model = {.type = type,
                   .remarks = g_strdup(""),
                   .class_names = g_ptr_array_new_with_free_func(g_free),
                   .dim = dim};
    return g_memdup2(&model, sizeof model);
}

void model_free(Model *model) {
    if (!model)
        return;
    g_free(model->method);
    g_free(model->remarks);
    schema_clear(&model->schema);
    g_ptr_array_unref(model->class_names);
    scaler_clear(&model->scaler);
    g_free(model->factor);
    g_free(model->intercept);
    g_free(model->neighbours);
    g_free(model->neighbour_classes);
    g_free(model->neighbour_rows);
    voters_free(model->ballots);
    g_free(model);
}

void model_set_names(Model *model, Schema *schema, GPtrArray *class_names) {
    model->schema = *schema;
    *schema = (Schema){0};
    g_ptr_array_unref(model->class_names);
    model->class_names = g_ptr_array_ref(class_names);
}

void model_remark(Model *model, const char *remark) {
    g_autofree char *before = model->remarks;
    model->remarks = g_strconcat(before, *before && *remark ? "; " : "", remark, NULL);
}

const char *model_type_name(ModelType type) {
    return (const char *[]){"metric", "logistic", "squared", "quadratic", "kernel"}[type];
}

size_t model_width(const Model *model) {
    return model->is_hashed ? HASHED_DIM : model->dim;
}

Rows *model_inputs(const Model *model, const Rows *rows, GError **error) {
    g_autoptr(Rows) hashed = model->is_hashed ? hashed_rows(rows, error) : NULL;
    return hashed || !model->is_hashed ? scaler_rows(&model->scaler, hashed ?: rows, error) : NULL;
}

static bool embed_dense(const Model *model, const Rows *rows, double *z, GError **error) {
    size_t dim = rows->dim, batch = MIN(BATCH_VALUES / dim + 1, rows->count);
    if (!model->factor) {
        scaler_apply(&model->scaler, rows, 0, rows->count, z);
        return true;
    }
    if (!model->scaler.dim && rows_are_matrix(rows))
        return library_ok(
            psdlab_embed(rows->values, rows->count, dim, model->rank, model->factor, z), error);
    g_autofree double *scaled = NULL;
    if (!ALLOCATE(scaled, batch * dim, error))
        return false;
    for (size_t first = 0; first < rows->count; first += batch) {
        size_t count = MIN(batch, rows->count - first);
        scaler_apply(&model->scaler, rows, first, count, scaled);
        if (!library_ok(psdlab_embed(scaled, count, dim, model->rank, model->factor,
                                     z + first * model->rank),
                        error))
            return false;
    }
    return true;
}

/* What a stored entry adds to its scaled feature, beside that of a zero. */
static double scaled_entry(const Scaler *scaler, size_t j, double x) {
    if (!scaler->dim)
        return isnan(x) ? 0 : x;
    return scaler_value(scaler, j, x) - scaler_value(scaler, j, 0);
}

/* z is that of a row of zeros, plus a term for each entry. */
static bool embed_sparse(const Model *model, const Rows *rows, double *z, GError **error) {
    const Scaler *scaler = &model->scaler;
    size_t dim = rows->dim, rank = model->rank;
    g_autofree double *origin = NULL;
    if (!ALLOCATE(origin, rank, error))
        return false;
    for (size_t j = 0; j < scaler->dim; j++) {
        double zero = scaler_value(scaler, j, 0);
        for (size_t k = 0; zero != 0 && k < rank; k++)
            origin[k] += zero * model->factor[k * dim + j];
    }
    for (size_t i = 0; i < rows->count; i++, z += rank) {
        RowView row = row_at(rows, i);
        memcpy(z, origin, rank * sizeof *z);
        for (size_t at = 0; row.columns && at < row.count; at++) {
            double amount = scaled_entry(scaler, row.columns[at], row.values[at]);
            for (size_t k = 0; k < rank; k++)
                z[k] += amount * model->factor[k * dim + row.columns[at]];
        }
    }
    return true;
}

bool model_transform(const Model *model, const Rows *rows, double *z, GError **error) {
    if (!rows->count)
        return true;
    g_autoptr(Rows) hashed = NULL;
    if (model->is_hashed && !(rows = hashed = hashed_rows(rows, error)))
        return false;
    /* The model's width decides, so that a row has the same z among any others. */
    bool stays_sparse = rows->row_starts && model->factor && rows->dim > WIDEST_DENSIFIED;
    if (!(stays_sparse ? embed_sparse : embed_dense)(model, rows, z, error))
        return false;
    bool is_finite = true;
    for (size_t i = 0; i < rows->count; i++, z += model->rank)
        for (size_t k = 0; k < model->rank; k++) {
            z[k] += model->intercept ? model->intercept[k] : 0;
            is_finite &= isfinite(z[k]) != 0;
        }
    return is_finite ||
           fail_input(error, "a row's values are too large for the model: its result overflows");
}
