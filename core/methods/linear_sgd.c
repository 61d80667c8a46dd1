/* Steps are c · (1 + n/delay)^−alpha. The key `step` is c R², for samples of mean squared length
 * R². A sweep on one chunk can choose it. */
#include "base/matrix.h"
#include "base/text.h"
#include "methods/schedule.h"
#include "methods/sgd.h"

const Param linear_params[] = {
    {"l2", PARAM_REAL, "auto", .help = "adds l2 |w|^2/2 to the mean loss; auto is 1 / rows",
     .min = 0, .max = INFINITY, .words = "auto"},
    {"epochs", PARAM_INTEGER, "auto", .help = "passes over the rows; auto goes by their size",
     .min = 1, .max = 1e6, .words = "auto"},
    {"step", PARAM_REAL, NULL,
     .help = "gives c, in units of one over the rows' mean squared length", .min = DBL_MIN,
     .max = INFINITY, .when = "c=auto|search"},
    {0},
};

/* The sweep tries the steps FIRST_STEP · 4^k. */
enum { CANDIDATES = 8, HELD_OUT_SHARE = 5, MOST_RETRIES = 8 };
static const double FIRST_STEP = 1.0 / 256;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(psdlab_sgd, psdlab_sgd_free)

typedef struct {
    Standardiser *data;
    psdlab_sgd_problem problem;
    psdlab_sgd_setting setting;
    size_t vectors, epochs;
    psdlab_random random;
    GArray *signs, *order;
} Training;

/* The samples with the labels that one of the vectors is to learn. */
static psdlab_samples labelled_for(Training *training, psdlab_samples samples, size_t vector) {
    if (training->problem.loss.type == PSDLAB_SQUARED)
        return samples;
    double *signs = (double *)g_array_set_size(training->signs, (guint)samples.count)->data;
    double positive = training->vectors == 1 ? 1 : (double)vector;
    for (size_t i = 0; i < samples.count; i++)
        signs[i] = samples.labels[i] == positive ? 1 : -1;
    samples.labels = signs;
    return samples;
}

static uint32_t *shuffled(Training *training, size_t count) {
    uint32_t *order = (uint32_t *)g_array_set_size(training->order, (guint)count)->data;
    psdlab_random_order(&training->random, (uint32_t)count, order);
    return order;
}

static psdlab_sgd_setting setting_of(const Training *training, double step) {
    psdlab_sgd_setting setting = training->setting;
    setting.schedule.c = step / training->data->squared_length;
    return setting;
}

static double margin_of(const psdlab_samples *samples, size_t row, const double *theta) {
    const size_t *starts = samples->row_starts;
    size_t first = starts ? starts[row] : row * samples->dim;
    size_t end = starts ? starts[row + 1] : first + samples->dim;
    double margin = 0;
    for (size_t at = first; at < end; at++)
        margin += samples->values[at] * theta[starts ? samples->columns[at] : at - first];
    return margin;
}

/* The rows are scattered, so their margins stand for them, as rows of one feature. */
static psdlab_status mean_loss(double *loss, psdlab_loss_type type, const psdlab_samples *samples,
                               const uint32_t *rows, size_t count, const double *theta) {
    g_autofree double *margins = g_new(double, count), *labels = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        margins[i] = margin_of(samples, rows[i], theta);
        labels[i] = samples->labels[rows[i]];
    }
    psdlab_samples scored = {.count = count, .dim = 1, .values = margins, .labels = labels};
    return psdlab_risk(&(psdlab_loss){.type = type}, &scored, &(double){1}, 1, loss);
}

typedef struct {
    const uint32_t *rows; /* the training rows, then those held out */
    size_t training, held_out_from, epochs;
    double losses[CANDIDATES];
} Sweep;

static bool sweep_vector(Training *training, Sweep *sweep, const psdlab_samples *samples,
                         GError **error) {
    psdlab_sgd_setting settings[CANDIDATES];
    for (int k = 0; k < CANDIDATES; k++)
        settings[k] = setting_of(training, ldexp(FIRST_STEP, 2 * k));
    psdlab_sgd_problem problem = training->problem;
    problem.horizon = sweep->epochs * sweep->training;
    g_autoptr(psdlab_sgd) sgd = NULL;
    psdlab_status status = psdlab_sgd_new(&problem, settings, CANDIDATES, &sgd);
    for (size_t epoch = 0; epoch < sweep->epochs && !status; epoch++) {
        uint32_t *order = shuffled(training, sweep->training);
        for (size_t i = 0; i < sweep->training; i++)
            order[i] = sweep->rows[order[i]];
        const uint32_t *picks[CANDIDATES];
        for (int k = 0; k < CANDIDATES; k++)
            picks[k] = order;
        status = psdlab_sgd_feed(sgd, samples, picks, sweep->training);
    }
    g_autofree double *theta = g_new(double, problem.dim);
    for (size_t k = 0; k < CANDIDATES && !status; k++) {
        double loss = INFINITY;
        if (psdlab_sgd_result(sgd, k, theta))
            status =
                mean_loss(&loss, problem.loss.type, samples, sweep->rows + sweep->held_out_from,
                          samples->count - sweep->held_out_from, theta);
        sweep->losses[k] += loss;
    }
    return library_ok(status, error);
}

static bool choose_step(Training *training, const psdlab_samples *samples, size_t steps,
                        double *step, GError **error) {
    size_t count = samples->count, held_out = count / HELD_OUT_SHARE;
    g_autofree uint32_t *rows = g_memdup2(shuffled(training, count), count * sizeof(uint32_t));
    /* A handful of rows can spare none, and are scored themselves. */
    Sweep sweep = {.rows = rows,
                   .training = count - held_out,
                   .held_out_from = held_out ? count - held_out : 0};
    sweep.epochs = MAX(steps / MAX(sweep.training, 1), 1);
    for (size_t vector = 0; vector < training->vectors; vector++) {
        psdlab_samples labelled = labelled_for(training, *samples, vector);
        if (!sweep_vector(training, &sweep, &labelled, error))
            return false;
    }
    *step = ldexp(FIRST_STEP, 2 * (int)psd_argmin(sweep.losses, CANDIDATES));
    return true;
}

static bool run_epoch(Training *training, const GPtrArray *runs, GError **error) {
    size_t count = training->data->stream.chunks;
    g_autofree uint32_t *chunks = g_memdup2(shuffled(training, count), count * sizeof(uint32_t));
    for (size_t b = 0; b < count; b++) {
        psdlab_samples samples;
        if (!standardiser_load(training->data, chunks[b], &samples, error))
            return false;
        const uint32_t *order = shuffled(training, samples.count);
        for (size_t vector = 0; vector < runs->len && samples.count; vector++) {
            psdlab_samples labelled = labelled_for(training, samples, vector);
            if (!library_ok(psdlab_sgd_feed(runs->pdata[vector], &labelled, &order, samples.count),
                            error))
                return false;
        }
    }
    return true;
}

/* A run is sound unless it fits the first chunk clearly worse than no weights at all. */
static bool train(Training *training, double step, double *weights, bool *sound, GError **error) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)psdlab_sgd_free);
    psdlab_sgd_setting setting = setting_of(training, step);
    for (psdlab_sgd *sgd = NULL; runs->len < training->vectors; g_ptr_array_add(runs, sgd))
        if (!library_ok(psdlab_sgd_new(&training->problem, &setting, 1, &sgd), error))
            return false;
    for (size_t epoch = 0; epoch < training->epochs; epoch++)
        if (!run_epoch(training, runs, error))
            return false;
    psdlab_samples samples;
    if (!standardiser_load(training->data, 0, &samples, error))
        return false;
    psdlab_loss loss = {.type = training->problem.loss.type};
    g_autofree double *zero = g_new0(double, samples.dim);
    *sound = true;
    for (size_t vector = 0; vector < runs->len && *sound; vector++, weights += samples.dim) {
        psdlab_samples labelled = labelled_for(training, samples, vector);
        double risk = NAN, start = NAN;
        *sound = psdlab_sgd_result(runs->pdata[vector], 0, weights) &&
                 !psdlab_risk(&loss, &labelled, weights, 1, &risk) &&
                 !psdlab_risk(&loss, &labelled, zero, 1, &start) && risk <= 1.1 * start;
    }
    return true;
}

/* Small sets get many passes, within a bound on the multiplications; large ones need few. */
static size_t default_epochs(const Training *training) {
    double rows = (double)training->data->rows->count;
    double steps = fmin(1e6, 1e9 / (training->data->entries * (double)training->vectors));
    return (size_t)CLAMP(steps / rows, rows > 1e6 ? 2 : 6, 2000);
}

static bool searches(const Settings *settings) {
    return settings_is(settings, "c", "search") && !settings_find(settings, "step");
}

bool fit_linear_model(const Task *task, Solution *solution, GError **error) {
    const Settings *settings = task->settings;
    Standardiser *data = task->samples;
    size_t rows = data->rows->count;
    g_autoptr(GArray) signs = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(uint32_t));
    Training training = {.data = data,
                         .setting = read_sgd_setting(settings, NAN, rows),
                         .vectors = solution->rank,
                         .random = task->random,
                         .signs = signs,
                         .order = order};
    training.epochs = settings_size_or(settings, "epochs", default_epochs(&training));
    training.problem = (psdlab_sgd_problem){
        .loss = {.type = data->rows->class_count ? PSDLAB_LOGISTIC : PSDLAB_SQUARED,
                 .l2 = settings_real_or(settings, "l2", 1 / (double)rows)},
        .dim = data->rows->dim + 1,
        .sparse = data->stream.is_sparse,
        .horizon = training.epochs * rows};
    psdlab_samples first;
    if (!standardiser_load(data, 0, &first, error))
        return false;
    size_t sweep_steps = training.epochs * first.count / 4;
    if (!settings_find(settings, "t0"))
        training.setting.schedule.delay = fmax((double)sweep_steps, 1);
    double c = training.setting.schedule.c;
    double step = isnan(c) ? settings_real_or(settings, "step", 1) : c * data->squared_length;
    if (searches(settings) && !choose_step(&training, &first, sweep_steps, &step, error))
        return false;
    /* Rows that the sweep did not see may call for a smaller step. */
    bool sound = false;
    for (int retry = 0; retry <= (searches(settings) ? MOST_RETRIES : 0) && !sound; retry++) {
        step /= retry ? 4 : 1;
        if (!train(&training, step, solution->factor, &sound, error))
            return false;
    }
    solution->report = (psdlab_fit_report){.ending = sound ? PSDLAB_EXHAUSTED : PSDLAB_DIVERGED,
                                           .iterations = training.epochs};
    g_snprintf(solution->remarks, sizeof solution->remarks, "%s loss, epochs=%zu step=%s l2=%s",
               data->rows->class_count ? "logistic" : "squared", training.epochs,
               number_exact(step).text, number_rounded(training.problem.loss.l2, 3).text);
    return true;
}

/* A run holds an iterate and a sum. The sweep's runs end before the others start. */
size_t linear_model_numbers(const Settings *settings, size_t vectors) {
    return 1 + 2 * MAX(vectors, searches(settings) ? CANDIDATES : 0);
}
