#include "kinds/kernel/points.h"

#include "kinds/source_keys.h"
#include "kinds/synthetic.h"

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

static bool is_precomputed(const Trial *trial) {
    return settings_is(trial->problem, "kernel", "precomputed");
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

static size_t kernel_point_count(const Trial *trial) {
    g_autoptr(GArray) rows = trial->dataset ? kept_rows(trial) : NULL;
    return settings_size_or(trial->problem, "points", rows ? rows->len : 300);
}

static size_t kernel_class_count(const Trial *trial) {
    if (!trial->dataset)
        return settings_size(trial->problem, "classes");
    g_autofree bool *kept = listed_classes(trial, "keep", NULL);
    size_t count = 0;
    for (guint c = 0; c < trial->dataset->class_names->len; c++)
        count += kept[c];
    return count;
}

Rows kernel_shape(const Trial *trial) {
    Rows shape = trial->dataset ? dataset_rows(trial->dataset)
                                : (Rows){.dim = settings_size(trial->problem, "dim")};
    shape.count = kernel_point_count(trial);
    shape.class_count = kernel_class_count(trial);
    return shape;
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
    g_autofree char *key = g_strdup_printf(CACHE_LASTING "%p is semidefinite", (const void *)set);
    if (cache_find(trial_cache(), key))
        return true;
    bool is_semidefinite = false;
    if (!kernel_is_semidefinite(set->features, n, &is_semidefinite, error))
        return false;
    return is_semidefinite
               ? cache_keep(trial_cache(), key, g_strdup(""), g_free, 0) != NULL
               : fail_input(
                     error,
                     "%s: the kernel has a negative eigenvalue that rounding cannot explain, "
                     "so it is not positive semidefinite",
                     origin);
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

static Rows *precomputed_points(const Dataset *set, const uint32_t *rows, size_t count,
                                GError **error) {
    Rows *points = matrix_new(count, count, LABEL_CLASS, error);
    for (size_t i = 0; points && i < count; i++) {
        matrix_classes(points)[i] = set->classes[rows[i]];
        for (size_t j = 0; j < count; j++)
            matrix_values(points)[i * count + j] = (set->features[rows[i] * set->dim + rows[j]] +
                                                    set->features[rows[j] * set->dim + rows[i]]) /
                                                   2;
    }
    return points;
}

static Fold *dataset_points(const Trial *trial, GError **error) {
    g_autoptr(GArray) kept = kept_rows(trial);
    size_t count = kernel_point_count(trial);
    g_autofree uint32_t *rows = g_new(uint32_t, kept->len);
    psdlab_random random = trial_stream(trial, "points", 0);
    psdlab_random_order(&random, kept->len, rows);
    bool takes_all = settings_is(trial->problem, "points", "all");
    for (size_t i = 0; i < count; i++)
        rows[i] = g_array_index(kept, uint32_t, takes_all ? i : rows[i]);
    Rows all = dataset_rows(trial->dataset);
    Fold fold = {.train = is_precomputed(trial)
                              ? precomputed_points(trial->dataset, rows, count, error)
                              : rows_select(&all, rows, count, "", error)};
    if (!fold.train)
        return NULL;
    fold.train->class_count = kernel_class_count(trial);
    return g_memdup2(&fold, sizeof fold);
}

const Fold *kernel_points(const Trial *trial, GError **error) {
    bool same_each_repeat = trial->dataset && settings_is(trial->problem, "points", "all");
    g_autofree char *key = trial_data_key(trial, same_each_repeat);
    if (cache_find(trial_cache(), key))
        return cache_find(trial_cache(), key);
    Fold *points = trial->dataset ? dataset_points(trial, error)
                                  : draw_classes(trial, kernel_point_count(trial), 0, error);
    return points ? fold_keep(points, key) : NULL;
}
