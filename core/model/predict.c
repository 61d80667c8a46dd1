#include "model/predict.h"

#include "base/growth.h"

#include <string.h>

bool model_set_neighbours(Model *model, const Rows *rows, GError **error) {
    size_t rank = model->rank, count = 0;
    if (!rows->classes)
        return true;
    g_clear_pointer(&model->ballots, voters_free);
    g_clear_pointer(&model->neighbour_classes, g_free);
    g_clear_pointer(&model->neighbour_rows, g_free);
    if (!ALLOCATE(model->neighbour_classes, rows->count, error) ||
        !ALLOCATE(model->neighbour_rows, rows->count, error))
        return false;
    if (!model->has_queries) {
        g_free(model->neighbours);
        if (!ALLOCATE(model->neighbours, rows->count * rank, error) ||
            !model_transform(model, rows, model->neighbours, error))
            return false;
    }
    for (uint32_t i = 0; i < rows->count; i++) {
        if (rows->classes[i] == NO_CLASS)
            continue;
        if (count < i)
            memcpy(model->neighbours + count * rank, model->neighbours + i * rank,
                   rank * sizeof(double));
        model->neighbour_rows[count] = rows->picks ? rows->picks[i] : i;
        model->neighbour_classes[count++] = rows->classes[i];
    }
    model->neighbour_count = count;
    return true;
}

Rows model_neighbours(const Model *model) {
    return (Rows){model->neighbour_count,
                  model->rank,
                  model->neighbour_count,
                  model->neighbours,
                  .classes = model->neighbour_classes,
                  .class_count = model->class_count};
}

bool model_prepare_vote(Model *model, GError **error) {
    Rows neighbours = model_neighbours(model);
    g_clear_pointer(&model->ballots, voters_free);
    return !model->weights.bandwidth || !neighbours.count ||
           (model->ballots = voters_new(&neighbours, error));
}

bool model_can_predict(const Model *model, GError **error) {
    return model->type != MODEL_METRIC || model->neighbour_count ||
           fail_input(error,
                      "the model was learnt without labels, so it can transform but not predict");
}

static void take_winner(void *classes, size_t query, const Votes *votes) {
    ((uint32_t *)classes)[query] = votes_winner(votes);
}

bool model_classify(const Model *model, const double *z, size_t count, uint32_t *classes,
                    GError **error) {
    if (model->ballots)
        return model_poll(model, z, count, take_winner, classes, error);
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

static double log_sigmoid(double x) {
    return fmin(x, 0) - log1p(exp(-fabs(x)));
}

static void sigmoid_votes(Votes *votes, const double *z, size_t rank) {
    double largest = -INFINITY, total = 0;
    for (uint32_t c = 0; c < votes->count; c++) {
        votes->classes[c] = c;
        votes->shares[c] = log_sigmoid(rank > 1 ? z[c] : c ? z[0] : -z[0]);
        largest = fmax(largest, votes->shares[c]);
    }
    for (size_t c = 0; c < votes->count; c++)
        total += votes->shares[c] = exp(votes->shares[c] - largest);
    for (size_t c = 0; c < votes->count; c++)
        votes->shares[c] /= total;
}

bool model_poll(const Model *model, const double *z, size_t count, TakeVotes *take, void *context,
                GError **error) {
    if (model->ballots)
        return voters_poll(model->ballots, model->voters, model->weights, z, count, take, context,
                           error);
    g_autofree uint32_t *classes = g_new(uint32_t, model->class_count);
    g_autofree double *shares = g_new(double, model->class_count);
    Votes votes = {model->class_count, classes, shares};
    for (size_t i = 0; i < count; i++) {
        sigmoid_votes(&votes, z + i * model->rank, model->rank);
        take(context, i, &votes);
    }
    return true;
}

bool model_has_probabilities(const Model *model, GError **error) {
    if (!model->class_count)
        return fail_input(error, "the model has no classes, so it gives no probabilities");
    return (model->calibration.power > 0 && (model->ballots || model->type == MODEL_LOGISTIC)) ||
           fail_input(error, "the model gives no probabilities, since they were not calibrated on "
                             "held-out rows; fit it again on more rows, with the default vote and "
                             "with validation");
}

typedef struct {
    const Model *model;
    double *probabilities;
} Calibrating;

static void take_probabilities(void *context, size_t query, const Votes *votes) {
    const Model *model = ((Calibrating *)context)->model;
    double *out = ((Calibrating *)context)->probabilities + query * model->class_count, total = 0;
    Calibration calibration = model->calibration;
    double unvoted = pow(calibration.floor, calibration.power);
    for (size_t c = 0; c < model->class_count; c++)
        total += out[c] = votes->shares[c] > 0
                              ? pow(votes->shares[c] + calibration.floor, calibration.power)
                              : unvoted;
    for (size_t c = 0; c < model->class_count; c++)
        out[c] /= total;
}

bool model_probabilities(const Model *model, const double *z, size_t count, double *probabilities,
                         GError **error) {
    return model_poll(model, z, count, take_probabilities, &(Calibrating){model, probabilities},
                      error);
}

bool model_has_neighbours(const Model *model, size_t k, GError **error) {
    if (!model->neighbour_count)
        return fail_input(error, "the model keeps no training rows, so it has no neighbours");
    if (!model->neighbour_rows)
        return fail_input(error, "a model of format 1 does not number its rows; fit it again");
    return (k >= 1 && k <= MIN(model->neighbour_count, MOST_VOTERS)) ||
           fail_input(error, "the number of neighbours must be between 1 and %zu",
                      MIN(model->neighbour_count, (size_t)MOST_VOTERS));
}

bool model_nearest(const Model *model, const double *z, size_t count, size_t k,
                   psdlab_neighbour *nearest, GError **error) {
    return library_ok(psdlab_nearest(model->neighbours, model->neighbour_count, z, count,
                                     model->rank, k, nearest),
                      error);
}
