/* What a trial produces. Records are plain bytes, so that a worker can send them as they are. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* Diverging is a result. Failing is not: the next run tries such a trial again. */
typedef enum { TRIAL_OK, TRIAL_DIVERGED, TRIAL_FAILED } TrialStatus;

typedef enum { RECORD_METRIC, RECORD_CURVE, RECORD_SHAPE, RECORD_FOLD } RecordType;

typedef struct {
    RecordType type;
    char name[36];
    int64_t index;    /* a curve's step, a position in a shape, or a fold from 1 */
    double values[3]; /* a value, then a curve's seconds or a fold's rows; or x, y and z */
} Record;

typedef struct {
    TrialStatus status;
    GString *message;
    GArray *records; /* Record */
} Outcome;

Outcome outcome_new(void);
void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

/* Adds to the message, unless it says so already. */
void outcome_add_remark(Outcome *outcome, const char *remark);

/* A metric that is added again is summed. */
void outcome_add_metric(Outcome *outcome, const char *metric, double value);
void outcome_add_curve_point(Outcome *outcome, const char *metric, size_t step, double seconds,
                             double value);
void outcome_add_fold_score(Outcome *outcome, const char *metric, size_t fold, double value,
                            size_t test_rows, size_t train_rows);
/* Points of 2 or 3 coordinates. */
void outcome_add_shape(Outcome *outcome, const char *shape, const double *points, size_t count,
                       size_t dim);

/* Sets a status other than ok, and replaces the metrics by `metrics` without values. */
void outcome_spoil(Outcome *outcome, TrialStatus status, const char *message,
                   const char *const *metrics);

const char *trial_status_name(TrialStatus status);
