/* The inner loops. Each is written once in base/vector/ and compiled for each instruction set;
 * psd_kernels points at the best that this processor runs. */
#pragma once

#include "base/matrix.h"
#include "base/sgd_run.h"

/* A matrix read one number at a time, so that it may as well be transposed. */
typedef struct {
    const double *at;
    size_t row_step, col_step;
} psd_weights;

enum { PSD_TILE = 16, PSD_MOST_UPDATE_RANK = 32, PSD_TERMS = 4 };
enum { PSD_FLOAT_MODELS = 16, PSD_FLOAT_ROWS = 6 };

/* Up to this side, LAPACK spends more on its calls than on arithmetic. */
enum { PSD_SMALL_SIDE = 96 };

/* PSD_TERMS pairs, as the padded columns z of their differences and u = A z. */
typedef struct {
    psd_matrix z, u;
    double forms[PSD_TERMS][PSD_TERMS]; /* zₛᵀA zₜ, for t ≤ s */
    /* A is to gain Σ scalesₜ vₜ vₜᵀ, where vₛ = uₛ + Σ mixₛₜ vₜ over t < s. */
    double scales[PSD_TERMS], mix[PSD_TERMS][PSD_TERMS];
} psd_terms;

/* clang-format off */
#define PSD_KERNELS(KERNEL)                                                                        \
    /* C = AᵀB */                                                                                  \
    KERNEL(void, inner_products, (const psd_matrix *c, const psd_matrix *a, const psd_matrix *b))  \
    /* C = scale · A B, plus C if `add` */                                                         \
    KERNEL(void, combine, (const psd_matrix *c, bool add, double scale, const psd_matrix *a,       \
                           const psd_weights *b))                                                  \
    /* X has an even number of columns; the others are padded and interleaved (psd/vector_pass.c). */ \
    /* Z = XᵀG, and the squared norms of its rows */                                               \
    KERNEL(void, embed_interleaved, (double *norms, const psd_matrix *z, const psd_matrix *g,            \
                               const psd_matrix *x))                                               \
    /* Z ← diag(weights) Z, and out += X Z. A number must follow Z in memory. */                   \
    KERNEL(void, pull_back_interleaved, (const psd_matrix *out, const psd_matrix *z,                     \
                                   const double *weights, const psd_matrix *x))                    \
    /* out = scale · inᵀ, plus out if `add` */                                                     \
    KERNEL(void, transpose, (const psd_matrix *out, bool add, double scale, const psd_matrix *in)) \
    /* For each column in turn: uⱼ ← scalesⱼ (uⱼ − P fⱼ), and then P ← P + uⱼ hⱼᵀ in a copy. */    \
    /* P has at most PSD_MOST_UPDATE_RANK columns. */                                                    \
    KERNEL(void, update_qf, (const psd_matrix *u, const psd_matrix *p, const psd_matrix *f,       \
                              const psd_matrix *h, const double *scales))                          \
    /* For a padded square A and padded vectors: z = x − y and image = A z; returns zᵀA z. */      \
    KERNEL(double, quadratic_form, (double *image, double *z, const psd_matrix *a,                 \
                                    const double *x, const double *y))                             \
    /* A += scale · u uᵀ, padded likewise */                                                       \
    KERNEL(void, add_outer, (const psd_matrix *a, double scale, const double *u))                  \
    /* The same two for several pairs of points at once. */                                        \
    KERNEL(void, measure_terms, (psd_terms *terms, const psd_matrix *a, const psd_matrix *points,  \
                                 const psdlab_pair *pairs))                                        \
    KERNEL(void, add_terms, (const psd_matrix *a, const psd_terms *terms))                         \
    /* For A + shift · I = TᵀT, of side up to PSD_SMALL_SIDE: out, which may be A, becomes T, */   \
    /* or T⁻¹ if `inverse`. Reads the lower triangle. False unless that is positive definite. */   \
    KERNEL(bool, cholesky, (const psd_matrix *out, const psd_matrix *a, double shift,              \
                            bool inverse))                                                         \
    KERNEL(double, dot, (const double *x, const double *y, size_t count))                          \
    KERNEL(double, squared_distance, (const double *x, const double *y, size_t count))             \
    /* out = factor · x */                                                                         \
    KERNEL(void, scale, (double *out, double factor, const double *x, size_t count))               \
    /* out = x + scale · y */                                                                      \
    KERNEL(void, add_scaled, (double *out, const double *x, double scale, const double *y,         \
                              size_t count))                                                       \
    /* x += scale · y; returns the new x · z */                                                    \
    KERNEL(double, add_then_dot, (double *x, double scale, const double *y, const double *z,       \
                                  size_t count))                                                   \
    /* e = ŷ − y, or 0 where the relation holds; returns Σ e². `relations` may be NULL. */         \
    KERNEL(double, residuals, (double *e, const double *predictions, const double *targets,        \
                               const int8_t *relations, size_t count))                             \
    /* out = a − 2 s b + s² c */                                                                   \
    KERNEL(void, quadratics, (double *out, const double *a, const double *b, const double *c,      \
                              double s, size_t count))                                             \
    KERNEL(uint32_t, largest_index, (const uint32_t *indices, size_t count))                       \
    /* outᵢ = (1 + (steps_before + i)/delay)^−alpha */                                             \
    KERNEL(void, decays, (double *out, double alpha, double delay, size_t steps_before,            \
                          size_t count))                                                           \
    /* `samples` is NULL for a function of one variable. */                                        \
    KERNEL(void, sgd_steps, (psd_sgd_run *runs, size_t run_count, const psdlab_loss *loss,         \
                             const psdlab_samples *samples, size_t steps))                         \
    /* Margins are padded, with a row for each model and a column for each sample. */              \
    KERNEL(void, sparse_margins, (const psd_matrix *margins, const psd_matrix *weights,            \
                                  const psdlab_samples *samples, size_t first_row))                \
    /* The same for dense rows in single precision, in whole tiles of PSD_FLOAT_MODELS by */       \
    /* PSD_FLOAT_ROWS. `room` holds a tile's rows, and `squares` gains those of each feature. */   \
    KERNEL(void, float_margins, (const psd_matrix *margins, const float *weights, float *room,     \
                                 double *squares, const psd_matrix *rows))                         \
    KERNEL(void, add_losses, (double *sums, const psdlab_loss *loss, const psd_matrix *margins,    \
                              const double *labels))                                               \
    /* Of the first model. */                                                                      \
    KERNEL(void, loss_slopes, (double *out, const psdlab_loss *loss, const psd_matrix *margins,    \
                               const double *labels))                                              \
    /* The first i with values[i] ≤ bound, or `count`. */                                          \
    KERNEL(size_t, first_at_most, (const float *values, size_t count, float bound))                \
    /* A number, quickly found and rather low, that k or more of the values do not exceed. */      \
    KERNEL(float, above_least, (const float *values, size_t count, size_t k))                      \
    /* Turns products 2 e_self · eⱼ into weights wⱼ, adds those to `totals`, and returns p_self */ \
    /* (auto/nca_loss.h). The arrays are aligned, and `count` is a multiple of 8. */              \
    KERNEL(float, nca_weights, (float *products, float *totals, const float *norms,            \
                                    const uint32_t *classes, size_t count, size_t self,            \
                                    float floor))                                                  \
                                                                                                   \
    /* The rest take padded matrices of one shape. z(p) is the difference of pair p's columns. */  \
    /* outᵢ = zᵢ · vᵢ */                                                                           \
    KERNEL(void, column_dots, (double *out, const psd_matrix *z, const psd_matrix *v))             \
    /* outᵢ = weightsᵢ zᵢ */                                                                       \
    KERNEL(void, scale_columns, (const psd_matrix *out, const psd_matrix *z,                       \
                                 const double *weights))                                           \
    /* out(p) = ‖z(p)‖² */                                                                         \
    KERNEL(void, pair_distances, (double *out, const psd_matrix *z, const psdlab_pair *pairs,      \
                                  size_t count))                                                   \
    /* cross(p) = z(p) · v(p) and square(p) = ‖v(p)‖² */                                           \
    KERNEL(void, pair_products, (double *cross, double *square, const psd_matrix *z,               \
                                 const psd_matrix *v, const psdlab_pair *pairs, size_t count))     \
    /* Adds weights(p) z(p) to the pair's first column of `out`, and takes it from the second. */  \
    KERNEL(void, pair_forces, (const psd_matrix *out, const psd_matrix *z,                         \
                               const psdlab_pair *pairs, const double *weights, size_t count))     \
                                                                                                   \
    /* Each point's nearest centre, the first if several tie, and the squared distance to it. */   \
    /* The points come in `count` tiles, each PSD_TILE × dim with a point to a row. */             \
    KERNEL(void, nearest_centres, (uint32_t *nearest, double *distances, const double *tiles,      \
                                   size_t count, const psd_matrix *centres))
/* clang-format on */

typedef struct {
    const char *name;
#define PSD_MEMBER(type, name, parameters) type(*name) parameters; /* NOLINT(*-parentheses) */
    PSD_KERNELS(PSD_MEMBER)
#undef PSD_MEMBER
} psd_kernel_set;

extern const psd_kernel_set *psd_kernels;

/* The sets that this processor can run, best first, then NULL. */
const psd_kernel_set *psd_kernel_variant(size_t index);
