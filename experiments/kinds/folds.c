#include "kinds/folds.h"

#include "kinds/memo.h"
#include "kinds/scaling.h"
#include "kinds/sparse_rows.h"

#include <string.h>

const Param source_params[] = {
    {"source", PARAM_NAME, "synthetic", .help = "catalogue names, files, or synthetic",
     .cosmetic = true},
    {"label", PARAM_TEXT, NULL,
     .help = "the label's column, by name or number; the last by default",
     .when = "source!=synthetic"},
    {"labels", PARAM_TEXT, NULL, .help = "a file with a label for each row",
     .when = "source!=synthetic", .cosmetic = true},
    {"ignore", PARAM_TEXT, NULL, .help = "columns to leave out", .when = "source!=synthetic"},
    {"include", PARAM_TEXT, NULL,
     .help = "columns to keep, though they look like IDs, dates or free text",
     .when = "source!=synthetic"},
    {"numeric", PARAM_TEXT, NULL, .help = "columns that hold numbers", .when = "source!=synthetic"},
    {"categorical", PARAM_TEXT, NULL, .help = "columns that hold categories",
     .when = "source!=synthetic"},
    {"missing", PARAM_TEXT, NULL, .help = "the words and numbers that mean a missing value",
     .when = "source!=synthetic"},
    {"spellings", PARAM_WORD, NULL, .help = "whether Gold and gold are one value",
     .words = "auto|exact|join", .when = "source!=synthetic"},
    {"header", PARAM_INTEGER, "auto", .help = "whether the file has a row of names, or its line",
     .min = 1, .max = 1e9, .words = "auto|yes|no", .when = "source!=synthetic"},
    {"skip", PARAM_TEXT, NULL, .help = "lines to pass over, or none", .when = "source!=synthetic"},
    {"separator", PARAM_WORD, NULL, .help = "between the file's fields",
     .words = "comma|semicolon|tab|bar|space", .when = "source!=synthetic"},
    {"decimal", PARAM_WORD, NULL, .help = "the file's decimal mark", .words = "point|comma",
     .when = "source!=synthetic"},
    {"encoding", PARAM_TEXT, NULL, .help = "the file's encoding; UTF-8 by default",
     .when = "source!=synthetic"},
    {"member", PARAM_TEXT, NULL, .help = "the data's and perhaps the labels' file in an archive",
     .when = "source!=synthetic"},
    {"most_repeats", PARAM_INTEGER, NULL, .help = "caps the experiment's repeats on this set",
     .min = 1, .max = 1e9, .cosmetic = true},
    {"stands_in_for", PARAM_TEXT, NULL, .help = "marks the set as a stand-in for the one named",
     .cosmetic = true},
    {0},
};

const Param split_params[] = {
    {"folds", PARAM_INTEGER, "auto",
     .help = "cross-validation folds; auto is the set's own split, or 2", .min = 2, .max = 1e9,
     .words = "auto", .when = "source!=synthetic"},
    {"train", PARAM_INTEGER, "500", .help = "training rows", .min = 1, .max = 1e9,
     .when = "source=synthetic"},
    {"test", PARAM_INTEGER, "500", .help = "test rows", .min = 1, .max = 1e9,
     .when = "source=synthetic"},
    {0},
};

static bool uses_own_split(const Trial *trial) {
    return trial->dataset->train_rows > 0 && settings_is(trial->problem, "folds", "auto");
}

FoldShape fold_shape(const Trial *trial) {
    const Dataset *dataset = trial->dataset;
    if (!dataset) {
        size_t train = settings_size(trial->problem, "train");
        return (FoldShape){1, settings_size(trial->problem, "dim"),
                           train + settings_size(trial->problem, "test"), train};
    }
    if (uses_own_split(trial))
        return (FoldShape){1, dataset->dim, dataset->rows, dataset->train_rows};
    size_t folds = settings_size_or(trial->problem, "folds", 2);
    size_t largest_test = (dataset->rows + folds - 1) / folds;
    return (FoldShape){folds, dataset->dim, dataset->rows, dataset->rows - largest_test};
}

bool check_folds(const Trial *trial, GError **error) {
    FoldShape shape = fold_shape(trial);
    const Settings *problem = trial->problem;
    const char *source = settings_origin(problem, "source", trial->origin);
    if (shape.folds > shape.rows)
        return fail_input(error, "%s: %s has %zu rows, too few for %zu folds",
                          settings_origin(problem, "folds", source),
                          settings_text(problem, "source"), shape.rows, shape.folds);
    return true;
}

static Part part_new(size_t dim, size_t rows, LabelType labels) {
    double *features = g_new(double, rows *dim);
    psdlab_prefer_huge_pages(features, rows * dim * sizeof(double));
    return (Part){
        .rows = rows,
        .features = features,
        .classes = labels == LABEL_CLASS ? g_new(uint32_t, rows) : NULL,
        .targets = labels == LABEL_NUMBER ? g_new(double, rows) : NULL,
    };
}

static void part_clear(Part *part) {
    g_free(part->features);
    g_free(part->classes);
    g_free(part->targets);
}

Fold *fold_new(size_t dim, size_t train_rows, size_t test_rows, LabelType labels) {
    Fold fold = {.dim = dim,
                 .train = part_new(dim, train_rows, labels),
                 .test = part_new(dim, test_rows, labels)};
    return g_memdup2(&fold, sizeof fold);
}

void fold_free(Fold *fold) {
    part_clear(&fold->train);
    part_clear(&fold->test);
    g_free(fold->truth);
    g_free(fold->key);
    g_free(fold);
}

const Fold *fold_keep(Fold *fold, const char *key) {
    fold->key = g_strdup(key);
    return memo_keep(key, fold, (GDestroyNotify)fold_free,
                     (fold->train.rows + fold->test.rows) * (fold->dim + 1));
}

/* Copies the label of row i of a split, and returns where its features go. */
static double *place_row(const Fold *fold, size_t i, size_t test_start, const uint32_t *class,
                         const double *target) {
    bool is_test = i >= test_start && i < test_start + fold->test.rows;
    const Part *part = is_test ? &fold->test : &fold->train;
    size_t at = is_test ? i - test_start : i < test_start ? i : i - fold->test.rows;
    if (class)
        part->classes[at] = *class;
    else
        part->targets[at] = *target;
    return part->features + at * fold->dim;
}

static const char *scaling_word(const Trial *trial) {
    return trial->method->fit_unaided ? "none" : settings_text(trial->problem, "scale");
}

Fold *fold_of_rows(const Trial *trial, const uint32_t *order, size_t rows, size_t test_start,
                   size_t test_end) {
    const Dataset *set = trial->dataset;
    bool by_number = keeps_rows_sparse(trial);
    Fold *fold = fold_new(by_number ? 1 : set->dim, rows - (test_end - test_start),
                          test_end - test_start, set->classes ? LABEL_CLASS : LABEL_NUMBER);
    for (size_t i = 0; i < rows; i++) {
        double *row = place_row(fold, i, test_start, set->classes ? set->classes + order[i] : NULL,
                                set->classes ? NULL : set->targets + order[i]);
        if (by_number)
            *row = order[i];
        else
            dataset_copy_row(set, order[i], row);
    }
    g_auto(Scaling) scaling =
        scaling_learn(fold->train.features, fold->train.rows, fold->dim, scaling_word(trial));
    scaling_apply(&scaling, fold->train.features, fold->train.rows);
    scaling_apply(&scaling, fold->test.features, fold->test.rows);
    return fold;
}

Fold *fold_of_dataset(const Trial *trial, size_t index) {
    size_t rows = trial->dataset->rows, folds = fold_shape(trial).folds;
    /* Training rows are shuffled under an own split too: kNN gives a tie to the earlier row, and
     * files are often sorted by class. */
    size_t shuffled = uses_own_split(trial) ? trial->dataset->train_rows : rows;
    g_autofree uint32_t *order = g_new(uint32_t, rows);
    psdlab_random random = trial_stream(trial, "split", 0);
    psdlab_random_order(&random, (uint32_t)shuffled, order);
    for (size_t row = shuffled; row < rows; row++)
        order[row] = (uint32_t)row;
    Fold *fold = fold_of_rows(trial, order, rows, shuffled < rows ? shuffled : index * rows / folds,
                              (index + 1) * rows / folds);
    fold->index = index;
    return fold;
}

const Fold *inner_fold(const Fold *outer, size_t index, size_t folds) {
    g_autofree char *key = g_strdup_printf("%s/inner %zu of %zu", outer->key, index, folds);
    if (memo_find(key))
        return memo_find(key);
    const Part *all = &outer->train;
    size_t dim = outer->dim, start = index * all->rows / folds;
    size_t tested = (index + 1) * all->rows / folds - start;
    Fold *fold =
        fold_new(dim, all->rows - tested, tested, all->classes ? LABEL_CLASS : LABEL_NUMBER);
    fold->index = outer->index;
    for (size_t i = 0; i < all->rows; i++)
        memcpy(place_row(fold, i, start, all->classes ? all->classes + i : NULL,
                         all->classes ? NULL : all->targets + i),
               all->features + i * dim, dim * sizeof(double));
    return fold_keep(fold, key);
}
