#include "kinds/kernel/scores.h"

#include "kinds/kernel/points.h"
#include "kinds/neighbours.h"
#include "kinds/training.h"

#include <gsl/gsl_sort_double.h>

const Param kernel_score_params[] = {
    {"starts", PARAM_INTEGER, "10", .help = "of K-means; the lowest inertia counts", .min = 1,
     .max = 1e6},
    {"neighbours", PARAM_INTEGER, "5", .help = "the k of kNN", .min = 1, .max = 1e4},
    {"splits", PARAM_INTEGER, "10", .help = "two-fold cross-validations of kNN", .min = 1,
     .max = 1e6},
    {"sample", PARAM_INTEGER, "10000", .help = "the most points that are scored", .min = 2,
     .max = 1e9},
    {"curve", PARAM_WORD, "none", .help = "the steps at which scores are recorded",
     .words = CURVE_WORDS},
    {0},
};

size_t scored_point_count(const Trial *trial, size_t points) {
    return MIN(points, settings_size(trial->problem, "sample"));
}

/* Fills `sample` with the rows of the factor for random points. */
static void draw_sample(const Part *sample, psdlab_random random, const Part *points,
                        const double *factor, size_t rank) {
    g_autofree uint32_t *order = g_new(uint32_t, points->rows);
    psdlab_random_order(&random, (uint32_t)points->rows, order);
    for (size_t i = 0; i < sample->rows; i++) {
        sample->classes[i] = points->classes[order[i]];
        for (size_t k = 0; k < rank; k++)
            sample->features[i * rank + k] = factor[k * points->rows + order[i]];
    }
}

static bool cluster_nmi(double *nmi, const Trial *trial, const Part *sample, size_t rank,
                        GError **error) {
    g_autofree uint32_t *clusters = g_new(uint32_t, sample->rows);
    double inertia = 0;
    return library_ok(psdlab_kmeans(sample->features, sample->rows, rank,
                                    MIN(kernel_class_count(trial), sample->rows),
                                    settings_size(trial->problem, "starts"),
                                    trial_stream(trial, "clusters", 0), clusters, &inertia),
                      error) &&
           library_ok(psdlab_nmi(clusters, sample->classes, sample->rows, nmi), error);
}

bool kernel_scores(double *nmi, double *knn_error, const Trial *trial, const Part *points,
                   const double *factor, size_t rank, GError **error) {
    size_t count = scored_point_count(trial, points->rows), half = count / 2;
    size_t splits = settings_size(trial->problem, "splits");
    size_t k = settings_size(trial->problem, "neighbours");
    g_autoptr(Fold) room = fold_new(rank, count, 0, LABEL_CLASS);
    const Part *sample = &room->train;
    Part first = {half, sample->features, sample->classes, NULL};
    Part second = {count - half, sample->features + half * rank, sample->classes + half, NULL};
    double mistakes = 0;
    for (size_t split = 0; split < splits; split++) {
        draw_sample(sample, trial_stream(trial, "split", split), points, factor, rank);
        if (!count_mistakes(&mistakes, first, second, rank, k, error) ||
            !count_mistakes(&mistakes, second, first, rank, k, error))
            return false;
    }
    *knn_error = mistakes / (double)(count * splits);
    return cluster_nmi(nmi, trial, sample, rank, error);
}
