#include "kinds/sgd/samples.h"

#include "kinds/source_keys.h"
#include "kinds/synthetic.h"
#include "preprocess/kernel.h"

#include <math.h>
#include <string.h>

LabelType sgd_label_type(const Settings *problem) {
    return settings_is(problem, "problem", "least-squares") ? LABEL_NUMBER : LABEL_CLASS;
}

size_t sample_count(const Trial *trial) {
    return trial->dataset ? trial->dataset->rows : settings_size(trial->problem, "train");
}

static bool stays_sparse(const Trial *trial) {
    const Settings *problem = trial->problem;
    return trial->dataset && !trial->dataset->features &&
           settings_is(problem, "kernel", "linear") &&
           (settings_is(problem, "scale", "auto") || settings_is(problem, "scale", "none"));
}

bool check_samples(const Trial *trial, GError **error) {
    const Dataset *set = trial->dataset;
    const Settings *problem = trial->problem;
    if (set && set->classes) {
        g_autofree bool *positive = listed_classes(trial, "positive", error);
        if (!positive)
            return false;
        if (settings_find(problem, "positive") && !memchr(positive, false, set->class_names->len))
            return fail_input(error, "%s: no class is left to count as -1",
                              settings_origin(problem, "positive", ""));
        if (set->class_names->len != 2 && !settings_find(problem, "positive"))
            return fail_input(error,
                              "%s: %s has %u classes; list those that count as +1 in 'positive'",
                              settings_origin(problem, "source", ""),
                              settings_text(problem, "source"), set->class_names->len);
    }
    double rows = (double)sample_count(trial),
           dim = (double)(set ? set->dim : settings_size(problem, "dim"));
    double squares = settings_is(problem, "kernel", "gaussian") ? 3 * rows * rows : 0;
    double wishart = settings_is(problem, "covariance", "wishart") ? dim * dim : 0;
    return check_memory(
        trial, (stays_sparse(trial) ? 0 : 2 * rows * dim) + 256 * dim + squares + wishart, error);
}

static void *owned(GPtrArray *owner, size_t count, size_t item_size) {
    void *array = g_malloc0_n(count, item_size);
    psdlab_prefer_huge_pages(array, count * item_size);
    g_ptr_array_add(owner, array);
    return array;
}

static double *dataset_labels(GPtrArray *owner, const Trial *trial) {
    const Dataset *set = trial->dataset;
    double *labels = owned(owner, set->rows, sizeof(double));
    bool listed = settings_find(trial->problem, "positive") != NULL;
    g_autofree bool *positive = listed ? listed_classes(trial, "positive", NULL) : NULL;
    for (size_t i = 0; i < set->rows; i++) {
        if (set->classes)
            labels[i] = (positive ? positive[set->classes[i]] : set->classes[i] == 0) ? 1 : -1;
        else
            labels[i] = set->targets[i];
    }
    return labels;
}

/* x = A z/√d with Gaussian A and z, so that the covariance A Aᵀ/d is Wishart. The true θ gives
 * margins of variance about 1. */
static Rows *draw_rows(double *labels, const Trial *trial, GError **error) {
    size_t rows = sample_count(trial), dim = settings_size(trial->problem, "dim");
    psdlab_random random = psdlab_random_stream(trial->seed, "sgd rows", 0);
    Rows *drawn = matrix_new(rows, dim, LABEL_NUMBER, error);
    if (!drawn)
        return NULL;
    double *features = matrix_values(drawn);
    g_autofree double *truth = g_new(double, dim);
    psdlab_random_gaussians(&random, dim, truth);
    if (settings_is(trial->problem, "covariance", "wishart")) {
        g_autofree double *mixing = g_new(double, dim *dim);
        g_autofree double *white = g_new(double, rows *dim);
        psdlab_random_gaussians(&random, dim * dim, mixing);
        psdlab_random_gaussians(&random, rows * dim, white);
        for (size_t i = 0; i < dim * dim; i++)
            mixing[i] /= sqrt((double)dim);
        psdlab_embed(white, rows, dim, dim, mixing, features);
    } else {
        psdlab_random_gaussians(&random, rows * dim, features);
    }
    psdlab_embed(features, rows, dim, 1, truth, labels);
    for (size_t i = 0; i < rows; i++) {
        double margin = labels[i] / sqrt((double)dim), draw = 0;
        if (sgd_label_type(trial->problem) == LABEL_CLASS) {
            labels[i] = psdlab_random_uniform(&random) * (1 + exp(-margin)) < 1 ? 1 : -1;
        } else {
            psdlab_random_gaussians(&random, 1, &draw);
            labels[i] = margin + settings_real(trial->problem, "noise") * draw;
        }
    }
    return drawn;
}

static Rows *scaled_dataset(const Trial *trial, GError **error) {
    Rows all = dataset_rows(trial->dataset);
    const char *word = settings_text(trial->problem, "scale");
    return scaled_rows(&all, g_str_equal(word, "auto") ? "standard" : word, error);
}

static Rows *in_kernel_space(const Trial *trial, const Rows *rows, GError **error) {
    size_t count = rows->count;
    g_autofree double *matrix = g_new(double, count *count);
    g_autoptr(Rows) mapped = matrix_new(count, count, LABEL_NUMBER, error);
    bool ok = mapped && kernel_fill(&(Kernel){trial->problem, rows, NULL}, matrix, error) &&
              library_ok(psdlab_kernel_features(matrix, count, matrix_values(mapped), &mapped->dim),
                         error);
    return ok ? g_steal_pointer(&mapped) : NULL;
}

static void take_dense(psdlab_samples *samples, GPtrArray *owner, const Rows *rows,
                       bool intercept) {
    size_t dim = samples->dim = rows->dim + intercept;
    double *values = owned(owner, samples->count * dim, sizeof(double));
    for (size_t i = 0; i < samples->count; i++) {
        values[i * dim + dim - 1] = 1;
        memcpy(values + i * dim, rows->values + i * rows->dim, rows->dim * sizeof(double));
    }
    samples->values = values;
}

static void take_sparse(psdlab_samples *samples, GPtrArray *owner, const Dataset *set,
                        bool intercept) {
    size_t room = set->row_starts[set->rows] + set->rows;
    size_t *starts = owned(owner, set->rows + 1, sizeof(size_t));
    uint32_t *columns = owned(owner, room, sizeof(uint32_t));
    double *values = owned(owner, room, sizeof(double));
    for (size_t i = 0, at = 0; i < set->rows; i++) {
        for (size_t from = set->row_starts[i]; from < set->row_starts[i + 1]; from++, at++) {
            columns[at] = set->columns[from];
            values[at] = set->entries[from];
        }
        columns[at] = (uint32_t)set->dim;
        values[at] = 1;
        starts[i + 1] = at += intercept;
    }
    *samples =
        (psdlab_samples){set->rows, set->dim + intercept, values, samples->labels, starts, columns};
}

bool make_samples(psdlab_samples *samples, GPtrArray *owner, const Trial *trial, GError **error) {
    samples->count = sample_count(trial);
    double *labels = trial->dataset ? dataset_labels(owner, trial)
                                    : owned(owner, samples->count, sizeof(double));
    samples->labels = labels;
    bool intercept = settings_is(trial->problem, "intercept", "yes");
    if (trial->dataset && stays_sparse(trial)) {
        take_sparse(samples, owner, trial->dataset, intercept);
        return true;
    }
    g_autoptr(Rows) rows =
        trial->dataset ? scaled_dataset(trial, error) : draw_rows(labels, trial, error);
    g_autoptr(Rows) mapped = NULL;
    if (!rows || (settings_is(trial->problem, "kernel", "gaussian") &&
                  !(mapped = in_kernel_space(trial, rows, error))))
        return false;
    take_dense(samples, owner, mapped ? mapped : rows, intercept);
    return true;
}
