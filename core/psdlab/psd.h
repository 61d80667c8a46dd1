/* Regression on fixed-rank PSD matrices (Meyer, Bonnabel and Sepulchre, JMLR 12, 2011).
 *
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef PSDLAB_PSD_H
#define PSDLAB_PSD_H

#include "base.h"

PSDLAB_BEGIN_DECLS

/* ---- Observations: ŷ = Tr(W X) ---- */

/** The form of each observation's X. */
typedef enum {
    PSDLAB_MATRICES, /**< X is any matrix, and `inputs` is count × dim × dim. */
    PSDLAB_VECTORS,  /**< X = x xᵀ, and `inputs` is count × dim. */
    PSDLAB_POINT_PAIRS, /**< X = (xᵢ − xⱼ)(xᵢ − xⱼ)ᵀ, and `inputs` is point_count × dim. */
    PSDLAB_INDEX_PAIRS /**< X = (eᵢ − eⱼ)(eᵢ − eⱼ)ᵀ, so W is a kernel on `dim` points. */
} psdlab_form;

/** The indices of two points, from 0. */
typedef struct {
    uint32_t first, second;
} psdlab_pair;

/** The relation that a prediction ŷ should have to its target y. */
enum { PSDLAB_AT_LEAST = -1, PSDLAB_EQUAL = 0, PSDLAB_AT_MOST = 1 };

/** A view of the caller's arrays; nothing is copied. */
typedef struct {
    psdlab_form form;         /**< The form of X. */
    size_t dim;               /**< The side of W. */
    size_t count;             /**< The number of observations. */
    const double *inputs;     /**< The array that `form` describes. Index pairs need none. */
    size_t point_count;       /**< The number of points, for PSDLAB_POINT_PAIRS. */
    const psdlab_pair *pairs; /**< One pair for each observation, for the two forms of pairs. */
    const double *targets;    /**< The y of each observation. */
    const int8_t *relations;  /**< The relation of each, or NULL if all are PSDLAB_EQUAL. */
} psdlab_observations;

/**
 * Computes ŷ for each observation.
 *
 * @param observations     The observations, which need no targets.
 * @param rank             The rank of the factor, from 1 to dim.
 * @param factor           G, rank × dim.
 * @param[out] predictions Receives one number for each observation.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_predict(const psdlab_observations *observations, size_t rank,
                             const double *factor, double *predictions);

/**
 * Computes the cost f = Σ e² / 2n, where e = ŷ − y, or 0 for an inequality that holds.
 *
 * @param observations  The observations. NaN or Inf in them shows in the cost.
 * @param rank          The rank of the factor, from 1 to dim.
 * @param factor        G, rank × dim.
 * @param[out] cost     Receives f.
 * @param[out] gradient Receives ∂f/∂G, rank × dim, from the same pass. It may be NULL.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_cost(const psdlab_observations *observations, size_t rank,
                          const double *factor, double *cost, double *gradient);

/**
 * Maps each point x to Gᵀx, so that Euclidean distances become those of the metric W.
 *
 * @param points        The points, count × dim.
 * @param count         The number of points.
 * @param dim           The number of coordinates of a point.
 * @param rank          The rank of the factor.
 * @param factor        G, rank × dim.
 * @param[out] embedded Receives the mapped points, count × rank.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_embed(const double *points, size_t count, size_t dim, size_t rank,
                           const double *factor, double *embedded);

/* ---- Fitting ---- */

/** The Riemannian geometry in which steps are taken. The last three need rank = dim. */
typedef enum {
    PSDLAB_FLAT,               /**< W = G Gᵀ, with the Euclidean metric on G. */
    PSDLAB_POLAR,              /**< W = U B Uᵀ, for a subspace U and a positive definite B. */
    PSDLAB_AFFINE,             /**< The affine-invariant metric, with its exponential map. */
    PSDLAB_AFFINE_FIRST_ORDER, /**< The same metric, with a first-order retraction. */
    PSDLAB_LOG_EUCLIDEAN       /**< Steps are taken in log W. L-BFGS cannot use this one. */
} psdlab_geometry;

/** The optimiser. */
typedef enum {
    PSDLAB_BATCH,  /**< Gradient descent with an Armijo line search. */
    PSDLAB_ONLINE, /**< Stochastic gradient descent on mini-batches. */
    PSDLAB_LBFGS   /**< Limited-memory BFGS. */
} psdlab_solver;

/** How the online solver turns its schedule into step sizes. */
typedef enum {
    /** The schedule is divided by the mean norm of the gradients at the start. */
    PSDLAB_STEP_GIVEN,
    /** The same, but c and the delay are the best of a 7 × 7 grid on a subset. */
    PSDLAB_STEP_SEARCH,
    /** The schedule gives only the decay, and the size follows the curvature. */
    PSDLAB_STEP_AUTO,
    /** The schedule is divided by max(‖G‖², 1), as in Appendix A. It needs the flat geometry. */
    PSDLAB_STEP_BY_FACTOR
} psdlab_step_choice;

/** The options of a fit. Start from psdlab_fit_defaults(), which gives the defaults below. */
typedef struct {
    /** The geometry. The default is PSDLAB_FLAT. */
    psdlab_geometry geometry;
    /** In the polar geometry, 0 freezes the subspace and 1 moves it alone. The default is 0.5. */
    double lambda;
    /** The optimiser. The default is PSDLAB_LBFGS. */
    psdlab_solver solver;
    /** The progress callback. By default there is none. */
    psdlab_monitor monitor;

    /* The batch solver and L-BFGS read these. */

    /** The fit has converged when a step changes the cost or G by no more than this fraction. The
     * default is 1e-5. */
    double tolerance;
    /** The most iterations to take. The default is 10,000. */
    size_t max_iterations;
    /** If true, the batch solver caps steps at length 100 and stops at f ≤ tolerance, as the paper
     * does. Both rules depend on the data's units, so the default is false. */
    bool paper_rules;

    /* The online solver reads these. */

    /** The number of observations in a mini-batch. The default is 32. */
    size_t batch_size;
    /** The number of passes over the observations. The default is 10. */
    size_t epochs;
    /** How step sizes are chosen. If a searched or automatic size diverges, it is halved and the
     * epoch is done again. The default is PSDLAB_STEP_AUTO. */
    psdlab_step_choice step_choice;
    /** A step is one mini-batch, and a delay of 0 means one epoch. The default is {1, 0.5, 0}. */
    psdlab_schedule schedule;
    /** Which iterates are averaged. The default is PSDLAB_AVERAGE_TAIL. */
    psdlab_average average;
    /** The size of the subset for PSDLAB_STEP_SEARCH. The default, 0, means 512 mini-batches and at
     * least 4,096 observations. */
    size_t search_size;
    /** The stream that shuffles the observations. The default has a fixed seed. */
    psdlab_random random;
} psdlab_fit_options;

/** @return The default options of psdlab_fit(). */
psdlab_fit_options psdlab_fit_defaults(void);

/**
 * Minimises psdlab_cost() over the factor.
 *
 * @param observations   The observations, with their targets.
 * @param options        The geometry, the solver and their settings.
 * @param rank           The rank of the factor, from 1 to dim.
 * @param[in,out] factor Holds the start, rank × dim, and receives the result. After a failure it is
 *                       unchanged.
 * @param[out] report    Receives how the fit ended.
 * @return PSDLAB_OK, even if the fit did not converge, or the reason for failure.
 */
psdlab_status psdlab_fit(const psdlab_observations *observations, const psdlab_fit_options *options,
                         size_t rank, double *factor, psdlab_fit_report *report);

/**
 * Counts the work of the calling thread's fits. The count's growth during a fit, divided by the
 * number of observations, is the number of passes. A monitor may call this.
 *
 * @return How many observations' gradients have been computed so far, in step searches too.
 */
size_t psdlab_gradient_count(void);

/* ---- Fitting a stream ---- */

/** The online solver, for observations that come chunk by chunk. They are taken in the order given,
 * so shuffle them first. How they are cut into chunks changes nothing. */
typedef struct psdlab_online psdlab_online;

/**
 * Creates an online solver.
 *
 * @param form         The form that every chunk will have.
 * @param dim          The side of W.
 * @param expected     About how many observations will come. It is the epoch that a delay of 0
 *                     stands for, and the run whose second half a tail average covers.
 * @param options      The options, which are copied. PSDLAB_STEP_SEARCH is not allowed, and
 *                     PSDLAB_STEP_GIVEN divides the schedule by the first gradient's norm.
 * @param rank         The rank of the factor, from 1 to `dim`.
 * @param start        The first factor, rank × dim, which is copied.
 * @param[out] created Receives the solver, which the caller frees with psdlab_online_free(), or
 *                     NULL after a failure.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_online_new(psdlab_form form, size_t dim, size_t expected,
                                const psdlab_fit_options *options, size_t rank, const double *start,
                                psdlab_online **created);

/**
 * Frees an online solver.
 *
 * @param online The solver, or NULL.
 */
void psdlab_online_free(psdlab_online *online);

/**
 * Takes a step for each mini-batch of a chunk. Observations that do not fill a mini-batch are
 * copied, and wait for the next chunk or for a flush.
 *
 * @param online The solver.
 * @param chunk  Observations with the solver's form and dim.
 * @return PSDLAB_OK, PSDLAB_NUMERICAL if the steps have diverged, or another reason for failure.
 *         After PSDLAB_INTERRUPTED the solver is still usable, and has taken a part of the chunk.
 */
psdlab_status psdlab_online_feed(psdlab_online *online, const psdlab_observations *chunk);

/**
 * Takes a step on the observations that are waiting, if there are any.
 *
 * @param online The solver.
 * @return PSDLAB_OK, or PSDLAB_NUMERICAL if the steps have diverged.
 */
psdlab_status psdlab_online_flush(psdlab_online *online);

/**
 * Reads the result so far. Feeding may go on afterwards.
 *
 * @param online      The solver.
 * @param[out] factor Receives the average or, if that has not begun, the last iterate, rank × dim.
 * @return False if the steps have diverged.
 */
bool psdlab_online_result(psdlab_online *online, double *factor);

/* ---- Subspace tracking ---- */

/** The options of Oja's method. */
typedef struct {
    psdlab_schedule schedule; /**< Its steps are divided by the points' total variance. */
    size_t epochs;            /**< The number of passes over the points. */
    psdlab_random random;     /**< The stream that shuffles the points. */
} psdlab_tracking_options;

/**
 * Estimates the principal subspace by Oja's online method.
 *
 * @param points        The points, count × dim. They need not be centred.
 * @param count         The number of points.
 * @param dim           The number of coordinates of a point.
 * @param options       The schedule, the epochs and the random stream.
 * @param rank          The dimension of the subspace, from 1 to `dim`.
 * @param[in,out] basis Holds vectors that span the start, rank × dim, and receives an orthonormal
 *                      basis of the result.
 * @return PSDLAB_OK, PSDLAB_NUMERICAL if the steps are too large, or another reason for failure.
 */
psdlab_status psdlab_track_subspace(const double *points, size_t count, size_t dim,
                                    const psdlab_tracking_options *options, size_t rank,
                                    double *basis);

PSDLAB_END_DECLS

#endif
