/* libpsdlab: regression on fixed-rank positive semidefinite matrices.
 *
 * Every array of vectors keeps each vector contiguous: `count` points of `dim` coordinates are a
 * row-major count × dim array. W = G Gᵀ is held as its factor G, `rank` vectors of `dim`
 * coordinates. G is defined only up to a rotation, so compare two models through W.
 *
 * No function prints, exits or keeps shared state; calls on different data may run in parallel.
 *
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef PSDLAB_H
#define PSDLAB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PSDLAB_VERSION "0.3.0"

/* The library is built with all else hidden. */
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* ---- Failures ---- */

typedef enum {
    PSDLAB_OK,
    PSDLAB_INVALID, /* an argument is out of range, or holds NaN or Inf */
    PSDLAB_NO_MEMORY,
    PSDLAB_NUMERICAL /* a factorisation failed */
} psdlab_status;

/* The cause of this thread's latest failure, naming the argument at fault. */
const char *psdlab_last_error(void);

/* ---- Threads ---- */

/* Lets this thread's large calls use up to `count` threads; at first they use one.
 * Results are the same for any count. Each thread calls BLAS, which is best left with one. */
void psdlab_set_threads(size_t count);

/* ---- Memory ---- */

/* The most bytes of working memory that this thread's calls have held at once since the last call
 * of this function. LAPACK's workspaces, and those that further threads take, are not counted. */
size_t psdlab_peak_memory(void);

/* Rows that are visited in random order are faster to reach in huge pages. Call this on a large
 * array before filling it, as NumPy does on its own. */
void psdlab_prefer_huge_pages(void *array, size_t bytes);

/* ---- Random streams ---- */

typedef struct {
    uint64_t state[4];
} psdlab_random;

/* Streams that differ in any of the three arguments are independent. */
psdlab_random psdlab_random_stream(uint64_t seed, const char *purpose, uint64_t repeat);
double psdlab_random_uniform(psdlab_random *random);                 /* in [0, 1) */
uint32_t psdlab_random_below(psdlab_random *random, uint32_t limit); /* limit > 0 */
void psdlab_random_gaussians(psdlab_random *random, size_t count, double *values);
/* Fills `order` with 0 to count - 1, shuffled. */
void psdlab_random_order(psdlab_random *random, uint32_t count, uint32_t *order);
/* `rank` orthonormal vectors, uniformly distributed. */
psdlab_status psdlab_random_frame(psdlab_random *random, size_t dim, size_t rank, double *frame);

/* ---- Observations: ŷ = Tr(W X) ---- */

typedef enum {
    PSDLAB_MATRICES, /* any X; `inputs` holds `count` arrays of dim × dim */
    PSDLAB_VECTORS,  /* X = x xᵀ; `inputs` holds `count` vectors */
    PSDLAB_POINT_PAIRS, /* X = (xᵢ − xⱼ)(xᵢ − xⱼ)ᵀ; `inputs` holds `point_count` points */
    PSDLAB_INDEX_PAIRS /* X = (eᵢ − eⱼ)(eᵢ − eⱼ)ᵀ; W is a kernel on `dim` points */
} psdlab_form;

typedef struct {
    uint32_t first, second;
} psdlab_pair;

enum { PSDLAB_AT_LEAST = -1, PSDLAB_EQUAL = 0, PSDLAB_AT_MOST = 1 };

/* A view of the caller's arrays; nothing is copied. */
typedef struct {
    psdlab_form form;
    size_t dim, count;
    const double *inputs;
    size_t point_count;
    const psdlab_pair *pairs;
    const double *targets;   /* y */
    const int8_t *relations; /* of ŷ to y; NULL if all are PSDLAB_EQUAL */
} psdlab_observations;

/* Writes ŷ for each observation. Needs no targets. */
psdlab_status psdlab_predict(const psdlab_observations *observations, size_t rank,
                             const double *factor, double *predictions);

/* f = Σ e² / 2n, where e = ŷ − y, or 0 for an inequality that holds. Unless it is NULL, `gradient`
 * gets ∂f/∂G in the same pass. NaN or Inf in the data shows in the cost. */
psdlab_status psdlab_cost(const psdlab_observations *observations, size_t rank,
                          const double *factor, double *cost, double *gradient);

/* Writes Gᵀx, `rank` coordinates, for each point. */
psdlab_status psdlab_embed(const double *points, size_t count, size_t dim, size_t rank,
                           const double *factor, double *embedded);

/* ---- Fitting (Meyer, Bonnabel and Sepulchre, JMLR 12, 2011) ---- */

typedef enum {
    PSDLAB_FLAT,
    PSDLAB_POLAR,
    /* These need rank = dim. */
    PSDLAB_AFFINE,
    PSDLAB_AFFINE_FIRST_ORDER,
    PSDLAB_LOG_EUCLIDEAN /* not with L-BFGS */
} psdlab_geometry;

typedef enum { PSDLAB_BATCH, PSDLAB_ONLINE, PSDLAB_LBFGS } psdlab_solver;

/* Step n, from 1, has the size c (1 + (n − 1)/delay)^−alpha. With delay 1 that is c n^−alpha. */
typedef struct {
    double c, alpha, delay;
} psdlab_schedule;

/* The result of stochastic steps: the last iterate, the mean of all, or that of the second half. */
typedef enum { PSDLAB_AVERAGE_NONE, PSDLAB_AVERAGE_ALL, PSDLAB_AVERAGE_TAIL } psdlab_average;

typedef enum {
    PSDLAB_STEP_GIVEN,    /* the schedule, over the mean norm of the gradients at the start */
    PSDLAB_STEP_SEARCH,   /* the same, with c and the delay the best of 7 × 7 on a subset */
    PSDLAB_STEP_AUTO,     /* the schedule's decay, with a size that follows the curvature */
    PSDLAB_STEP_BY_FACTOR /* flat only: the schedule, over max(‖G‖², 1), as in Appendix A */
} psdlab_step_choice;

/* Is shown the start, as step 0, and the factor after each iteration or epoch. Returning false
 * ends the fit. */
typedef struct {
    bool (*watch)(void *context, size_t step, const double *factor);
    void *context;
} psdlab_monitor;

typedef struct {
    psdlab_geometry geometry;
    double lambda; /* polar: 0 freezes the subspace, 1 moves the subspace alone */
    psdlab_solver solver;
    psdlab_monitor monitor;

    /* Batch and L-BFGS. */
    double tolerance;
    size_t max_iterations;
    bool paper_rules; /* cap steps at length 100 and stop at f ≤ tolerance; both depend on units */

    /* Online. A chosen step that diverges is halved, and its epoch done again. */
    size_t batch_size, epochs;
    psdlab_step_choice step_choice;
    psdlab_schedule schedule; /* a step is a mini-batch; a delay of 0 stands for one epoch */
    psdlab_average average;
    size_t search_size;   /* of the subset; 0 is 512 mini-batches, and at least 4,096 */
    psdlab_random random; /* orders the observations */
} psdlab_fit_options;

typedef enum {
    PSDLAB_CONVERGED,
    PSDLAB_EXHAUSTED, /* all iterations or epochs were used */
    PSDLAB_STALLED,   /* no step lowers the cost any more, within rounding */
    PSDLAB_DIVERGED,  /* the factor is the last finite one that was seen */
    PSDLAB_CANCELLED
} psdlab_ending;

typedef struct {
    psdlab_ending ending;
    size_t iterations;        /* or epochs */
    psdlab_schedule schedule; /* online: the one that was used */
} psdlab_fit_report;

psdlab_fit_options psdlab_fit_defaults(void);
const char *psdlab_ending_name(psdlab_ending ending);

/* Lowers psdlab_cost(), starting from `factor`, which it overwrites. */
psdlab_status psdlab_fit(const psdlab_observations *observations, const psdlab_fit_options *options,
                         size_t rank, double *factor, psdlab_fit_report *report);

/* How many observations' gradients this thread's fits have taken so far, a step search included.
 * Its growth, over the number of observations, counts a fit's passes; a monitor may read it. */
size_t psdlab_gradient_count(void);

/* The online solver, for observations that come chunk by chunk. They are taken in the order given,
 * so shuffle them first; how they are cut into chunks changes nothing. */
typedef struct psdlab_online psdlab_online;

/* `expected` is about how many observations will come: the epoch that a delay of 0 stands for, and
 * the run whose second half a tail average covers. A given step is over the first gradient's norm.
 */
psdlab_status psdlab_online_new(psdlab_form form, size_t dim, size_t expected,
                                const psdlab_fit_options *options, size_t rank, const double *start,
                                psdlab_online **created);
void psdlab_online_free(psdlab_online *online);
/* Observations that do not fill a mini-batch wait for the next chunk, or for a flush. */
psdlab_status psdlab_online_feed(psdlab_online *online, const psdlab_observations *chunk);
psdlab_status psdlab_online_flush(psdlab_online *online);
/* The factor so far. False if the steps have diverged. */
bool psdlab_online_result(psdlab_online *online, double *factor);

typedef struct {
    psdlab_schedule schedule; /* steps are divided by the points' total variance */
    size_t epochs;
    psdlab_random random;
} psdlab_tracking_options;

/* Oja's online estimate of the principal subspace. It starts from the span of `frame`, and leaves
 * an orthonormal basis there. */
psdlab_status psdlab_track_subspace(const double *points, size_t count, size_t dim,
                                    const psdlab_tracking_options *options, size_t rank,
                                    double *frame);

/* ---- Stochastic approximation (Bach and Moulines, NIPS 2011) ---- */

typedef enum {
    PSDLAB_SQUARED,  /* (θ·x − y)²/2 */
    PSDLAB_LOGISTIC, /* log(1 + exp(−y θ·x)), for y = ±1 */
    PSDLAB_POWER     /* a function of one variable, whose derivative is seen through noise */
} psdlab_loss_type;

typedef struct {
    psdlab_loss_type type;
    double l2; /* adds l2 ‖θ‖²/2 */
    /* PSDLAB_POWER is scale · |θ|^power on [−1, 1], and beyond has this constant curvature. */
    double scale, outer_curvature;
    unsigned power;
} psdlab_loss;

/* Dense rows if `row_starts` is NULL. Otherwise row i has the `values` in the `columns` from
 * row_starts[i] up to row_starts[i + 1], and no column twice. */
typedef struct {
    size_t count, dim;
    const double *values, *labels;
    const size_t *row_starts;
    const uint32_t *columns;
} psdlab_samples;

typedef struct {
    psdlab_loss loss;
    size_t dim;
    bool sparse;
    const double *start; /* NULL for 0 */
    size_t horizon;      /* the steps that will be taken; only a tail average needs it */
} psdlab_sgd_problem;

typedef struct {
    psdlab_schedule schedule;
    psdlab_average average;
    double radius; /* of the ball that iterates are projected on; 0 for none */
} psdlab_sgd_setting;

/* Runs of SGD on one problem, one for each setting, which advance together. A run's result depends
 * neither on the others nor on how its samples are cut into chunks, to the last bit. */
typedef struct psdlab_sgd psdlab_sgd;

psdlab_status psdlab_sgd_new(const psdlab_sgd_problem *problem, const psdlab_sgd_setting *settings,
                             size_t run_count, psdlab_sgd **created);
void psdlab_sgd_free(psdlab_sgd *sgd);

/* Run k steps on the rows picks[k][0] to picks[k][steps − 1]; with NULL, all on the first rows in
 * order. A step on a sparse row costs O(its non-zeros), whatever the setting. */
psdlab_status psdlab_sgd_feed(psdlab_sgd *sgd, const psdlab_samples *samples,
                              const uint32_t *const *picks, size_t steps);
/* For PSDLAB_POWER: noise[k][i] is added to the derivative in run k's step i. */
psdlab_status psdlab_sgd_feed_noise(psdlab_sgd *sgd, const double *const *noise, size_t steps);

/* A run's average or, if that has not begun, its last iterate. False if the run has diverged. */
bool psdlab_sgd_result(const psdlab_sgd *sgd, size_t run, double *theta);
/* Its last iterate in any case, so one run serves for a setting with and without averaging. */
bool psdlab_sgd_iterate(const psdlab_sgd *sgd, size_t run, double *theta);

/* f, the mean loss plus the penalty, for each of `models` vectors. PSDLAB_POWER needs no samples.
 */
psdlab_status psdlab_risk(const psdlab_loss *loss, const psdlab_samples *samples,
                          const double *thetas, size_t models, double *values);
/* f − f*, given the minimiser. Quicker on many dense rows, and good to about four digits or more.
 */
psdlab_status psdlab_excess_risk(const psdlab_loss *loss, const psdlab_samples *samples,
                                 const double *optimum, const double *thetas, size_t models,
                                 double *values);
/* Minimises f to rounding, starting from `theta`: by Newton's method, or L-BFGS if dim > 1,000. */
psdlab_status psdlab_minimise_risk(const psdlab_loss *loss, const psdlab_samples *samples,
                                   double *theta, double *least, psdlab_fit_report *report);

/* Rows of `*dim` ≤ count features whose dot products are the kernel, which is destroyed. SGD on
 * them is SGD in the kernel's space. `features` needs room for count² numbers. */
psdlab_status psdlab_kernel_features(double *kernel, size_t count, double *features, size_t *dim);

typedef struct {
    double convexity;       /* μ */
    double smoothness;      /* L, of every stochastic gradient; infinite if f has a kink */
    double mean_smoothness; /* a typical curvature, whose inverse is a natural step */
    double variance;        /* σ², of the gradients at θ* */
    /* E‖f′ₙ(θ)‖² ≤ (gradient_base + gradient_growth ‖θ‖)² + added_variance */
    double gradient_base, gradient_growth, added_variance;
    double start_distance, optimum_norm; /* ‖θ₀ − θ*‖² and ‖θ*‖ */
    /* tr(H⁻¹Σ). By Theorem 3, 2n (f(θ̄ₙ) − f*) tends to it. NaN if unknown. */
    double trace;
} psdlab_sgd_constants;

/* With noise of that standard deviation. */
psdlab_sgd_constants psdlab_power_constants(const psdlab_loss *loss, double noise, double start);
/* For rows drawn with replacement and a start at 0. The trace needs dim ≤ 1,000. */
psdlab_status psdlab_sample_constants(const psdlab_loss *loss, const psdlab_samples *samples,
                                      const double *optimum, psdlab_sgd_constants *constants);

/* Each of these is NaN where its assumptions do not hold. */
/* Theorem 1's bound on E‖θₙ − θ*‖². */
double psdlab_theorem1(const psdlab_sgd_constants *constants, psdlab_schedule schedule,
                       size_t steps);
/* Theorem 2's recursion for projected SGD, carried on from a bound at step `from` to step `to`. */
double psdlab_theorem2(const psdlab_sgd_constants *constants, psdlab_schedule schedule,
                       double radius, size_t from, double bound, size_t to);
/* Table 1: the β for which f − f* = O(n^−β) is guaranteed. */
double psdlab_guaranteed_rate(const psdlab_sgd_constants *constants, double alpha, bool averaged);

/* ---- Principal components ---- */

/* The top `rank` principal directions, orthonormal. Its square arrays have side min(count, dim). */
psdlab_status psdlab_pca(const double *points, size_t count, size_t dim, size_t rank,
                         double *directions);

/* ---- Metric-learning baselines ----
 *
 * Each keeps the range of the start G₀ that `factor` holds. It embeds the points by G₀, learns a
 * rank × rank matrix A from A = I, and overwrites `factor` with G₀ A^½. The observations are
 * PSDLAB_POINT_PAIRS or PSDLAB_INDEX_PAIRS, and targets are squared distances, so never negative.
 * A pair whose points G₀ does not tell apart is skipped, since no A moves it. */

/* For an option that can follow the data. */
#define PSDLAB_AUTO (-1.0)

/* ITML (Davis et al., 2007) and LogDet-KL (Kulis, Sustik and Dhillon, 2009) */

typedef struct {
    double gamma;     /* the price of moving a bound; INFINITY allows no slack */
    double tolerance; /* stop when a sweep changes the dual variables by this fraction */
    size_t max_sweeps;
    psdlab_monitor monitor;
} psdlab_itml_options;

psdlab_itml_options psdlab_itml_defaults(void);

/* The A nearest to I in LogDet divergence that meets the bounds, by Bregman projections. On index
 * pairs this is LogDet-KL. Bounds that conflict and have no slack use up all the sweeps. */
psdlab_status psdlab_itml(const psdlab_observations *observations,
                          const psdlab_itml_options *options, size_t rank, double *factor,
                          psdlab_fit_report *report);

/* LEGO (Jain et al., 2008) and POLA (Shalev-Shwartz, Singer and Ng, 2004) */

typedef struct {
    size_t epochs;
    psdlab_random random; /* orders the pairs */
    psdlab_monitor monitor;
} psdlab_epoch_options;

psdlab_epoch_options psdlab_epoch_defaults(void);

/* A LogDet-regularised step of size `eta` on each violated pair. eta > 0, or PSDLAB_AUTO. */
psdlab_status psdlab_lego(const psdlab_observations *observations, double eta,
                          const psdlab_epoch_options *options, size_t rank, double *factor,
                          psdlab_fit_report *report);

/* Learns a threshold that parts similar pairs (PSDLAB_AT_MOST) from dissimilar ones
 * (PSDLAB_AT_LEAST) by a margin; the targets' values play no part. `gamma` damps the steps, and is
 * at least 0, or PSDLAB_AUTO. */
psdlab_status psdlab_pola(const psdlab_observations *observations, double gamma,
                          const psdlab_epoch_options *options, size_t rank, double *factor,
                          psdlab_fit_report *report);

/* LMNN (Weinberger and Saul, 2009) */

typedef struct {
    size_t targets;   /* neighbours of its own class that each point pulls in */
    double mu;        /* the weight of pushing other classes out, above 0 and at most 1 */
    double tolerance; /* stop when the cost or the factor changes by this fraction */
    size_t max_iterations;
    psdlab_monitor monitor;
} psdlab_lmnn_options;

psdlab_lmnn_options psdlab_lmnn_defaults(void);

/* Learns from the observations' points and their `classes`, not from the pairs. Memory is linear
 * in the points. */
psdlab_status psdlab_lmnn(const psdlab_observations *observations, const uint32_t *classes,
                          const psdlab_lmnn_options *options, size_t rank, double *factor,
                          psdlab_fit_report *report);

/* ---- Kernels ----
 *
 * A kernel K is a symmetric count × count array. Its factor G, with K ≈ G Gᵀ, is `rank` vectors of
 * `count` coordinates. */

/* Kᵢⱼ = exp(−gamma ‖xᵢ − xⱼ‖²), for gamma ≥ 0. An offset in the points costs no accuracy. */
psdlab_status psdlab_gaussian_kernel(const double *points, size_t count, size_t dim, double gamma,
                                     double *kernel);

/* Moves the points' mean in feature space to the origin, so that every row sums to 0. */
psdlab_status psdlab_centre_kernel(double *kernel, size_t count);

/* G = V √Λ for the top `rank` eigenpairs, falling. A negative eigenvalue counts as 0, and each
 * vector's largest entry is positive. The kernel is taken as it is: centre it first. */
psdlab_status psdlab_kernel_pca(const double *kernel, size_t count, size_t rank, double *factor);

typedef struct {
    size_t neighbours; /* of each point in the graph; above count − 1 it means all */
    double ridge;      /* δ > 0, in the kernel's units */
} psdlab_ksr_options;

/* Kernel spectral regression (Cai, He and Han, 2007) on a positive semidefinite kernel of
 * constraints->dim points. The constraints are PSDLAB_INDEX_PAIRS, and there may be none. Only
 * their relations are read: PSDLAB_AT_MOST joins a pair, and PSDLAB_AT_LEAST parts it. A graph has
 * one response fewer than it has linked points; vectors past that are 0. Usual options: {5, 0.01}.
 */
psdlab_status psdlab_ksr(const double *kernel, const psdlab_observations *constraints,
                         const psdlab_ksr_options *options, size_t rank, double *factor);

typedef struct {
    size_t neighbours;     /* of each point in the graph; above count − 1 it means all */
    double tolerance;      /* on the relative error of the kept squared distances */
    size_t max_iterations; /* of L-BFGS, in all */
} psdlab_mvu_options;

/* Maximum variance unfolding (Weinberger, Sha and Saul, 2004): the centred kernel of largest trace
 * that keeps the distances between neighbours. `factor` gets its top `rank` principal components,
 * which are 0 past the solution's own rank, and is not read. Usual options: {5, 1e-3, 5000}. */
psdlab_status psdlab_mvu(const double *kernel, size_t count, const psdlab_mvu_options *options,
                         size_t rank, double *factor, psdlab_fit_report *report);

/* ---- The default metric learner ----
 *
 * These take dense or sparse rows, which must be finite, and do not read their labels. Sparse rows
 * stay sparse. */

/* The top `rank` principal directions, orthonormal, as psdlab_pca() gives them. */
psdlab_status psdlab_sample_pca(const psdlab_samples *rows, size_t rank, double *directions);

typedef struct {
    size_t rank; /* at most dim; 0 leaves it to the learner */
    psdlab_random random;
} psdlab_auto_options;

typedef struct {
    size_t rank;
    double *factor;    /* `rank` vectors of `dim` coordinates, for the caller to free() */
    size_t steps;      /* of the fits on all the rows */
    double accuracy;   /* of 5-NN on held-out training rows; NaN if none were held out */
    char choices[160]; /* what it chose, in words */
} psdlab_auto_metric;

/* Learns a metric for nearest neighbours from the rows' `classes`, which may be any numbers. The
 * rows need no scaling, and the factor applies to them as they are: z = Gᵀx. After a failure the
 * factor is NULL. */
psdlab_status psdlab_auto(const psdlab_samples *rows, const uint32_t *classes,
                          const psdlab_auto_options *options, psdlab_auto_metric *metric);

/* ---- Nearest neighbours ---- */

typedef struct {
    double distance; /* squared */
    uint32_t index;
} psdlab_neighbour;

/* The exact k nearest points of each query, nearest first; at equal distance the earlier point
 * wins. With NULL queries, each point is a query and is not its own neighbour. */
psdlab_status psdlab_nearest(const double *points, size_t count, const double *queries,
                             size_t query_count, size_t dim, size_t k,
                             psdlab_neighbour *neighbours);

/* The majority class of each query's k nearest points. Of tied classes, the one with the nearest
 * member wins, so renaming classes changes nothing. */
psdlab_status psdlab_knn_classify(const double *points, const uint32_t *classes, size_t count,
                                  const double *queries, size_t query_count, size_t dim, size_t k,
                                  uint32_t *predicted);

/* ---- Clustering ---- */

/* K-means: the best of `starts` runs from k-means++ centres. `inertia`, unless it is NULL, gets the
 * sum of squared distances from the points to their clusters' means. With fewer distinct points
 * than `clusters`, some clusters stay empty. */
psdlab_status psdlab_kmeans(const double *points, size_t count, size_t dim, size_t clusters,
                            size_t starts, psdlab_random random, uint32_t *assignments,
                            double *inertia);

/* The normalised mutual information 2 I / (H₁ + H₂) of two labellings, in [0, 1]. Labels may have
 * any values. It is 1 if both labellings are constant. */
psdlab_status psdlab_nmi(const uint32_t *first, const uint32_t *second, size_t count, double *nmi);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
