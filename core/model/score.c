#include "model/score.h"

#include "base/growth.h"
#include "model/predict.h"

#include <string.h>

double *model_embedding(const Model *model, const Rows *rows, GError **error) {
    g_autofree double *z = NULL;
    size_t size = rows->count * model->rank;
    if (!ALLOCATE(z, size, error))
        return NULL;
    if (model->has_queries)
        memcpy(z, model->neighbours + model->neighbour_count * model->rank, size * sizeof *z);
    else if (!model_transform(model, rows, z, error))
        return NULL;
    return g_steal_pointer(&z);
}

bool model_predict_classes(const Model *model, const Rows *rows, uint32_t *classes,
                           GError **error) {
    g_autofree double *z = model_embedding(model, rows, error);
    return z && (!rows->count || model_classify(model, z, rows->count, classes, error));
}

psdlab_observations quadratic_observations(const Rows *rows) {
    return (psdlab_observations){.form = PSDLAB_VECTORS,
                                 .dim = rows->dim,
                                 .count = rows->count,
                                 .inputs = rows->values,
                                 .targets = rows->targets};
}

/* An overflow is no failure here: it shows in the loss. */
static bool quadratic_loss(const Model *model, const Rows *rows, double *loss, GError **error) {
    g_autoptr(Rows) inputs = model_inputs(model, rows, error);
    if (!inputs)
        return false;
    psdlab_observations observed = quadratic_observations(inputs);
    double cost = NAN;
    bool ok = library_ok(psdlab_cost(&observed, model->rank, model->factor, &cost, NULL), error);
    *loss = (double)rows->count * (2 * cost);
    return ok;
}

bool model_loss(const Model *model, const Rows *rows, double *loss, GError **error) {
    if (model->type == MODEL_QUADRATIC)
        return quadratic_loss(model, rows, loss, error);
    g_autofree double *z = NULL;
    g_autofree uint32_t *predicted = NULL;
    if (rows->classes ? !ALLOCATE(predicted, rows->count, error) ||
                            !model_predict_classes(model, rows, predicted, error)
                      : !(z = model_embedding(model, rows, error)))
        return false;
    *loss = 0;
    for (size_t i = 0; i < rows->count; i++)
        *loss += rows->classes ? predicted[i] != rows->classes[i] : pow(z[i] - rows->targets[i], 2);
    return true;
}
