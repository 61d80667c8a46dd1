#include "kinds/bounds.h"

#include "kinds/memo.h"
#include "kinds/start.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

typedef struct {
    double near, far;
} Bounds;

static double percentile(double *values, size_t count, double percent) {
    double last = (double)(count - 1) / 100;
    return count ? gsl_stats_select(values, 1, count, (size_t)lround(last * percent)) : 0;
}

/* They come from a sample of their own, so they do not depend on the number of pairs. */
static const Bounds *bounds_of(const Trial *trial, const Fold *fold, const double *start,
                               size_t rank, GError **error) {
    enum { SAMPLE = 10000 };
    g_autofree char *key = start_key(trial, fold, rank, "bounds");
    if (memo_find(key))
        return memo_find(key);
    psdlab_observations points = training_points(fold);
    g_auto(Constraints) sample = constraints_draw(trial_stream(trial, "bounds", fold->index),
                                                  SAMPLE, &points, fold->train.classes);
    psdlab_observations sampled = constraints_on(&sample, points);
    double *distances = sample.bounds;
    if (!library_ok(psdlab_predict(&sampled, rank, start, distances), error))
        return NULL;
    Bounds *bounds = g_new(Bounds, 1);
    bounds->near = percentile(distances, sample.count, settings_real(trial->problem, "near"));
    bounds->far = percentile(distances, sample.count, settings_real(trial->problem, "far"));
    return memo_keep(key, bounds, g_free, 2);
}

bool set_bounds(Constraints *constraints, const Trial *trial, const Fold *fold, const double *start,
                size_t rank, GError **error) {
    const Bounds *bounds = bounds_of(trial, fold, start, rank, error);
    for (size_t p = 0; bounds && p < constraints->count; p++)
        constraints->bounds[p] =
            constraints->relations[p] == PSDLAB_AT_MOST ? bounds->near : bounds->far;
    return bounds != NULL;
}
