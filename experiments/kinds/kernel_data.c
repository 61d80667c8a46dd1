#include "kinds/kernel_data.h"

#include "common/text.h"
#include "data/table/levels.h"
#include "kinds/memo.h"
#include "kinds/scaling.h"
#include "kinds/start.h"
#include "kinds/synthetic.h"

#include <float.h>
#include <math.h>
#include <string.h>

const Param kernel_data_params[] = {
    {"points", PARAM_INTEGER, "all", .help = "rows drawn for each repeat; 300 of synthetic data",
     .min = 2, .max = 1e9, .words = "all"},
    {"keep", PARAM_TEXT, NULL, .help = "the classes to keep", .when = "source!=synthetic"},
    {"kernel", PARAM_WORD, "linear", .help = "precomputed: the features are the kernel's rows",
     .words = "linear|gaussian|precomputed"},
    {"scale", PARAM_WORD, "standard", .help = "of each feature", .words = SCALING_WORDS,
     .when = "kernel!=precomputed"},
    {0},
};

const Param gaussian_params[] = {
    {"kernel_gamma", PARAM_REAL, "auto",
     .help = "in exp(-gamma |x - y|^2); auto is one over the mean squared distance", .min = DBL_MIN,
     .max = INFINITY, .words = "auto", .when = "kernel=gaussian"},
    {0},
};

static bool is_precomputed(const Trial *trial) {
    return settings_is(trial->problem, "kernel", "precomputed");
}

bool *listed_classes(const Trial *trial, const char *key, GError **error) {
    GPtrArray *names = trial->dataset->class_names;
    const Value *keep = settings_find(trial->problem, key);
    g_autofree bool *kept = g_new(bool, names->len);
    memset(kept, !keep, names->len);
    g_auto(GStrv) wanted = keep ? split_list(keep->text) : NULL;
    g_autoptr(LevelIndex) classes = keep ? level_index_new(names, NULL) : NULL;
    for (char **name = wanted; name && *name; name++) {
        uint32_t index = level_index_find(classes, *name);
        if (index == NO_CLASS) {
            refuse_name(keep->origin, "class", *name, names, error);
            return NULL;
        }
        kept[index] = true;
    }
    return g_steal_pointer(&kept);
}

/* Of uint32_t. */
static GArray *kept_rows(const Trial *trial) {
    g_autofree bool *kept = listed_classes(trial, "keep", NULL);
    GArray *rows = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t row = 0; row < trial->dataset->rows; row++)
        if (kept[trial->dataset->classes[row]])
            g_array_append_val(rows, row);
    return rows;
}

size_t kernel_point_count(const Trial *trial) {
    g_autoptr(GArray) rows = trial->dataset ? kept_rows(trial) : NULL;
    return settings_size_or(trial->problem, "points", rows ? rows->len : 300);
}

size_t kernel_class_count(const Trial *trial) {
    if (!trial->dataset)
        return settings_size(trial->problem, "classes");
    g_autofree bool *kept = listed_classes(trial, "keep", NULL);
    size_t count = 0;
    for (guint c = 0; c < trial->dataset->class_names->len; c++)
        count += kept[c];
    return count;
}

size_t kernel_feature_count(const Trial *trial) {
    return trial->dataset ? trial->dataset->dim : settings_size(trial->problem, "dim");
}

static bool check_precomputed(const Dataset *set, const char *origin, GError **error) {
    if (!set || !set->features || set->dim != set->rows)
        return fail_input(error,
                          "%s: a precomputed kernel needs a table of n rows, each with n "
                          "numbers and a class",
                          origin);
    size_t n = set->rows;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j <= i; j++) {
            /* Files are often rounded to three or four digits. */
            double entry = set->features[i * n + j];
            double size = sqrt(set->features[i * n + i] * set->features[j * n + j]);
            if (!(fabs(entry - set->features[j * n + i]) <= 1e-3 * size &&
                  fabs(entry) <= 1.001 * size))
                return fail_input(error,
                                  "%s: the kernel is not symmetric and positive semidefinite, "
                                  "or lacks a value, at row %zu and column %zu",
                                  origin, i + 1, j + 1);
        }
    return true;
}

bool check_kernel_data(const Trial *trial, GError **error) {
    const Settings *problem = trial->problem;
    const char *origin = settings_origin(problem, "source", trial->origin);
    if (is_precomputed(trial) &&
        !check_precomputed(trial->dataset, settings_origin(problem, "kernel", origin), error))
        return false;
    if (!trial->dataset)
        return check_synthetic_rank(trial, error);
    g_autofree bool *kept = listed_classes(trial, "keep", error);
    if (!kept)
        return false;
    g_autoptr(GArray) rows = kept_rows(trial);
    if (kernel_point_count(trial) > rows->len)
        return fail_input(error, "%s: %s has only %u rows to draw from",
                          settings_origin(problem, "points", origin),
                          settings_text(problem, "source"), rows->len);
    return kernel_class_count(trial) > 1 || fail_input(error, "%s: there is one class only",
                                                       settings_origin(problem, "keep", origin));
}

static Fold *precomputed_points(const Dataset *set, const uint32_t *rows, size_t count) {
    Fold *points = fold_new(count, count, 0, LABEL_CLASS);
    for (size_t i = 0; i < count; i++) {
        points->train.classes[i] = set->classes[rows[i]];
        for (size_t j = 0; j < count; j++)
            points->train.features[i * count + j] = (set->features[rows[i] * set->dim + rows[j]] +
                                                     set->features[rows[j] * set->dim + rows[i]]) /
                                                    2;
    }
    return points;
}

static Fold *dataset_points(const Trial *trial) {
    g_autoptr(GArray) kept = kept_rows(trial);
    size_t count = kernel_point_count(trial);
    g_autofree uint32_t *rows = g_new(uint32_t, kept->len);
    psdlab_random random = trial_stream(trial, "points", 0);
    psdlab_random_order(&random, kept->len, rows);
    bool takes_all = settings_is(trial->problem, "points", "all");
    for (size_t i = 0; i < count; i++)
        rows[i] = g_array_index(kept, uint32_t, takes_all ? i : rows[i]);
    return is_precomputed(trial) ? precomputed_points(trial->dataset, rows, count)
                                 : fold_of_rows(trial, rows, count, count, count);
}

const Fold *kernel_points(const Trial *trial, GError **error) {
    bool same_each_repeat = trial->dataset && settings_is(trial->problem, "points", "all");
    g_autofree char *key = memo_key(trial, same_each_repeat ? 0 : trial->repeat);
    if (memo_find(key))
        return memo_find(key);
    Fold *points = trial->dataset ? dataset_points(trial)
                                  : draw_classes(trial, kernel_point_count(trial), 0, error);
    return points ? fold_keep(points, key) : NULL;
}

/* Twice the total variance. */
static double mean_squared_distance(const Fold *points) {
    g_auto(Scaling) scaling =
        scaling_learn(points->train.features, points->train.rows, points->dim, "standard");
    double sum = 0;
    for (size_t j = 0; j < points->dim; j++)
        sum += scaling.factor[j] > 0 ? 2 / (scaling.factor[j] * scaling.factor[j]) : 0;
    return sum > 0 ? sum : 1;
}

/* Of the centred points: centring the kernel afterwards would lose the digits of an offset twice.
 */
static psdlab_status linear_kernel(double *kernel, const Fold *points) {
    size_t n = points->train.rows, dim = points->dim;
    g_autofree double *centred = g_memdup2(points->train.features, n * dim * sizeof(double));
    centre_rows(centred, n, dim);
    return psdlab_embed(centred, n, dim, n, centred, kernel);
}

psdlab_status fill_kernel(double *kernel, const Trial *trial, const Fold *points) {
    const double *features = points->train.features;
    size_t n = points->train.rows;
    if (is_precomputed(trial)) {
        memcpy(kernel, features, n * n * sizeof(double));
        return PSDLAB_OK;
    }
    if (settings_is(trial->problem, "kernel", "linear"))
        return linear_kernel(kernel, points);
    double gamma =
        settings_real_or(trial->problem, "kernel_gamma", 1 / mean_squared_distance(points));
    return psdlab_gaussian_kernel(features, n, points->dim, gamma, kernel);
}

const double *kernel_matrix(const Trial *trial, const Fold *points, GError **error) {
    g_autofree char *key = g_strconcat(points->key, "/kernel", NULL);
    if (memo_find(key))
        return memo_find(key);
    size_t n = points->train.rows;
    g_autofree double *kernel = g_new(double, n *n);
    if (!library_ok(fill_kernel(kernel, trial, points), error) ||
        !library_ok(psdlab_centre_kernel(kernel, n), error))
        return NULL;
    return memo_keep(key, g_steal_pointer(&kernel), g_free, n * n);
}

/* Column k is the points' centred coordinate along principal direction k; past the last, zero. */
static bool linear_factor(double *factor, const Fold *points, size_t rank, GError **error) {
    size_t n = points->train.rows, found = MIN(rank, points->dim);
    const double *directions = principal_directions(points, found, error);
    if (!directions ||
        !library_ok(psdlab_embed(directions, found, points->dim, n, points->train.features, factor),
                    error))
        return false;
    for (double *column = factor; column < factor + found * n; column += n) {
        double mean = 0;
        for (size_t i = 0; i < n; i++)
            mean += column[i] / (double)n;
        for (size_t i = 0; i < n; i++)
            column[i] -= mean;
    }
    return true;
}

const double *kernel_principal_factor(const Trial *trial, const Fold *points, size_t rank,
                                      GError **error) {
    g_autofree char *key = g_strdup_printf("%s/kpca %zu", points->key, rank);
    if (memo_find(key))
        return memo_find(key);
    size_t n = points->train.rows;
    g_autofree double *factor = g_new0(double, n *rank);
    if (settings_is(trial->problem, "kernel", "linear")) {
        if (!linear_factor(factor, points, rank, error))
            return NULL;
    } else {
        const double *kernel = kernel_matrix(trial, points, error);
        if (!kernel || !library_ok(psdlab_kernel_pca(kernel, n, rank, factor), error))
            return NULL;
    }
    return memo_keep(key, g_steal_pointer(&factor), g_free, n * rank);
}

bool kernel_distances(double *distances, const Trial *trial, const Fold *points,
                      const psdlab_pair *pairs, size_t count, GError **error) {
    bool linear = settings_is(trial->problem, "kernel", "linear");
    const double *kernel = linear ? NULL : kernel_matrix(trial, points, error);
    if (!linear && !kernel)
        return false;
    size_t n = points->train.rows, dim = points->dim;
    for (size_t p = 0; p < count; p++) {
        size_t i = pairs[p].first, j = pairs[p].second;
        double sum = linear ? 0 : kernel[i * n + i] + kernel[j * n + j] - 2 * kernel[i * n + j];
        for (size_t k = 0; linear && k < dim; k++) {
            double gap = points->train.features[i * dim + k] - points->train.features[j * dim + k];
            sum += gap * gap;
        }
        distances[p] = fmax(sum, 0);
    }
    return true;
}
