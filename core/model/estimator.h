/* The one way to fit: rows → preprocessing → tuning → method → model. Commands, trials and the
 * public interface all come through here. */
#pragma once

#include "base/cache.h"
#include "methods/method.h"
#include "model/model.h"

typedef struct Learner Learner;

/* What can be learnt: a distance, targets y ≈ xᵀWx, a kernel on the rows, or a linear model. */
extern const Learner metric_learner, regression_learner, kernel_learner, linear_learner;

/* A method that takes a stream learns a linear model, where others learn the usual thing. */
const Learner *learner_for(const Learner *usual, const Method *method);

/* The keys of `problem` that the learners read, beside `kernel`, `neighbours` and `vote`. */
extern const Param pair_params[], bound_params[], margin_params[];

/* Is shown the model as it is learnt, off the clock: at every step, or else at each up to 20, at
 * steps about 12% apart and at the last. `passes` over the observations is NaN if unknown. */
typedef struct {
    void (*show)(void *context, const Model *model, size_t step, double seconds, double passes);
    void *context;
    bool every_step;
} Observer;

typedef struct {
    const Learner *learner;
    const Method *method;
    const Settings *settings; /* the method's; a tuned key has candidates */
    const Settings *problem;  /* how pairs, bounds and kernels are made */
    const char *scaling; /* one of SCALING_WORDS; NULL for rows that need none, and no filling */
    size_t usual_rank;   /* what `rank = auto` means; 0 leaves it to the rows */

    /* Estimators that share these draw the same numbers for the same purpose. */
    uint64_t seed;
    size_t repeat, fold;

    const char *name, *origin; /* of the data and of the method's settings, for messages */
    Cache *cache;              /* holds what is prepared from the rows, under their key */
    Observer observer;
    bool measures_memory;

    /* For a method with INPUT_ALL. */
    const Rows *queries;
    const void *context;
} Estimator;

typedef struct {
    psdlab_ending ending; /* after PSDLAB_DIVERGED, the model must not be used */
    size_t iterations, identical_pairs;
    size_t memory; /* bytes of the data and the working arrays, if they are measured */
    double seconds, tuning_seconds;
    Settings chosen; /* with one candidate for each tuned key */
} FitReport;

void fit_report_clear(FitReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FitReport, fit_report_clear)

/* The tables (of Param) of a method's keys, under that learner. With no method, it gives those that
 * methods have in common. */
GPtrArray *estimator_tables(const Learner *learner, const Method *method);

/* Tuning splits the rows in order, so they should come shuffled. NULL on failure. */
Model *estimator_fit(const Estimator *estimator, const Rows *rows, FitReport *report,
                     GError **error);

psdlab_random estimator_stream(const Estimator *estimator, const char *purpose, size_t index);

/* The next ones read only the rows' shape, and need settings without candidates. */

/* 0 if the method chooses it. */
size_t estimator_rank(const Estimator *estimator, const Rows *rows);

/* Refuses keys that do not suit each other or the rows. */
bool estimator_check(const Estimator *estimator, const Rows *rows, GError **error);

/* About how many doubles a fit holds at once. */
double estimator_numbers(const Estimator *estimator, const Rows *rows);

/* Adds to `notes` (of char *, which it frees) what will be lossy or very slow. */
void estimator_warn(const Estimator *estimator, const Rows *rows, GPtrArray *notes);

/* The training rows left to a method when it tunes, out of `count`. */
size_t rows_when_tuning(const Settings *settings, size_t count);
