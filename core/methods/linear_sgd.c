/* Steps are c / R² · (1 + n/delay)^−½, for samples of mean squared length R², and the result is the
 * mean of the second half of the iterates. A sweep on one bucket chooses c. */
#include "methods/linear_sgd.h"

#include "kinds/kind.h"

#include <math.h>

/* The sweep tries c = FIRST_STEP · 4^k. */
enum { CANDIDATES = 8, HELD_OUT_SHARE = 5, MOST_RETRIES = 8 };
static const double FIRST_STEP = 1.0 / 256;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(psdlab_sgd, psdlab_sgd_free)

typedef struct {
    Standardiser *data;
    psdlab_sgd_problem problem;
    double delay;
    size_t vectors;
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
    return (psdlab_sgd_setting){
        .schedule = {step / training->data->squared_length, 0.5, training->delay},
        .average = PSDLAB_AVERAGE_TAIL};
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
    int best = 0;
    for (int k = 1; k < CANDIDATES; k++)
        if (sweep.losses[k] < sweep.losses[best])
            best = k;
    *step = ldexp(FIRST_STEP, 2 * best);
    return true;
}

static bool run_epoch(Training *training, const GPtrArray *runs, GError **error) {
    size_t count = buckets_count(training->data->dealt->buckets);
    g_autofree uint32_t *buckets = g_memdup2(shuffled(training, count), count * sizeof(uint32_t));
    for (size_t b = 0; b < count; b++) {
        psdlab_samples samples;
        if (!standardiser_load(training->data, buckets[b], &samples, error))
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

/* A run is sound unless it fits the first bucket clearly worse than no weights at all. */
static bool train(Training *training, const LinearSettings *settings, double *weights, bool *sound,
                  GError **error) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)psdlab_sgd_free);
    psdlab_sgd_setting setting = setting_of(training, settings->step);
    for (psdlab_sgd *sgd = NULL; runs->len < training->vectors; g_ptr_array_add(runs, sgd))
        if (!library_ok(psdlab_sgd_new(&training->problem, &setting, 1, &sgd), error))
            return false;
    for (size_t epoch = 0; epoch < settings->epochs; epoch++)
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
    double rows = (double)training->data->dealt->rows;
    double steps = fmin(1e6, 1e9 / (training->data->entries * (double)training->vectors));
    return (size_t)CLAMP(steps / rows, rows > 1e6 ? 2 : 6, 2000);
}

bool linear_sgd(Standardiser *data, LinearSettings *settings, double *weights, GError **error) {
    const Model *model = data->model;
    size_t rows = data->dealt->rows;
    g_autoptr(GArray) signs = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(uint32_t));
    Training training = {.data = data,
                         .vectors = model->rank,
                         .random = psdlab_random_stream(settings->seed, "sgd", 0),
                         .signs = signs,
                         .order = order};
    if (isnan(settings->l2))
        settings->l2 = 1 / (double)rows;
    if (!settings->epochs)
        settings->epochs = default_epochs(&training);
    training.problem = (psdlab_sgd_problem){
        .loss = {.type = model->type == MODEL_SQUARED ? PSDLAB_SQUARED : PSDLAB_LOGISTIC,
                 .l2 = settings->l2},
        .dim = model->dim + 1,
        .sparse = data->dealt->sparse,
        .horizon = settings->epochs * rows};
    psdlab_samples first;
    if (!standardiser_load(data, 0, &first, error))
        return false;
    size_t sweep_steps = settings->epochs * first.count / 4;
    training.delay = fmax((double)sweep_steps, 1);
    bool is_chosen = isnan(settings->step), sound = false;
    if (is_chosen && !choose_step(&training, &first, sweep_steps, &settings->step, error))
        return false;
    /* Rows that the sweep did not see may call for a smaller step. */
    for (int retry = 0; retry <= (is_chosen ? MOST_RETRIES : 0) && !sound; retry++) {
        settings->step /= retry ? 4 : 1;
        if (!train(&training, settings, weights, &sound, error))
            return false;
    }
    return sound || fail_work(error, "sgd diverged at step=%g; set a smaller one", settings->step);
}

/* A run holds an iterate and a sum. The sweep's runs end before the others start. */
size_t linear_sgd_numbers(const LinearSettings *settings, size_t vectors) {
    return 1 + 2 * MAX(vectors, isnan(settings->step) ? CANDIDATES : 0);
}
