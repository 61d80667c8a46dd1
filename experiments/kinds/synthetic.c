#include "kinds/synthetic.h"

#include <math.h>

const Param synthetic_params[] = {
    {"dim", PARAM_INTEGER, "10", .help = "features", .min = 1, .max = 1e8,
     .when = "source=synthetic"},
    {"rank", PARAM_INTEGER, "auto",
     .help = "the methods' default; of synthetic data also the true one, for which auto is dim/2",
     .min = 1, .max = 1e8, .words = "auto"},
    {0},
};

const Param synthetic_regression_params[] = {
    {"noise", PARAM_REAL, "0.01", .help = "standard deviation of the targets' relative noise",
     .min = 0, .max = INFINITY, .when = "source=synthetic"},
    {"spectrum", PARAM_NUMBERS, NULL,
     .help = "eigenvalues of the true W, in place of a Gaussian factor", .min = 0, .max = INFINITY,
     .when = "source=synthetic"},
    {"rotate", PARAM_WORD, "no", .help = "turns all the rows, and the true W, by a random rotation",
     .words = "no|yes", .when = "source=synthetic"},
    {"units", PARAM_REAL, "1",
     .help = "multiplies each training x x' and y, which leaves W as it is", .min = 1e-100,
     .max = 1e100, .when = "source=synthetic"},
    {0},
};

const Param synthetic_class_params[] = {
    {"classes", PARAM_INTEGER, "3", .help = "classes", .min = 2, .max = 1e6,
     .when = "source=synthetic"},
    {"separation", PARAM_REAL, "3", .help = "root mean square distance between two classes' means",
     .min = 0, .max = INFINITY, .when = "source=synthetic"},
    {0},
};

bool check_synthetic_rank(const Trial *trial, GError **error) {
    if (trial->dataset)
        return true;
    size_t dim = settings_size(trial->problem, "dim");
    return synthetic_rank(trial) <= dim ||
           fail_input(error, "%s: rank %zu is above dim, which is %zu",
                      settings_origin(trial->problem, "rank", ""), synthetic_rank(trial), dim);
}

Rows *matrix_new(size_t count, size_t dim, LabelType labels, GError **error) {
    g_autoptr(Rows) rows = rows_view(&(Rows){count, dim, .stored = count}, "");
    if (!(rows->values = rows_take(rows, count, dim * sizeof(double), error)) ||
        (labels == LABEL_CLASS ? !(rows->classes = rows_take(rows, count, sizeof(uint32_t), error))
                               : !(rows->targets = rows_take(rows, count, sizeof(double), error))))
        return NULL;
    return g_steal_pointer(&rows);
}

static Fold *gaussian_fold(const Trial *trial, size_t train_rows, size_t test_rows,
                           LabelType labels, GError **error) {
    g_autoptr(Fold) fold = g_new0(Fold, 1);
    size_t dim = settings_size(trial->problem, "dim");
    if (!(fold->train = matrix_new(train_rows, dim, labels, error)) ||
        !(fold->test = matrix_new(test_rows, dim, labels, error)))
        return NULL;
    Rows *parts[] = {fold->train, fold->test};
    for (size_t p = 0; p < 2; p++) {
        psdlab_random random = trial_stream(trial, "inputs", p);
        psdlab_random_gaussians(&random, parts[p]->count * dim, matrix_values(parts[p]));
    }
    return g_steal_pointer(&fold);
}

static bool draw_truth(Fold *fold, const Trial *trial, GError **error) {
    size_t dim = fold->train->dim;
    g_autoptr(GArray) spectrum = settings_numbers(trial->problem, "spectrum");
    psdlab_random random = trial_stream(trial, "truth", 0);
    fold->truth_rank = spectrum->len ? spectrum->len : synthetic_rank(trial);
    fold->truth = g_new(double, dim * fold->truth_rank);
    if (spectrum->len == 0) {
        psdlab_random_gaussians(&random, dim * fold->truth_rank, fold->truth);
        return true;
    }
    if (!library_ok(psdlab_random_frame(&random, dim, fold->truth_rank, fold->truth), error))
        return false;
    for (size_t i = 0; i < dim * fold->truth_rank; i++)
        fold->truth[i] *= sqrt(g_array_index(spectrum, double, i / dim));
    return true;
}

static bool rotate(Fold *fold, const Trial *trial, GError **error) {
    size_t dim = fold->train->dim;
    g_autofree double *rotation = g_new(double, dim *dim);
    psdlab_random random = trial_stream(trial, "rotation", 0);
    if (!library_ok(psdlab_random_frame(&random, dim, dim, rotation), error))
        return false;
    double *arrays[] = {matrix_values(fold->train), matrix_values(fold->test), fold->truth};
    size_t counts[] = {fold->train->count, fold->test->count, fold->truth_rank};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        g_autofree double *plain = g_memdup2(arrays[i], counts[i] * dim * sizeof(double));
        if (!library_ok(psdlab_embed(plain, counts[i], dim, dim, rotation, arrays[i]), error))
            return false;
    }
    return true;
}

/* The test rows keep their units, so that errors in any units can be compared. */
static void change_units(Rows *train, size_t dim, double units) {
    double length = sqrt(units);
    for (size_t i = 0; units != 1 && i < train->count; i++) {
        matrix_targets(train)[i] *= units;
        for (size_t j = 0; j < dim; j++)
            matrix_values(train)[i * dim + j] *= length;
    }
}

Fold *draw_regression(const Trial *trial, GError **error) {
    g_autoptr(Fold) fold =
        gaussian_fold(trial, settings_size(trial->problem, "train"),
                      settings_size(trial->problem, "test"), LABEL_NUMBER, error);
    if (!fold || !draw_truth(fold, trial, error))
        return NULL;
    double noise = settings_real(trial->problem, "noise");
    Rows *parts[] = {fold->train, fold->test};
    for (size_t p = 0; p < 2; p++) {
        Rows *part = parts[p];
        psdlab_observations inputs = {.form = PSDLAB_VECTORS,
                                      .dim = fold->train->dim,
                                      .count = part->count,
                                      .inputs = part->values};
        if (!library_ok(
                psdlab_predict(&inputs, fold->truth_rank, fold->truth, matrix_targets(part)),
                error))
            return NULL;
        g_autofree double *draws = g_new(double, part->count);
        psdlab_random random = trial_stream(trial, "noise", p);
        psdlab_random_gaussians(&random, part->count, draws);
        for (size_t i = 0; i < part->count; i++)
            matrix_targets(part)[i] *= 1 + noise * draws[i];
    }
    if (settings_is(trial->problem, "rotate", "yes") && !rotate(fold, trial, error))
        return NULL;
    change_units(fold->train, fold->train->dim, settings_real(trial->problem, "units"));
    return g_steal_pointer(&fold);
}

Fold *draw_classes(const Trial *trial, size_t train_rows, size_t test_rows, GError **error) {
    g_autoptr(Fold) fold = gaussian_fold(trial, train_rows, test_rows, LABEL_CLASS, error);
    if (!fold)
        return NULL;
    size_t dim = fold->train->dim, rank = synthetic_rank(trial);
    size_t classes = settings_size(trial->problem, "classes");
    fold->train->class_count = fold->test->class_count = classes;
    g_autofree double *frame = g_new(double, dim *rank);
    g_autofree double *means = g_new0(double, dim *classes);
    psdlab_random random = trial_stream(trial, "truth", 0);
    if (!library_ok(psdlab_random_frame(&random, dim, rank, frame), error))
        return NULL;
    double spread = settings_real(trial->problem, "separation") / sqrt(2 * (double)rank);
    for (size_t c = 0; c < classes; c++)
        for (size_t k = 0; k < rank; k++) {
            double coordinate = 0;
            psdlab_random_gaussians(&random, 1, &coordinate);
            for (size_t j = 0; j < dim; j++)
                means[c * dim + j] += spread * coordinate * frame[k * dim + j];
        }
    Rows *parts[] = {fold->train, fold->test};
    for (size_t p = 0; p < 2; p++)
        for (size_t i = 0; i < parts[p]->count; i++) {
            matrix_classes(parts[p])[i] = (uint32_t)(i % classes);
            for (size_t j = 0; j < dim; j++)
                matrix_values(parts[p])[i * dim + j] += means[i % classes * dim + j];
        }
    return g_steal_pointer(&fold);
}
