/* Runs a method on the clock, and scores its progress off it. */
#pragma once

#include "kinds/kind.h"

/* log: every step up to 20, then steps about 12% apart, and the last. */
#define CURVE_WORDS "log|all|none"

typedef struct {
    /* Adds the curves' points for a factor. */
    void (*score)(void *context, Outcome *outcome, const double *factor, size_t step,
                  double seconds);
    void *context;
} CurveScorer;

/* Totals over a trial's folds. */
typedef struct {
    size_t fits;
    double seconds, iterations;
} Effort;

/* Fits `factor`, and notes in the outcome how that ended. The first fit gives the curves. */
bool train(const Trial *trial, Task task, double *factor, CurveScorer scorer, Effort *effort,
           Outcome *outcome, GError **error);

/* Adds the metrics `seconds` and `iterations`, as means over the fits. */
void report_effort(const Effort *effort, Outcome *outcome);
