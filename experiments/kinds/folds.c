#include "kinds/folds.h"

#include "base/growth.h"
#include "preprocess/folds.h"

const Param split_params[] = {
    {"folds", PARAM_INTEGER, "auto",
     .help = "cross-validation folds; auto is the set's own split, or 2", .min = 2, .max = 1e9,
     .words = "auto", .when = "source!=synthetic"},
    {"train", PARAM_INTEGER, "500", .help = "training rows", .min = 1, .max = 1e9,
     .when = "source=synthetic"},
    {"test", PARAM_INTEGER, "500", .help = "test rows", .min = 1, .max = 1e9,
     .when = "source=synthetic"},
    {"copies", PARAM_WORD, "together", .help = "whether a split keeps the copies of a row together",
     .words = "together|apart", .when = "source!=synthetic"},
    {"shuffle_labels", PARAM_WORD, "no",
     .help = "of the training rows, so that there is nothing to learn", .words = "no|yes"},
    {0},
};

static bool uses_own_split(const Trial *trial) {
    return trial->dataset->train_rows > 0 && settings_is(trial->problem, "folds", "auto");
}

size_t fold_count(const Trial *trial) {
    return !trial->dataset || uses_own_split(trial) ? 1
                                                    : settings_size_or(trial->problem, "folds", 2);
}

Rows training_shape(const Trial *trial) {
    const Settings *problem = trial->problem;
    if (!trial->dataset) {
        size_t train = settings_size(problem, "train");
        return (Rows){train, settings_size(problem, "dim"), train + settings_size(problem, "test"),
                      .class_count = settings_size_or(problem, "classes", 0)};
    }
    Rows shape = dataset_rows(trial->dataset);
    size_t folds = fold_count(trial), largest_test = (shape.count + folds - 1) / folds;
    shape.count = uses_own_split(trial) ? trial->dataset->train_rows : shape.count - largest_test;
    return shape;
}

bool check_folds(const Trial *trial, GError **error) {
    const Settings *problem = trial->problem;
    const char *source = settings_origin(problem, "source", trial->origin);
    if (!trial->dataset)
        return true;
    Rows rows = dataset_rows(trial->dataset);
    size_t units = group_count(&rows);
    return fold_count(trial) <= units ||
           fail_input(error, "%s: %s has %zu %s, too few for %zu folds",
                      settings_origin(problem, "folds", source), settings_text(problem, "source"),
                      units, rows.groups ? "groups of rows" : "rows", fold_count(trial));
}

void fold_free(Fold *fold) {
    rows_free(fold->train);
    rows_free(fold->test);
    g_free(fold->truth);
    g_free(fold);
}

static size_t numbers_held(const Rows *rows) {
    return rows ? rows->count * (rows->picks ? 2 : rows->dim + 1) : 0;
}

const Fold *fold_keep(Fold *fold, const char *key) {
    g_free(fold->train->key);
    fold->train->key = g_strdup(key);
    return cache_keep(trial_cache(), key, fold, (GDestroyNotify)fold_free,
                      numbers_held(fold->train) + numbers_held(fold->test));
}

/* Training rows are shuffled under an own split too: kNN gives a tie to the earlier row, and files
 * are often sorted by class. */
static Fold *split_dataset(const Trial *trial, size_t index, GError **error) {
    Rows all = dataset_rows(trial->dataset);
    size_t count = all.count, folds = fold_count(trial);
    size_t shuffled = uses_own_split(trial) ? trial->dataset->train_rows : count;
    g_autofree uint32_t *order = NULL;
    if (!ALLOCATE(order, count, error))
        return NULL;
    psdlab_random random = trial_stream(trial, "split", 0);
    psdlab_random_order(&random, (uint32_t)shuffled, order);
    for (size_t row = shuffled; row < count; row++)
        order[row] = (uint32_t)row;
    g_autoptr(Rows) rows = rows_select(&all, order, count, "", error);
    g_autoptr(Fold) fold = g_new0(Fold, 1);
    fold->index = index;
    if (rows && shuffled < count)
        fold->test = (fold->train = rows_between(rows, 0, shuffled, error))
                         ? rows_between(rows, shuffled, count, error)
                         : NULL;
    else if (rows && (fold->train = rows_of_fold(rows, index, folds, false, "", error)))
        fold->test = rows_of_fold(rows, index, folds, true, "", error);
    return fold->test ? g_steal_pointer(&fold) : NULL;
}

static bool shuffle_labels(Rows *rows, psdlab_random random, GError **error) {
    Rows *shuffled = rows_shuffled(rows, random, "", error);
    if (!shuffled)
        return false;
    rows->classes = shuffled->classes;
    rows->targets = shuffled->targets;
    rows_adopt(rows, shuffled);
    return true;
}

const Fold *trial_fold(const Trial *trial, size_t index,
                       Fold *(*draw_synthetic)(const Trial *trial, GError **error),
                       GError **error) {
    g_autofree char *data = trial_data_key(trial, false);
    g_autofree char *key = g_strdup_printf("%s/fold %zu", data, index);
    if (cache_find(trial_cache(), key))
        return cache_find(trial_cache(), key);
    g_autoptr(Fold) fold =
        trial->dataset ? split_dataset(trial, index, error) : draw_synthetic(trial, error);
    if (!fold || (settings_is(trial->problem, "shuffle_labels", "yes") &&
                  !shuffle_labels(fold->train, trial_stream(trial, "labels", index), error)))
        return NULL;
    return fold_keep(g_steal_pointer(&fold), key);
}
