#include "model/kept_fit.h"

#include "base/growth.h"
#include "model/predict.h"
#include "model/validation.h"
#include "preprocess/copies.h"
#include "preprocess/folds.h"

#include <string.h>

static bool is_labelled(const Rows *rows, size_t row) {
    return rows->classes ? rows->classes[row] != NO_CLASS
                         : !rows->targets || !isnan(rows->targets[row]);
}

/* In a random order, since files are often sorted by class. */
static Rows *labelled_rows(const Estimator *estimator, const Rows *rows, GError **error) {
    g_autofree uint32_t *order = NULL;
    if (!ALLOCATE(order, rows->count, error))
        return NULL;
    psdlab_random random = estimator_stream(estimator, "split", 0);
    psdlab_random_order(&random, (uint32_t)rows->count, order);
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++)
        if (is_labelled(rows, order[i]))
            order[count++] = order[i];
    if (!count)
        fail_input(error, "%s has no labelled row", estimator->name);
    return count ? rows_select(rows, order, count, "", error) : NULL;
}

static void swap(void *array, size_t i, size_t j, size_t size, void *spare) {
    memcpy(spare, (char *)array + i * size, size);
    memmove((char *)array + i * size, (char *)array + j * size, size);
    memcpy((char *)array + j * size, spare, size);
}

/* A tie in distance goes to the earlier neighbour, so their order must not follow the classes. */
static bool shuffle_neighbours(Model *model, psdlab_random random, GError **error) {
    g_autofree double *spare = g_new(double, model->rank);
    for (size_t i = model->neighbour_count; i-- > 1;) {
        size_t j = psdlab_random_below(&random, (uint32_t)i + 1);
        swap(model->neighbour_classes, i, j, sizeof(uint32_t), spare);
        swap(model->neighbour_rows, i, j, sizeof(uint32_t), spare);
        swap(model->neighbours, i, j, model->rank * sizeof(double), spare);
    }
    return model_prepare_vote(model, error);
}

static Model *fit_rows(const Estimator *estimator, const Rows *rows, FitReport *report,
                       GError **error) {
    /* Pairs name rows, so those stay in their order. */
    if (rows->pair_count)
        return estimator_fit(estimator, rows, report, error);
    g_autoptr(Rows) shuffled =
        rows->stream ? rows_view(rows, "") : labelled_rows(estimator, rows, error);
    if (!shuffled)
        return NULL;
    /* A method that takes raw rows shuffles them itself, and would have to copy picked ones. */
    bool stays = estimator->method->input == INPUT_RAW && shuffled->count == rows->count &&
                 !settings_find(estimator->settings, "tune_folds");
    const Rows *training = stays ? rows : shuffled;
    bool has_labels = rows->classes || (estimator->learner == &linear_learner);
    bool validates = has_labels && settings_is(estimator->problem, "validate", "yes");
    if (validates && !groups_hold_whole_classes(shuffled))
        return fit_with_validation(estimator, training, shuffled, report, error);
    Model *model = estimator_fit(estimator, training, report, error);
    if (model && validates)
        model_remark(model,
                     "no held-out score, since a held-out group takes its whole class with it");
    return model;
}

Model *fit_to_keep(const Estimator *estimator, const Rows *given,
                   void (*warn)(void *context, const char *text), void *context, GError **error) {
    bool is_short = given->stream && given->stream->chunks == 1;
    g_autoptr(Rows) rows = is_short ? rows_of_chunk(given, 0, error) : rows_view(given, "");
    if (!rows)
        return NULL;
    g_autofree uint32_t *groups = NULL;
    size_t copies = 0;
    if (!rows->stream && !rows->pair_count &&
        settings_is(estimator->problem, "copies", "together") &&
        !group_copies(rows, &groups, &copies, error))
        return NULL;
    rows->groups = groups ?: rows->groups;
    g_autofree char *note = copies_note(copies, rows->count);
    if (note && warn)
        warn(context, note);
    g_auto(FitReport) report = {0};
    g_autoptr(Model) model = fit_rows(estimator, rows, &report, error);
    if (model && report.ending == PSDLAB_DIVERGED) {
        fail_work(error, "%s diverged%s", estimator->method->name,
                  method_has_key(estimator->method, "c") ? "; set a smaller step" : "");
        return NULL;
    }
    return model && shuffle_neighbours(model, estimator_stream(estimator, "neighbours", 0), error)
               ? g_steal_pointer(&model)
               : NULL;
}
