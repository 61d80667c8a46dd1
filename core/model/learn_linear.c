/* Learns a linear model with an intercept, in memory that does not grow with the rows. */
#include "base/growth.h"
#include "methods/sgd.h"
#include "model/learner.h"

static size_t rank_of(const Estimator *estimator G_GNUC_UNUSED, const Rows *rows) {
    return rows->class_count > 2 ? rows->class_count : 1;
}

/* The scaler takes three numbers for each feature. */
static double numbers(const Estimator *estimator, const Rows *rows) {
    size_t vectors = rank_of(estimator, rows);
    return (double)rows->dim *
           (double)(3 + vectors + linear_model_numbers(estimator->settings, vectors));
}

/* The last weight of each vector becomes the intercept, and a target gets its units back. */
static void unpack_weights(Model *model, const Standardiser *data) {
    size_t dim = model->dim;
    model->intercept = g_new(double, model->rank);
    for (size_t k = 0; k < model->rank; k++) {
        const double *weights = model->factor + k * (dim + 1);
        model->intercept[k] = data->label_shift + data->label_scale * data->constant * weights[dim];
        for (size_t j = 0; j < dim; j++)
            model->factor[k * dim + j] = data->label_scale * weights[j];
    }
}

static bool fit_linear(Fit *fit, GError **error) {
    Model *model = fit->model;
    model->type = fit->rows->class_count ? MODEL_LOGISTIC : MODEL_SQUARED;
    size_t vectors = rank_of(fit->estimator, fit->rows);
    g_auto(Standardiser) data = {0};
    double *weights = NULL;
    if (!standardiser_init(&data, &model->scaler, fit->rows, error) ||
        !ALLOCATE(weights, vectors * (model->dim + 1), error))
        return false;
    Task task = task_of(fit);
    task.samples = &data;
    task.random = psdlab_random_stream(fit->estimator->seed, "sgd", fit->estimator->repeat - 1);
    if (!solve(fit, task, vectors, weights, error))
        return false;
    unpack_weights(model, &data);
    g_autofree char *remark = g_strdup_printf(
        "values far beyond their columns' others count as missing: %zu", data.dropped);
    model_remark(model, data.dropped ? remark : "");
    if (model->type == MODEL_LOGISTIC)
        model->calibration = (Calibration){.power = 1};
    return true;
}

const Learner linear_learner = {MODEL_SQUARED, linear_params, feature_count,   rank_of,
                                numbers,       fit_linear,    validate_on_rows};
