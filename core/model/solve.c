/* Runs a method on the clock, and shows its progress off it. */
#include "base/clock.h"
#include "base/dense.h"
#include "base/growth.h"
#include "base/matrix.h"
#include "model/learner.h"
#include "model/predict.h"

#include <string.h>

Task task_of(const Fit *fit) {
    const Estimator *estimator = fit->estimator;
    return (Task){.settings = estimator->settings,
                  .rows = fit->rows,
                  .queries = estimator->queries,
                  .context = estimator->context,
                  .random = estimator_stream(estimator, "solver", fit->stream)};
}

/* Gives the model the factor, in the coordinates of the rows. It takes `factor` over. */
static bool set_factor(const Fit *fit, double *factor, size_t rank, GError **error) {
    Model *model = fit->model;
    g_free(model->factor);
    model->factor = factor;
    model->rank = rank;
    if (!fit->basis)
        return true;
    g_autofree double *reduced = factor;
    size_t dim = model_width(model);
    if (!ALLOCATE(model->factor, dim * rank, error))
        return false;
    for (size_t k = 0; k < rank; k++)
        for (size_t s = 0; s < fit->basis_size; s++)
            psd_add_scaled(model->factor + k * dim, model->factor + k * dim,
                           reduced[k * fit->basis_size + s], fit->basis + s * dim, dim);
    return true;
}

static bool set_neighbours(const Fit *fit, GError **error) {
    Model *model = fit->model;
    if (model->type != MODEL_METRIC)
        return true;
    if (!model_set_neighbours(model, fit->given, error))
        return false;
    const Estimator *estimator = fit->estimator;
    Rows neighbours = model_neighbours(model);
    bool is_weighted = settings_is(estimator->problem, "vote", "weighted");
    /* A plain vote has no more voters than a class has members on average, or it could not win. */
    size_t usual =
        is_weighted ? WEIGHTED_VOTERS : CLAMP(neighbours.count / MAX(model->class_count, 1), 1, 5);
    model->voters =
        MIN(settings_size_or(estimator->problem, "neighbours", usual), neighbours.count);
    neighbours.groups = neighbours.count == fit->given->count ? fit->given->groups : NULL;
    return !is_weighted || !neighbours.count ||
           (choose_vote_weights(&model->weights, &neighbours, model->voters,
                                estimator_stream(estimator, "vote", estimator->fold), error) &&
            model_prepare_vote(model, error));
}

typedef struct {
    const Fit *fit;
    size_t size, rank;  /* of the factor */
    size_t next_step;   /* the next to show */
    size_t steps_shown; /* one more than the last shown */
    double resumed_at, seconds;
    size_t gradients_before, observations; /* the second is 0 if the method counts no gradients */
} Progress;

/* A step whose model cannot be made, say since it overflows, is passed over. */
static void show(Progress *progress, size_t step, const double *factor) {
    const Fit *fit = progress->fit;
    const Observer *observer = &fit->estimator->observer;
    double gradients = (double)(psdlab_gradient_count() - progress->gradients_before), *copy = NULL;
    if (observer->show && ALLOCATE(copy, progress->size, NULL) &&
        set_factor(fit, memcpy(copy, factor, progress->size * sizeof *copy), progress->rank,
                   NULL) &&
        set_neighbours(fit, NULL))
        observer->show(observer->context, fit->model, step, progress->seconds,
                       progress->observations ? gradients / (double)progress->observations : NAN);
    progress->steps_shown = step + 1;
    progress->next_step = step + (observer->every_step || step < 20 ? 1 : step / 8);
}

static bool watch(void *context, size_t step, const double *factor) {
    Progress *progress = context;
    if (step >= progress->next_step) {
        progress->seconds += processor_seconds() - progress->resumed_at;
        show(progress, step, factor);
        progress->resumed_at = processor_seconds();
    }
    return true;
}

typedef struct {
    psdlab_fit_report report;
    double seconds;
    double factor[];
} SharedSolution;

/* One solution serves a sweep over the rank, and `seconds` gains its time when it is used again.
 * Each repeat still solves, so that it has a time of its own. */
static bool fit_nested(const Estimator *estimator, const Task *task, Solution *solution,
                       double *seconds, GError **error) {
    enum { SHARED_RANK = 64 };
    size_t dim = task->observations.dim, rank = MAX(solution->rank, MIN(SHARED_RANK, dim));
    g_autofree char *name = g_strdup_printf("%s/%s %zu in repeat %zu", task->rows->key,
                                            estimator->method->name, rank, estimator->repeat);
    g_autofree char *key = settings_append(name, task->settings, "rank");
    const SharedSolution *shared = cache_find(estimator->cache, key);
    if (shared) {
        *seconds += shared->seconds;
    } else {
        g_autofree SharedSolution *fresh =
            array_new(sizeof *fresh + dim * rank * sizeof(double), 1, error);
        if (!fresh)
            return false;
        Solution wide = {.rank = rank, .factor = fresh->factor};
        double started = processor_seconds();
        if (!estimator->method->fit(task, &wide, error))
            return false;
        fresh->report = wide.report;
        fresh->seconds = processor_seconds() - started;
        shared = cache_keep(estimator->cache, key, g_steal_pointer(&fresh), g_free, dim * rank);
    }
    solution->report = shared->report;
    memcpy(solution->factor, shared->factor, dim * solution->rank * sizeof(double));
    return true;
}

static size_t observed_bytes(const psdlab_observations *data) {
    size_t rows = data->form == PSDLAB_VECTORS ? data->count : data->point_count;
    return sizeof(double) * (rows * data->dim + data->count) +
           (data->pairs ? (sizeof(psdlab_pair) + 1) * data->count : 0);
}

static bool run_method(const Fit *fit, Task task, Solution *solution, GError **error) {
    const Estimator *estimator = fit->estimator;
    const Method *method = estimator->method;
    bool iterates_here = method_takes_start(method) && method->input != INPUT_ALL;
    Progress progress = {.fit = fit,
                         .size = task.observations.dim * solution->rank,
                         .rank = solution->rank,
                         .gradients_before = psdlab_gradient_count(),
                         .observations =
                             method_has_key(method, "solver") ? task.observations.count : 0};
    if (estimator->observer.show && iterates_here)
        task.monitor = (psdlab_monitor){watch, &progress};
    if (estimator->measures_memory)
        psdlab_peak_memory();
    progress.resumed_at = processor_seconds();
    if (!(method->rank == RANK_NESTED && !estimator->measures_memory
              ? fit_nested(estimator, &task, solution, &progress.seconds, error)
              : method->fit(&task, solution, error)))
        return false;
    progress.seconds += processor_seconds() - progress.resumed_at;

    FitReport *report = fit->report;
    report->ending = solution->report.ending;
    report->iterations = solution->report.iterations;
    report->seconds = method->input == INPUT_ALL ? solution->seconds : progress.seconds;
    if (estimator->measures_memory && iterates_here)
        report->memory = psdlab_peak_memory() + observed_bytes(&task.observations);
    if (iterates_here)
        model_remark(fit->model, psdlab_ending_name(report->ending));
    model_remark(fit->model, solution->remarks);
    if (task.monitor.watch && report->ending != PSDLAB_DIVERGED &&
        report->iterations >= progress.steps_shown)
        show(&progress, report->iterations, solution->factor);
    return true;
}

bool solve(Fit *fit, Task task, size_t rank, double *start, GError **error) {
    Solution solution = {.rank = rank, .factor = start};
    bool solved = !fit->estimator->method->fit || run_method(fit, task, &solution, error);
    if (solution.embedding) {
        fit->model->neighbours = solution.embedding;
        fit->model->has_queries = true;
    }
    return set_factor(fit, solution.factor, solution.rank, solved ? error : NULL) && solved &&
           (fit->report->ending == PSDLAB_DIVERGED || set_neighbours(fit, error));
}
