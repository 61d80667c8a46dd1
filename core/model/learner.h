/* What differs between the things that an estimator can learn, and the steps that they share. */
#pragma once

#include "model/estimator.h"
#include "preprocess/pairs.h"

/* One fit in progress. */
typedef struct {
    const Estimator *estimator;
    const Rows *given; /* as the model takes them */
    const Rows *rows;  /* as the method takes them */
    Model *model;
    FitReport *report;
    size_t stream; /* which of the solver's random streams it uses */

    /* If the method works in a subspace: its orthonormal basis. */
    const double *basis;
    size_t basis_size;
} Fit;

typedef struct {
    double sum, weight;
} Loss;

struct Learner {
    ModelType type;
    const Param *params; /* of each method that takes a start or a stream */
    /* These three are given the shape of the rows, with the width that the method sees. */
    size_t (*full_rank)(const Rows *rows);
    size_t (*rank)(const Estimator *estimator, const Rows *rows);
    double (*numbers)(const Estimator *estimator, const Rows *rows);
    bool (*fit)(Fit *fit, GError **error);
    /* Fits without part `index` of `parts` of the supervision, and adds the loss on that part. */
    bool (*validate)(Fit *fit, size_t index, size_t parts, Loss *loss, GError **error);
};

/* ---- estimator.c ---- */

/* A model of the estimator's type and method, for such rows. */
Model *empty_model(const Estimator *estimator, const Rows *rows);

/* ---- start.c ---- */

size_t feature_count(const Rows *rows);

/* The method's `rank`; if that is auto, the estimator's usual one or else `usual`. */
size_t given_rank(const Estimator *estimator, size_t usual, size_t full);

/* Whether the method's `start` means the principal directions: pca, or auto below full rank. */
bool starts_from_pca(const Estimator *estimator, size_t dim, size_t rank);

/* A new start: a copy of `principal` or, if that is NULL, what the key `start` says. */
double *new_start(const Estimator *estimator, const double *principal, size_t dim, size_t rank,
                  GError **error);

/* The same, with the principal directions of a matrix of rows where they are wanted. */
double *start_for(const Estimator *estimator, const Rows *rows, size_t rank, GError **error);

/* Names, in the cache, something that depends on that start. */
char *start_key(const Estimator *estimator, const Rows *rows, size_t rank, const char *what);

/* The key `pairs`, resolved. */
size_t pairs_wanted(const Estimator *estimator, const Rows *rows);

/* ---- solve.c ---- */

/* All of a task that does not depend on the learner. */
Task task_of(const Fit *fit);

/* Runs the method on the clock from `start`, which it takes over, and fills in the model and the
 * report. */
bool solve(Fit *fit, Task task, size_t rank, double *start, GError **error);

/* ---- tuning.c ---- */

extern const Param tuning_params[];

/* Sets the report's `chosen` to the candidate with the least cross-validated loss. */
bool tune(const Fit *fit, GError **error);

/* A learner's `validate`, where the supervision is the rows' labels. */
bool validate_on_rows(Fit *fit, size_t index, size_t parts, Loss *loss, GError **error);
