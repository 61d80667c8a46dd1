/* Fits a trial's estimator, and records what that took. */
#pragma once

#include "kinds/folds.h"

extern const Param memory_params[];

/* log: every step up to 20, then steps about 12% apart, and the last. */
#define CURVE_WORDS "log|all|none"

/* A trial's fits so far. */
typedef struct {
    const Trial *trial;
    const Learner *learner;
    Outcome *outcome;
    /* Adds the curves' points for a model of the first fit. */
    void (*add_curve_points)(const Trial *trial, const Fold *fold, const Model *model, size_t step,
                             double seconds, Outcome *outcome);

    void *totals; /* what the kind adds up over the folds */

    const Fold *fold;                         /* of the fit in progress */
    size_t fits, capped_fits, converged_fits; /* capped ones have `max_iterations` */
    double seconds, iterations, tuning_seconds;
} Fitting;

/* NULL on failure. If the fit diverges, the outcome says so. */
Model *fit_fold(Fitting *fitting, const Fold *fold, GError **error);

/* Adds the times and the iterations, as means over the fits. */
void report_effort(const Fitting *fitting);

typedef struct {
    const char *metric; /* the name of the mean loss on the test rows */
    Fold *(*draw_synthetic)(const Trial *trial, GError **error);
    /* Sums the loss of a fold's model, and adds whatever else the kind records of it. */
    bool (*score)(const Fitting *fitting, const Model *model, double *loss, GError **error);
} Validation;

/* Fits and scores each of the trial's folds, until one diverges. */
bool cross_validate(Fitting *fitting, Validation validation, GError **error);
