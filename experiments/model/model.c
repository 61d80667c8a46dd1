#include "model/model.h"

#include "io/growth.h"
#include "kinds/kind.h"

#include <math.h>
#include <string.h>

enum { VOTERS = 5, BATCH_VALUES = 1 << 20, MOST_BATCH_ROWS = 4096 };

Model *model_new(ModelType type, Dataset *dataset) {
    Model model = {.type = type,
                   .schema = dataset->schema,
                   .class_names = g_ptr_array_ref(dataset->class_names),
                   .dim = dataset->dim};
    dataset->schema = (Schema){0};
    return g_memdup2(&model, sizeof model);
}

void model_free(Model *model) {
    g_free(model->method);
    g_free(model->remarks);
    schema_clear(&model->schema);
    g_ptr_array_unref(model->class_names);
    g_free(model->fill);
    g_free(model->shift);
    g_free(model->scale);
    g_free(model->factor);
    g_free(model->intercept);
    g_free(model->neighbours);
    g_free(model->neighbour_classes);
    g_free(model);
}

const char *model_type_name(ModelType type) {
    return (const char *[]){"metric", "logistic", "squared"}[type];
}

/* z += amount · Gᵀ eⱼ */
static void add_feature(const Model *model, size_t j, double amount, double *z) {
    if (!model->factor)
        z[j] += amount;
    for (size_t k = 0; model->factor && k < model->rank; k++)
        z[k] += amount * model->factor[k * model->dim + j];
}

static void embed_dense(const Model *model, const double *features, size_t count, double *scaled,
                        double *z) {
    size_t dim = model->dim;
    double *out = model->factor ? scaled : z;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < dim; j++)
            out[i * dim + j] = model_scaled(model, j, features[i * dim + j]);
    if (model->factor)
        psdlab_embed(scaled, count, dim, model->rank, model->factor, z);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < model->rank; k++)
            z[i * model->rank + k] += model->intercept[k];
}

/* `origin` is z of a row of zeros. */
static void embed_sparse(const Model *model, const Dataset *rows, size_t row, const double *origin,
                         double *z) {
    memcpy(z, origin, model->rank * sizeof *z);
    for (size_t at = rows->row_starts[row]; at < rows->row_starts[row + 1]; at++) {
        size_t j = rows->columns[at];
        add_feature(model, j, model_scaled(model, j, rows->entries[at]) - model_scaled(model, j, 0),
                    z);
    }
}

static bool check_finite(const double *z, size_t count, GError **error) {
    for (size_t i = 0; i < count; i++)
        if (!isfinite(z[i]))
            return fail_input(error,
                              "a row's values are too large for the model: its result overflows");
    return true;
}

bool model_embed(const Model *model, const Dataset *rows, TakeEmbedded take, void *context,
                 GError **error) {
    size_t rank = model->rank, dim = model->dim;
    size_t fitting = BATCH_VALUES / (rows->features ? MAX(dim, rank) : rank),
           batch = CLAMP(fitting, 1, MOST_BATCH_ROWS);
    g_autofree double *z = g_new0(double, batch *rank);
    g_autofree double *scaled = rows->features ? g_new(double, batch *dim) : NULL;
    g_autofree double *origin = g_memdup2(model->intercept, rank * sizeof(double));
    for (size_t j = 0; !rows->features && j < dim; j++)
        if (model->shift[j] != 0)
            add_feature(model, j, model_scaled(model, j, 0), origin);
    for (size_t first = 0; first < rows->rows; first += batch) {
        size_t count = MIN(batch, rows->rows - first);
        if (rows->features)
            embed_dense(model, rows->features + first * dim, count, scaled, z);
        for (size_t i = 0; !rows->features && i < count; i++)
            embed_sparse(model, rows, first + i, origin, z + i * rank);
        if (!check_finite(z, count * rank, error) || !take(context, rows, first, count, z, error))
            return false;
    }
    return true;
}

typedef struct {
    Model *model;
    const uint32_t *place; /* of each labelled row in turn */
} Placing;

static bool place_neighbours(void *context, const Dataset *rows, size_t first, size_t count,
                             const double *z, GError **error G_GNUC_UNUSED) {
    Placing *placing = context;
    Model *model = placing->model;
    for (size_t i = 0; i < count; i++) {
        if (rows->classes[first + i] == NO_CLASS)
            continue;
        size_t place = *placing->place++;
        model->neighbour_classes[place] = rows->classes[first + i];
        memcpy(model->neighbours + place * model->rank, z + i * model->rank,
               model->rank * sizeof *z);
    }
    return true;
}

bool model_set_neighbours(Model *model, const Dataset *dataset, uint64_t seed, GError **error) {
    size_t count = 0;
    for (size_t row = 0; dataset->classes && row < dataset->rows; row++)
        count += dataset->classes[row] != NO_CLASS;
    if (!count)
        return true;
    /* No more voters than a class has members on average, or it could not win. */
    model->voters = MIN(VOTERS, count / model->class_names->len);
    model->neighbour_count = count;
    model->neighbour_classes = g_new(uint32_t, count);
    /* A tie in distance goes to the earlier neighbour, and files are often sorted by class. */
    g_autofree uint32_t *order = g_new(uint32_t, count);
    psdlab_random random = psdlab_random_stream(seed, "neighbours", 0);
    psdlab_random_order(&random, (uint32_t)count, order);
    return array_resize(&model->neighbours, count, model->rank * sizeof(double), "the model",
                        error) &&
           model_embed(model, dataset, place_neighbours, &(Placing){model, order}, error);
}

bool model_classify(const Model *model, const double *z, size_t count, uint32_t *classes,
                    GError **error) {
    if (model->type == MODEL_METRIC)
        return library_ok(psdlab_knn_classify(model->neighbours, model->neighbour_classes,
                                              model->neighbour_count, z, count, model->rank,
                                              model->voters, classes),
                          error);
    for (size_t i = 0; i < count; i++, z += model->rank) {
        classes[i] = model->rank == 1 && z[0] > 0;
        for (uint32_t k = 1; k < model->rank; k++)
            if (z[k] > z[classes[i]])
                classes[i] = k;
    }
    return true;
}
