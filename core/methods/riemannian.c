/* Meyer et al.'s methods: one set of solvers, and a method for each geometry. */
#include "methods/method.h"
#include "methods/schedule.h"

static const Param solver_choice[] = {
    {"solver", PARAM_WORD, "auto",
     .help = "Armijo descent, stochastic steps or L-BFGS; auto is L-BFGS where that fits",
     .words = "auto|batch|online|lbfgs"},
    {0},
};

static const Param log_euclidean_choice[] = {
    {"solver", PARAM_WORD, "auto",
     .help = "Armijo descent or stochastic steps; its steps follow no gradient, as L-BFGS needs",
     .words = "auto|batch|online"},
    {0},
};

static const Param solver_params[] = {
    {"tol", PARAM_REAL, "1e-5", .help = "stop when the cost or the factor changes by this fraction",
     .min = 0, .max = 1, .when = "solver!=online"},
    {"max_iterations", PARAM_INTEGER, "10000", .help = "the most iterations", .min = 0, .max = 1e9,
     .when = "solver!=online"},
    {"rules", PARAM_WORD, "unit-free",
     .help = "'paper' caps a step at length 100 and also stops at cost <= tol",
     .words = "unit-free|paper", .when = "solver=batch"},
    {"batch_size", PARAM_INTEGER, "32", .help = "observations to a step", .min = 1, .max = 1e9,
     .when = "solver=online"},
    {"epochs", PARAM_INTEGER, "auto",
     .help = "passes over the observations; auto is 10, or enough for 10,000 steps",
     .words = "auto", .min = 1, .max = 1e9, .when = "solver=online"},
    {"c", PARAM_REAL, "auto",
     .help =
         "auto follows the curvature; search is the paper's; a number is the first step's length",
     .min = DBL_MIN, .max = INFINITY, .words = "auto|search", .when = "solver=online"},
    {"average", PARAM_WORD, "auto",
     .help = "of the iterates; auto is tail if c is auto, and else none",
     .words = "auto|" AVERAGE_WORDS, .when = "solver=online"},
    {"search_size", PARAM_INTEGER, "auto",
     .help = "observations on which the search tries each step; auto is 512 mini-batches", .min = 1,
     .max = 1e9, .words = "auto", .when = "c=search"},
    {0},
};

static const Param flat_params[] = {
    {"divide_by", PARAM_WORD, "gradient",
     .help = "c is over the first gradients' norm, or over the factor's max(|G|^2, 1) at each step",
     .words = "gradient|factor", .when = "c!=auto & c!=search"},
    {0},
};

static const Param polar_params[] = {
    {"lambda", PARAM_REAL, "0.5", .help = "0 freezes the subspace, 1 moves the subspace alone",
     .min = 0, .max = 1},
    {0},
};

static const Param affine_params[] = {
    {"retraction", PARAM_WORD, "exponential",
     .help = "the geodesic, or its first-order form W - s W S W",
     .words = "exponential|first-order"},
    {0},
};

static void read_online_options(psdlab_fit_options *options, const Task *task) {
    const Settings *settings = task->settings;
    options->solver = PSDLAB_ONLINE;
    options->batch_size = settings_size(settings, "batch_size");
    size_t batches = task->observations.count / options->batch_size + 1;
    options->epochs = settings_size_or(settings, "epochs", MAX(10, 10000 / batches));
    bool automatic = settings_is(settings, "c", "auto");
    options->average =
        read_average(settings, automatic ? PSDLAB_AVERAGE_TAIL : PSDLAB_AVERAGE_NONE);
    if (settings_is(settings, "c", "search")) {
        options->step_choice = PSDLAB_STEP_SEARCH;
        options->search_size = settings_size_or(settings, "search_size", 0);
        return;
    }
    options->step_choice = automatic                                      ? PSDLAB_STEP_AUTO
                           : settings_is(settings, "divide_by", "factor") ? PSDLAB_STEP_BY_FACTOR
                                                                          : PSDLAB_STEP_GIVEN;
    options->schedule =
        read_schedule(settings, (double)task->observations.count / (double)options->batch_size);
    if (automatic && !settings_find(settings, "t0"))
        options->schedule.delay = 0;
}

/* L-BFGS holds some thirty copies of the factor, and Armijo descent seven. */
static psdlab_solver batch_solver(psdlab_geometry geometry, const Task *task, size_t rank) {
    enum { MOST_NUMBERS = 4 << 20 };
    bool suits = geometry != PSDLAB_LOG_EUCLIDEAN && task->observations.dim * rank <= MOST_NUMBERS;
    bool is_auto = settings_is(task->settings, "solver", "auto");
    return settings_is(task->settings, "solver", "lbfgs") || (is_auto && suits) ? PSDLAB_LBFGS
                                                                                : PSDLAB_BATCH;
}

static bool fit_on(psdlab_geometry geometry, const Task *task, Solution *solution, GError **error) {
    const Settings *settings = task->settings;
    psdlab_fit_options options = psdlab_fit_defaults();
    options.geometry = geometry;
    options.lambda = settings_real_or(settings, "lambda", options.lambda);
    options.monitor = task->monitor;
    options.random = task->random;
    if (settings_is(settings, "solver", "online")) {
        read_online_options(&options, task);
    } else {
        options.solver = batch_solver(geometry, task, solution->rank);
        options.tolerance = settings_real(settings, "tol");
        options.max_iterations = settings_size(settings, "max_iterations");
        options.paper_rules = settings_is(settings, "rules", "paper");
    }
    return library_ok(psdlab_fit(&task->observations, &options, solution->rank, solution->factor,
                                 &solution->report),
                      error);
}

static bool fit_flat(const Task *task, Solution *solution, GError **error) {
    return fit_on(PSDLAB_FLAT, task, solution, error);
}

static bool fit_polar(const Task *task, Solution *solution, GError **error) {
    return fit_on(PSDLAB_POLAR, task, solution, error);
}

static bool fit_affine(const Task *task, Solution *solution, GError **error) {
    bool first_order = settings_is(task->settings, "retraction", "first-order");
    return fit_on(first_order ? PSDLAB_AFFINE_FIRST_ORDER : PSDLAB_AFFINE, task, solution, error);
}

static bool fit_log_euclidean(const Task *task, Solution *solution, GError **error) {
    return fit_on(PSDLAB_LOG_EUCLIDEAN, task, solution, error);
}

const Method flat_method = {
    .name = "flat",
    .summary = "gradient descent on the factor of W = G G'",
    .kinds = "regression|metric|kernel",
    .tables = {solver_choice, solver_params, decay_params, flat_params},
    .fit = fit_flat,
};

const Method polar_method = {
    .name = "polar",
    .summary = "gradient descent on the subspace and the shape of W = U B U'",
    .kinds = "regression|metric|kernel",
    .tables = {polar_params, solver_choice, solver_params, decay_params},
    .fit = fit_polar,
};

const Method affine_invariant_method = {
    .name = "affine-invariant",
    .summary = "gradient descent on a full-rank W, under the affine-invariant metric",
    .kinds = "regression|metric",
    .tables = {affine_params, solver_choice, solver_params, decay_params},
    .rank = RANK_FULL,
    .fit = fit_affine,
};

const Method log_euclidean_method = {
    .name = "log-euclidean",
    .summary = "descent on the logarithm of a full-rank W",
    .kinds = "regression|metric",
    .tables = {log_euclidean_choice, solver_params, decay_params},
    .rank = RANK_FULL,
    .fit = fit_log_euclidean,
};
