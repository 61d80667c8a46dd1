/* Moves a given kernel's points so that pairs of one class come closer and others part. */
#include "model/learner.h"
#include "preprocess/kernel.h"

const Param margin_params[] = {
    {"margin", PARAM_REAL, "0.25",
     .help = "a pair's bound is its given squared distance times 1 - margin, or 1 + margin",
     .min = 0, .max = 1},
    {0},
};

static const Param start_params[] = {
    {"start", PARAM_WORD, "pca", .help = "the first factor; pca is kernel PCA",
     .words = "pca|identity|gaussian"},
    {0},
};

static size_t point_count(const Rows *rows) {
    return rows->count;
}

static bool is_linear(const Estimator *estimator) {
    return settings_is(estimator->problem, "kernel", "linear");
}

static bool needs_matrix(const Method *method) {
    return method->input == INPUT_KERNEL || method->input == INPUT_ALL;
}

static size_t rank_of(const Estimator *estimator, const Rows *rows) {
    enum { USUAL_RANK = 32 };
    size_t usual = MIN(rows->count, USUAL_RANK);
    return given_rank(estimator, is_linear(estimator) ? MIN(usual, rows->dim) : usual, rows->count);
}

static double numbers(const Estimator *estimator, const Rows *rows) {
    double n = (double)rows->count, rank = (double)rank_of(estimator, rows);
    double squares = 2 * needs_matrix(estimator->method) + !is_linear(estimator);
    return n * (squares * n + 2 * (double)rows->dim + 12 * rank) +
           13 * (double)pairs_wanted(estimator, rows);
}

static bool make_constraints(Constraints *constraints, const Estimator *estimator,
                             const Kernel *kernel, GError **error) {
    const Rows *rows = kernel->points;
    if (!constraints_draw(constraints, rows, NULL, pairs_wanted(estimator, rows),
                          estimator_stream(estimator, "pairs", estimator->fold), error) ||
        !kernel_distances(kernel, constraints->pairs, constraints->count, constraints->bounds,
                          error))
        return false;
    double margin = settings_real(estimator->problem, "margin");
    for (size_t p = 0; p < constraints->count; p++)
        constraints->bounds[p] *=
            constraints->relations[p] == PSDLAB_AT_MOST ? 1 - margin : 1 + margin;
    return true;
}

/* Tuning holds out pairs, since all the points are needed. With no parts, it holds out none. */
static bool validate(Fit *fit, size_t index, size_t parts, Loss *loss, GError **error) {
    const Estimator *estimator = fit->estimator;
    Kernel kernel = {estimator->problem, fit->rows, estimator->cache};
    size_t count = fit->rows->count, rank = rank_of(estimator, fit->rows);
    const double *principal = NULL;
    if (starts_from_pca(estimator, count, rank) &&
        !(principal = kernel_principal_factor(&kernel, rank, error)))
        return false;
    g_autofree double *start = new_start(estimator, principal, count, rank, error);
    g_auto(Constraints) constraints = {0};
    if (!start || !make_constraints(&constraints, estimator, &kernel, error))
        return false;
    Constraints held_out = constraints_hold_out(&constraints, index, parts);
    psdlab_observations indices = {.form = PSDLAB_INDEX_PAIRS, .dim = count};
    Task task = task_of(fit);
    task.observations = constraints_on(&constraints, indices);
    if ((needs_matrix(estimator->method) && !(task.kernel = kernel_centred(&kernel, error))) ||
        !solve(fit, task, rank, g_steal_pointer(&start), error))
        return false;
    if (!parts || fit->report->ending == PSDLAB_DIVERGED)
        return true;
    psdlab_observations unseen = constraints_on(&held_out, indices);
    double disorder = NAN;
    bool ok = pair_disorder(&disorder, &unseen, fit->model->factor, rank, error);
    loss->sum += disorder;
    loss->weight++;
    return ok;
}

static bool fit_kernel(Fit *fit, GError **error) {
    return validate(fit, 0, 0, &(Loss){0}, error);
}

const Learner kernel_learner = {MODEL_KERNEL, start_params, point_count, rank_of,
                                numbers,      fit_kernel,   validate};
