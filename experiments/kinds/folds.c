#include "kinds/folds.h"

#include "kinds/scaling.h"

const Param source_params[] = {
    {"source", PARAM_NAME, "synthetic", .help = "catalogue names, files, or synthetic",
     .cosmetic = true},
    {"label", PARAM_TEXT, NULL,
     .help = "the label's column, by name or number; the last by default",
     .when = "source!=synthetic"},
    {"ignore", PARAM_TEXT, NULL, .help = "columns to leave out", .when = "source!=synthetic"},
    {"stands_in_for", PARAM_TEXT, NULL, .help = "marks the set as a stand-in for the one named",
     .cosmetic = true},
    {0},
};

const Param split_params[] = {
    {"folds", PARAM_INTEGER, "auto",
     .help = "cross-validation folds; auto is the set's own split, or 2", .min = 2, .max = 1e9,
     .words = "auto", .when = "source!=synthetic"},
    {"dim", PARAM_INTEGER, "10", .help = "features", .min = 1, .max = 1e8,
     .when = "source=synthetic"},
    {"rank", PARAM_INTEGER, "auto",
     .help = "the true rank, and the methods' default; auto is dim/2", .min = 1, .max = 1e8,
     .words = "auto", .when = "source=synthetic"},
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
    if (settings_size_or(problem, "rank", 1) > shape.dim)
        return fail_input(error, "%s: rank %zu is above dim, which is %zu",
                          settings_origin(problem, "rank", source), settings_size(problem, "rank"),
                          shape.dim);
    return true;
}

static Part part_new(size_t dim, size_t rows, LabelType labels) {
    return (Part){
        .rows = rows,
        .features = g_new(double, rows *dim),
        .classes = labels == LABEL_CLASS ? g_new(uint32_t, rows) : NULL,
        .targets = labels == LABEL_NUMBER ? g_new(double, rows) : NULL,
    };
}

static void part_clear(Part *part) {
    g_free(part->features);
    g_free(part->classes);
    g_free(part->targets);
}

Fold fold_new(size_t dim, size_t train_rows, size_t test_rows, LabelType labels) {
    return (Fold){.dim = dim,
                  .train = part_new(dim, train_rows, labels),
                  .test = part_new(dim, test_rows, labels)};
}

void fold_clear(Fold *fold) {
    part_clear(&fold->train);
    part_clear(&fold->test);
}

static void copy_row(Part *part, size_t to, const Dataset *dataset, size_t from) {
    dataset_copy_row(dataset, from, part->features + to * dataset->dim);
    if (part->classes)
        part->classes[to] = dataset->classes[from];
    else
        part->targets[to] = dataset->targets[from];
}

Fold fold_of_dataset(const Trial *trial, size_t index) {
    const Dataset *dataset = trial->dataset;
    size_t rows = dataset->rows, folds = fold_shape(trial).folds;
    bool own_split = uses_own_split(trial);
    size_t test_start = own_split ? dataset->train_rows : index * rows / folds;
    size_t test_end = own_split ? rows : (index + 1) * rows / folds;

    /* Training rows are shuffled under an own split too: kNN gives a tie to the earlier row, and
     * files are often sorted by class. */
    size_t shuffled = own_split ? dataset->train_rows : rows;
    g_autofree uint32_t *order = g_new(uint32_t, shuffled);
    psdlab_random random = trial_stream(trial, "split", 0);
    psdlab_random_order(&random, (uint32_t)shuffled, order);

    Fold fold = fold_new(dataset->dim, rows - (test_end - test_start), test_end - test_start,
                         dataset->classes ? LABEL_CLASS : LABEL_NUMBER);
    fold.index = index;
    for (size_t i = 0, trained = 0; i < rows; i++) {
        size_t row = i < shuffled ? order[i] : i;
        if (i >= test_start && i < test_end)
            copy_row(&fold.test, i - test_start, dataset, row);
        else
            copy_row(&fold.train, trained++, dataset, row);
    }

    g_auto(Scaling) scaling = scaling_learn(fold.train.features, fold.train.rows, fold.dim,
                                            settings_text(trial->problem, "scale"));
    scaling_apply(&scaling, fold.train.features, fold.train.rows);
    scaling_apply(&scaling, fold.test.features, fold.test.rows);
    return fold;
}
