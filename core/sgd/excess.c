/* f − f*, for curves, which cost more than the steps do. Dense margins m are taken in single
 * precision. With s, the samples' slopes at the optimum, Σ s m is known exactly as (Σ s x) · θ, and
 * putting that in its place cancels the rounding errors but for their product with ℓ′(m) − s. A
 * model whose excess is too small even so is scored again in double. */
#include "sgd/risk.h"

#include <float.h>
#include <math.h>

static const double tolerance = 5e-5;

typedef struct {
    psd_risk risk; /* of the optimum */
    psd_matrix margins;
    float *weights, *room;     /* the models by feature, and a few rows */
    psd_matrix sums, gradient; /* Σ ℓ(m) − s m of each model, and Σ s x */
    double *squares;           /* Σ x² of each feature */
} scoring;

static scoring take_scoring(psd_arena *arena, const psdlab_loss *loss,
                            const psdlab_samples *samples, size_t models) {
    size_t dim = samples->dim, stride = psd_parts_of(models, PSD_FLOAT_MODELS) * PSD_FLOAT_MODELS;
    _Static_assert(PSD_RISK_BLOCK % PSD_FLOAT_ROWS == 0, "a block is whole tiles");
    return (scoring){
        .risk = psd_take_risk(arena, loss, samples, 1),
        .margins = psd_rows(psd_take_matrix(arena, stride, PSD_RISK_BLOCK), 0, models),
        .weights = psd_take_items(arena, stride, dim, sizeof(float)),
        .room = psd_take_items(arena, PSD_FLOAT_ROWS, dim, sizeof(float)),
        .sums = psd_take_padded(arena, models, 1),
        .gradient = psd_take_matrix(arena, dim, 1),
        .squares = psd_take(arena, double, dim),
    };
}

static void score_block(void *context, size_t first, const double *slopes, size_t count) {
    const scoring *s = context;
    const psdlab_samples *samples = s->risk.samples;
    psd_matrix rows = psd_view(samples->values + first * samples->dim, samples->dim, count);
    psd_matrix margins = psd_columns(s->margins, 0, count);
    psd_kernels->float_margins(&margins, s->weights, s->room, s->squares, &rows);
    psd_kernels->add_losses(s->sums.at, s->risk.loss, &margins, samples->labels + first);
    psd_multiply_nn(s->sums, PSD_ADD, -1, margins, psd_view(slopes, count, 1));
    psd_multiply_nn(s->gradient, PSD_ADD, 1, rows, psd_view(slopes, count, 1));
}

/* A margin is off by about ε times the size of its terms, and ℓ′(m) − s is about √(2 excess) at
 * most. */
static bool is_accurate(const scoring *s, const double *theta, double excess) {
    const psdlab_samples *samples = s->risk.samples;
    double terms = 0;
    for (size_t j = 0; j < samples->dim; j++) {
        double mean_square = s->squares[j] / (double)samples->count, square = theta[j] * theta[j];
        double term = mean_square * square;
        if (term > 0 && fmin(term, fmin(mean_square, square)) < 1e-60) /* near to underflow */
            return false;
        terms += term;
    }
    return isfinite(excess) && FLT_EPSILON * sqrt(2 * terms * excess) < tolerance * excess;
}

static psdlab_status score_dense(double *values, double *least, const psdlab_loss *loss,
                                 const psdlab_samples *samples, const double *optimum,
                                 psd_matrix thetas) {
    PSD_ARENA(arena);
    scoring s = take_scoring(&arena, loss, samples, thetas.cols);
    psd_matrix again = psd_take_matrix(&arena, thetas.rows, thetas.cols);
    size_t *doubted = psd_take(&arena, size_t, thetas.cols), count = 0;
    if (arena.exhausted)
        return psd_arena_status(&arena);
    for (size_t k = 0; k < thetas.cols; k++)
        for (size_t j = 0; j < thetas.rows; j++)
            s.weights[j * s.margins.stride + k] = (float)psd_column(thetas, k)[j];
    psd_risk_pass(least, &s.risk, psd_view(optimum, thetas.rows, 1), score_block, &s);
    for (size_t k = 0; k < thetas.cols; k++) {
        const double *theta = psd_column(thetas, k);
        values[k] = psd_risk_from(s.sums.at[k] + psd_dot(s.gradient.at, theta, thetas.rows), loss,
                                  samples, theta);
        if (is_accurate(&s, theta, values[k] - *least))
            continue;
        psd_copy(psd_columns(again, count, 1), psd_columns(thetas, k, 1));
        doubted[count++] = k;
    }
    psdlab_status status =
        count ? psdlab_risk(loss, samples, again.at, count, s.sums.at) : PSDLAB_OK;
    for (size_t i = 0; i < count; i++)
        values[doubted[i]] = s.sums.at[i];
    return status;
}

psdlab_status psdlab_excess_risk(const psdlab_loss *loss, const psdlab_samples *samples,
                                 const double *optimum, const double *thetas, size_t models,
                                 double *values) {
    psdlab_status status;
    double least = 0;
    if (loss->type == PSDLAB_POWER || samples->row_starts) {
        if (!(status = psdlab_risk(loss, samples, optimum, 1, &least)))
            status = psdlab_risk(loss, samples, thetas, models, values);
    } else if (!(status = psd_check_risk(loss, samples))) {
        status = score_dense(values, &least, loss, samples, optimum,
                             psd_view(thetas, samples->dim, models));
    }
    for (size_t k = 0; k < models && !status; k++)
        values[k] -= least;
    return status;
}
