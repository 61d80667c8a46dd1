/* Runs a method on the clock, and scores its progress off it. */
#pragma once

#include "kinds/kind.h"

extern const Param memory_params[];

/* log: every step up to 20, then steps about 12% apart, and the last. */
#define CURVE_WORDS "log|all|none"

typedef struct {
    /* Adds the curves' points for a factor. */
    void (*score)(void *context, Outcome *outcome, const double *factor, size_t step,
                  double seconds);
    void *context;
} CurveScorer;

/* A trial's sums over its folds. */
typedef struct {
    Outcome *outcome;
    bool is_rehearsal;                        /* for tuning: nothing of it is kept but the loss */
    size_t fits, capped_fits, converged_fits; /* capped ones have `max_iterations` */
    double seconds, iterations, tuning_seconds;
    double loss, weight; /* the main metric is their ratio */
    double *embedding;   /* what an outside method gave in place of a factor; the kind takes it */
    double *factor;      /* from a fold without test rows; the caller takes it */
    size_t rank;
} Tally;

double processor_seconds(void);

/* Fits `factor`, and notes in the outcome how that ended. The first fit gives the curves. */
bool train(const Trial *trial, Task task, double *factor, CurveScorer scorer, Tally *tally,
           GError **error);

/* The same for a method with `fit_unaided`. The first fit's rank and choices are recorded. */
bool train_unaided(const Trial *trial, Task task, psdlab_auto_metric *metric, Tally *tally,
                   GError **error);

/* Adds the times and the iterations, as means over the fits. */
void report_effort(const Tally *tally);
