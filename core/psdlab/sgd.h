/* Averaged stochastic gradient descent, and its bounds (Bach and Moulines, NIPS 2011).
 *
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef PSDLAB_SGD_H
#define PSDLAB_SGD_H

#include "base.h"

PSDLAB_BEGIN_DECLS

/* ---- Problems ---- */

/** The loss of a parameter vector θ on one sample (x, y). */
typedef enum {
    PSDLAB_SQUARED,  /**< The loss is (θ·x − y)²/2. */
    PSDLAB_LOGISTIC, /**< The loss is log(1 + exp(−y θ·x)), for y = ±1. */
    PSDLAB_POWER     /**< A function of one variable, whose derivative is seen through noise. */
} psdlab_loss_type;

/** A loss and its penalty. Only PSDLAB_POWER reads the last three fields. */
typedef struct {
    psdlab_loss_type type;  /**< Which loss it is. */
    double l2;              /**< Adds the penalty l2 ‖θ‖²/2. It must not be negative. */
    double scale;           /**< On [−1, 1] the function is scale · |θ|^power. */
    double outer_curvature; /**< Beyond [−1, 1] it has this constant second derivative. */
    unsigned power;         /**< The exponent, which is at least 1. */
} psdlab_loss;

/** What all the runs of a psdlab_sgd share. */
typedef struct {
    psdlab_loss loss;    /**< The loss to minimise. */
    size_t dim;          /**< The length of θ, which is 1 for PSDLAB_POWER. */
    bool sparse;         /**< Whether the samples will be sparse. */
    const double *start; /**< The first θ, `dim` numbers, or NULL for 0. */
    size_t horizon;      /**< The number of steps to come. Only a tail average needs it. */
} psdlab_sgd_problem;

/** What sets one run apart. */
typedef struct {
    psdlab_schedule schedule; /**< The step sizes. */
    psdlab_average average;   /**< Which iterates are averaged. */
    double radius;            /**< Iterates are projected on a ball of this radius; 0 is none. */
} psdlab_sgd_setting;

/* ---- Runs ---- */

/** Runs of SGD on one problem, one for each setting, which advance together. A run's result depends
 * neither on the others nor on how its samples are cut into chunks, to the last bit. */
typedef struct psdlab_sgd psdlab_sgd;

/**
 * Creates runs of SGD.
 *
 * @param problem      The problem, which is copied along with its start.
 * @param settings     One setting for each run. They are copied.
 * @param run_count    The number of runs.
 * @param[out] created Receives the runs, which the caller frees with psdlab_sgd_free(), or NULL
 *                     after a failure.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_sgd_new(const psdlab_sgd_problem *problem, const psdlab_sgd_setting *settings,
                             size_t run_count, psdlab_sgd **created);

/**
 * Frees runs of SGD.
 *
 * @param sgd The runs, or NULL.
 */
void psdlab_sgd_free(psdlab_sgd *sgd);

/**
 * Advances every run. A step on a sparse row costs O(its non-zeros), whatever the setting.
 *
 * @param sgd     The runs.
 * @param samples Labelled rows with the problem's dim, dense or sparse as the problem says.
 * @param picks   Run k steps on the rows picks[k][0] to picks[k][steps − 1]. If it is NULL, all
 *                runs take the first `steps` rows in order.
 * @param steps   The number of steps that each run takes.
 * @return PSDLAB_OK, even if a run diverges, or the reason for failure. After PSDLAB_INTERRUPTED
 *         the runs are still usable, and all have taken the same part of the steps.
 */
psdlab_status psdlab_sgd_feed(psdlab_sgd *sgd, const psdlab_samples *samples,
                              const uint32_t *const *picks, size_t steps);

/**
 * Advances every run of a PSDLAB_POWER problem.
 *
 * @param sgd   The runs.
 * @param noise noise[k][i] is added to the derivative in run k's step i.
 * @param steps The number of steps that each run takes.
 * @return PSDLAB_OK, even if a run diverges, or the reason for failure. After PSDLAB_INTERRUPTED
 *         the runs are still usable, and all have taken the same part of the steps.
 */
psdlab_status psdlab_sgd_feed_noise(psdlab_sgd *sgd, const double *const *noise, size_t steps);

/**
 * Reads a run's average or, if that has not begun, its last iterate.
 *
 * @param sgd        The runs.
 * @param run        The index of a run, below their number.
 * @param[out] theta Receives `dim` numbers.
 * @return False if the run has diverged.
 */
bool psdlab_sgd_result(const psdlab_sgd *sgd, size_t run, double *theta);

/**
 * Reads a run's last iterate, so that one run serves for a setting with and without averaging.
 *
 * @param sgd        The runs.
 * @param run        The index of a run, below their number.
 * @param[out] theta Receives `dim` numbers.
 * @return False if the run has diverged.
 */
bool psdlab_sgd_iterate(const psdlab_sgd *sgd, size_t run, double *theta);

/* ---- Risk ---- */

/**
 * Computes the risk f, which is the mean loss plus the penalty, of several models in one pass.
 *
 * @param loss        The loss.
 * @param samples     The labelled rows. PSDLAB_POWER needs none.
 * @param thetas      The models, models × dim.
 * @param models      The number of models.
 * @param[out] values Receives f for each model.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_risk(const psdlab_loss *loss, const psdlab_samples *samples,
                          const double *thetas, size_t models, double *values);

/**
 * Computes the excess risk f − f*. On many dense rows it is quicker than psdlab_risk(), and it is
 * good to about four digits or more.
 *
 * @param loss        The loss.
 * @param samples     The labelled rows.
 * @param optimum     The minimiser θ*, `dim` numbers.
 * @param thetas      The models, models × dim.
 * @param models      The number of models.
 * @param[out] values Receives f − f* for each model.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_excess_risk(const psdlab_loss *loss, const psdlab_samples *samples,
                                 const double *optimum, const double *thetas, size_t models,
                                 double *values);

/**
 * Minimises the risk to rounding, by Newton's method, or by L-BFGS if dim > 1,000.
 *
 * @param loss          The squared or the logistic loss.
 * @param samples       The labelled rows.
 * @param[in,out] theta Holds the start, `dim` numbers, and receives the minimiser θ*.
 * @param[out] least    Receives f*.
 * @param[out] report   Receives how the minimisation ended.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_minimise_risk(const psdlab_loss *loss, const psdlab_samples *samples,
                                   double *theta, double *least, psdlab_fit_report *report);

/**
 * Finds rows of features whose dot products are a kernel. SGD on them is SGD in the kernel's space.
 *
 * @param[in,out] kernel The kernel, count × count, which is destroyed.
 * @param count          The number of points.
 * @param[out] features  Needs room for count² numbers, and receives the rows, count × *dim.
 * @param[out] dim       Receives the number of features, which is at most `count`.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_kernel_features(double *kernel, size_t count, double *features, size_t *dim);

/* ---- The theorems' bounds ---- */

/** The constants of a problem that the theorems use. */
typedef struct {
    double convexity;       /**< The strong convexity μ. */
    double smoothness;      /**< The Lipschitz constant L of every gradient; infinite at a kink. */
    double mean_smoothness; /**< A typical curvature, whose inverse is a natural step size. */
    double variance;        /**< The variance σ² of the gradients at θ*. */
    /** E‖f′ₙ(θ)‖² ≤ (gradient_base + gradient_growth ‖θ‖)² + added_variance. */
    double gradient_base, gradient_growth, added_variance;
    double start_distance; /**< The squared distance ‖θ₀ − θ*‖². */
    double optimum_norm;   /**< The norm ‖θ*‖. */
    /** tr(H⁻¹Σ), or NaN if it is unknown. By Theorem 3, 2n (f(θ̄ₙ) − f*) tends to it. */
    double trace;
} psdlab_sgd_constants;

/**
 * Finds the constants of a PSDLAB_POWER problem.
 *
 * @param loss  The function.
 * @param noise The standard deviation of the noise in its derivative.
 * @param start The first θ.
 * @return The constants.
 */
psdlab_sgd_constants psdlab_power_constants(const psdlab_loss *loss, double noise, double start);

/**
 * Finds the constants of SGD that starts at 0 and draws rows with replacement.
 *
 * @param loss           The squared or the logistic loss.
 * @param samples        The labelled rows.
 * @param optimum        The minimiser θ*, `dim` numbers.
 * @param[out] constants Receives the constants. The trace is known only if dim ≤ 1,000.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_sample_constants(const psdlab_loss *loss, const psdlab_samples *samples,
                                      const double *optimum, psdlab_sgd_constants *constants);

/**
 * Evaluates the bound of Theorem 1.
 *
 * @param constants The problem's constants.
 * @param schedule  The step sizes.
 * @param steps     The number of steps n.
 * @return A bound on E‖θₙ − θ*‖², or NaN if the theorem's assumptions do not hold.
 */
double psdlab_theorem1(const psdlab_sgd_constants *constants, psdlab_schedule schedule,
                       size_t steps);

/**
 * Carries on the recursion of Theorem 2, for projected SGD.
 *
 * @param constants The problem's constants.
 * @param schedule  The step sizes.
 * @param radius    The radius of the ball that iterates are projected on.
 * @param from      A step at which a bound is known.
 * @param bound     The bound on E‖θₙ − θ*‖² at that step.
 * @param to        A later step.
 * @return The bound at step `to`, or NaN if the theorem's assumptions do not hold.
 */
double psdlab_theorem2(const psdlab_sgd_constants *constants, psdlab_schedule schedule,
                       double radius, size_t from, double bound, size_t to);

/**
 * Looks up a rate of convergence in the paper's Table 1.
 *
 * @param constants The problem's constants.
 * @param alpha     The schedule's rate of decay.
 * @param averaged  Whether the iterates are averaged.
 * @return The β for which f − f* = O(n^−β) is guaranteed, or NaN if no entry applies.
 */
double psdlab_guaranteed_rate(const psdlab_sgd_constants *constants, double alpha, bool averaged);

PSDLAB_END_DECLS

#endif
