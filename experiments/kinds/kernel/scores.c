#include "kinds/kernel/scores.h"

#include "kinds/fitting.h"
#include "kinds/synthetic.h"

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
static void draw_sample(Rows *sample, psdlab_random random, const Rows *points,
                        const double *factor) {
    g_autofree uint32_t *order = g_new(uint32_t, points->count);
    psdlab_random_order(&random, (uint32_t)points->count, order);
    for (size_t i = 0; i < sample->count; i++) {
        matrix_classes(sample)[i] = points->classes[order[i]];
        for (size_t k = 0; k < sample->dim; k++)
            matrix_values(sample)[i * sample->dim + k] = factor[k * points->count + order[i]];
    }
}

/* Each half of the sample is classified by its k nearest points in the other. */
static bool add_mistakes(double *mistakes, const Rows *sample, size_t k, GError **error) {
    size_t dim = sample->dim, starts[] = {0, sample->count / 2, sample->count};
    g_autofree uint32_t *predicted = g_new(uint32_t, sample->count);
    for (size_t half = 0; half < 2; half++) {
        size_t known = starts[half], asked = starts[!half];
        if (!library_ok(psdlab_knn_classify(sample->values + known * dim, sample->classes + known,
                                            starts[half + 1] - known, sample->values + asked * dim,
                                            starts[!half + 1] - asked, dim, k, predicted + asked),
                        error))
            return false;
    }
    for (size_t i = 0; i < sample->count; i++)
        *mistakes += predicted[i] != sample->classes[i];
    return true;
}

static bool cluster_nmi(double *nmi, const Trial *trial, const Rows *sample, size_t class_count,
                        GError **error) {
    g_autofree uint32_t *clusters = g_new(uint32_t, sample->count);
    double inertia = 0;
    return library_ok(psdlab_kmeans(sample->values, sample->count, sample->dim,
                                    MIN(class_count, sample->count),
                                    settings_size(trial->problem, "starts"),
                                    trial_stream(trial, "clusters", 0), clusters, &inertia),
                      error) &&
           library_ok(psdlab_nmi(clusters, sample->classes, sample->count, nmi), error);
}

bool kernel_scores(double *nmi, double *knn_error, const Trial *trial, const Rows *points,
                   const Model *model, GError **error) {
    size_t count = scored_point_count(trial, points->count);
    size_t splits = settings_size(trial->problem, "splits");
    g_autoptr(Rows) sample = matrix_new(count, model->rank, LABEL_CLASS, error);
    if (!sample)
        return false;
    double mistakes = 0;
    for (size_t split = 0; split < splits; split++) {
        draw_sample(sample, trial_stream(trial, "split", split), points, model->factor);
        if (!add_mistakes(&mistakes, sample, settings_size(trial->problem, "neighbours"), error))
            return false;
    }
    *knn_error = mistakes / (double)(count * splits);
    return cluster_nmi(nmi, trial, sample, points->class_count, error);
}
