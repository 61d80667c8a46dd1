#include "fit/test_scores.h"

#include "text/field.h"

#include <stdio.h>

TestScores test_scores_new(const Model *model) {
    return (TestScores){model, .classes = g_new0(ClassCounts, model->class_count + 1)};
}

void test_scores_clear(TestScores *scores) {
    g_free(scores->classes);
}

void test_scores_add_class(TestScores *scores, uint32_t truth, uint32_t predicted) {
    count_prediction(scores->classes, MIN(truth, (uint32_t)scores->model->class_count), predicted);
    scores->labelled++;
    scores->right += truth == predicted;
}

void test_scores_add_target(TestScores *scores, double target, double predicted) {
    double deviation = target - scores->mean_target;
    scores->mean_target += deviation / (double)++scores->labelled;
    scores->target_squares += deviation * (target - scores->mean_target);
    scores->squared_error += (predicted - target) * (predicted - target);
}

static double recall_of(const ClassCounts *class) {
    return (double)class->right / (double)class->rows;
}

static int by_recall(const void *first, const void *second) {
    double a = recall_of(*(ClassCounts *const *)first),
           b = recall_of(*(ClassCounts *const *)second);
    return (a > b) - (a < b);
}

/* The worst come first, since of very many classes only some are listed. */
static void print_recalls(const TestScores *scores) {
    enum { MOST_LISTED = 50 };
    g_autoptr(GPtrArray) present = g_ptr_array_new();
    for (size_t c = 0; c < scores->model->class_count; c++)
        if (scores->classes[c].rows)
            g_ptr_array_add(present, &scores->classes[c]);
    g_ptr_array_sort(present, by_recall);
    for (guint i = 0; i < MIN(present->len, MOST_LISTED); i++) {
        const ClassCounts *class = present->pdata[i];
        fprintf(stderr, "  recall %6.2f%% (%zu of %zu) of '%s'\n", 100 * recall_of(class),
                class->right, class->rows,
                excerpt(scores->model->class_names->pdata[class - scores->classes]).text);
    }
    if (present->len > MOST_LISTED)
        fprintf(stderr, "  the other %u classes do no worse\n", present->len - MOST_LISTED);
}

void test_scores_print(const TestScores *scores) {
    double rows = (double)scores->labelled;
    size_t classes = scores->model->class_count, unseen = scores->classes[classes].rows;
    if (!scores->labelled)
        return;
    if (!classes) {
        fprintf(stderr, "root mean squared error %.6g", sqrt(scores->squared_error / rows));
        if (scores->target_squares > 0)
            fprintf(stderr, ", R^2 %.4f", 1 - scores->squared_error / scores->target_squares);
        fprintf(stderr, " (%zu labelled rows)\n", scores->labelled);
        return;
    }
    if (unseen)
        fprintf(stderr, "rows of a class that the model does not have count as wrong: %zu\n",
                unseen);
    fprintf(stderr, "accuracy %.2f%% (%zu of %zu labelled rows)\n",
            100 * (double)scores->right / rows, scores->right, scores->labelled);
    fprintf(stderr, "balanced accuracy %.2f%%, the mean recall of the classes\n",
            100 * balanced_accuracy(scores->classes, classes + 1));
    print_recalls(scores);
}

void print_held_out_score(const Model *model) {
    psdlab_held_out held = model->held_out;
    if (!held.rows)
        return;
    if (model->class_count) {
        fprintf(stderr, "on %zu held-out rows it gets %.1f%% right, the Euclidean distance %.1f%%",
                held.rows, 100 * (1 - held.loss), 100 * (1 - held.euclidean_loss));
        if (held.euclidean_rows)
            fprintf(stderr, " (from a sample of %zu rows)", held.euclidean_rows);
        fprintf(stderr, ", and the majority class %.1f%%\n", 100 * (1 - held.constant_loss));
    } else {
        fprintf(stderr,
                "on %zu held-out rows it is off by %.4g (root mean square), and the mean by %.4g\n",
                held.rows, sqrt(held.loss), sqrt(held.constant_loss));
    }
    if (model->neighbour_count && model->neighbour_count < 5 * model->class_count)
        fputs("classes are so small that holding out a row costs its class much, so new rows may "
              "do better\n",
              stderr);
    if (!held.beats_constant)
        fprintf(stderr,
                "as far as these rows can show, it has learnt nothing: it does not clearly beat "
                "the %s\n",
                model->class_count ? "majority class" : "mean");
}
