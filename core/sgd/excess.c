/* f − f*, for curves, which cost more than the steps do. Dense margins m are taken in single
 * precision. With s, the samples' slopes at the optimum, Σ s m is known exactly as (Σ s x) · θ, and
 * putting that in its place cancels the rounding errors but for their product with ℓ′(m) − s. A
 * model whose excess is too small even so is scored again in double. */
#include "sgd/risk.h"

#include <float.h>
#include <math.h>

enum { LEAST_ROWS = 2048 }; /* fewer leave too few to check the rounding on */
static const double tolerance = 5e-5;

typedef struct {
    psd_risk risk; /* of the optimum */
    psd_matrix thetas, margins;
    psd_matrix exact;          /* the margins of one row in each block */
    double *errors;            /* the sum of those margins' squared errors */
    float *weights, *room;     /* the models by feature, and a few rows */
    psd_matrix sums, gradient; /* Σ ℓ(m) − s m of each model, and Σ s x */
    double *squares;           /* Σ x² of each feature */
} scoring;

static scoring take_scoring(psd_arena *arena, const psdlab_loss *loss,
                            const psdlab_samples *samples, psd_matrix thetas) {
    size_t dim = samples->dim, models = thetas.cols;
    size_t stride = psd_parts_of(models, PSD_FLOAT_MODELS) * PSD_FLOAT_MODELS;
    _Static_assert(PSD_RISK_BLOCK % PSD_FLOAT_ROWS == 0, "a block is whole tiles");
    return (scoring){
        .risk = psd_take_risk(arena, loss, samples, 1),
        .margins = psd_rows(psd_take_matrix(arena, stride, PSD_RISK_BLOCK), 0, models),
        .thetas = thetas,
        .exact = psd_take_matrix(arena, models, 1),
        .errors = psd_take(arena, double, models),
        .weights = psd_take_items(arena, stride, dim, sizeof(float)),
        .room = psd_take_items(arena, PSD_FLOAT_ROWS, dim, sizeof(float)),
        .sums = psd_take_padded(arena, models, 1),
        .gradient = psd_take_matrix(arena, dim, 1),
        .squares = psd_take(arena, double, dim),
    };
}

static void check_row(const scoring *s, psd_matrix row, const double *margins) {
    psd_kernels->inner_products(&s->exact, &s->thetas, &row);
    for (size_t k = 0; k < s->thetas.cols; k++)
        s->errors[k] += (margins[k] - s->exact.at[k]) * (margins[k] - s->exact.at[k]);
}

static void score_block(void *context, size_t first, const double *slopes, size_t count) {
    const scoring *s = context;
    const psdlab_samples *samples = s->risk.samples;
    psd_matrix rows = psd_view(samples->values + first * samples->dim, samples->dim, count);
    psd_matrix margins = psd_columns(s->margins, 0, count);
    psd_kernels->float_margins(&margins, s->weights, s->room, s->squares, &rows);
    size_t checked = first / PSD_RISK_BLOCK % count;
    check_row(s, psd_columns(rows, checked, 1), psd_column(margins, checked));
    psd_kernels->add_losses(s->sums.at, s->risk.loss, &margins, samples->labels + first);
    psd_multiply_nn(s->sums, PSD_ADD, -1, margins, psd_view(slopes, count, 1));
    psd_multiply_nn(s->gradient, PSD_ADD, 1, rows, psd_view(slopes, count, 1));
}

/* A margin is off by about ε times the size of its terms, or by twice what the checked rows show if
 * that is more. ℓ′(m) − s is about √(2 excess) at most. */
static bool is_accurate(const scoring *s, size_t model, double excess) {
    size_t rows = s->risk.samples->count;
    const double *theta = psd_column(s->thetas, model);
    double terms = 0, seen = s->errors[model] / (double)psd_parts_of(rows, PSD_RISK_BLOCK);
    for (size_t j = 0; j < s->thetas.rows; j++) {
        double mean_square = s->squares[j] / (double)rows, square = theta[j] * theta[j];
        double term = mean_square * square;
        if (term > 0 && fmin(term, fmin(mean_square, square)) < 1e-60) /* near to underflow */
            return false;
        terms += term;
    }
    double error = fmax(FLT_EPSILON * sqrt(terms), 2 * sqrt(seen));
    return isfinite(excess) && error * sqrt(2 * excess) < tolerance * excess;
}

static psdlab_status score_dense(double *values, double *least, const psdlab_loss *loss,
                                 const psdlab_samples *samples, const double *optimum,
                                 psd_matrix thetas) {
    PSD_ARENA(arena);
    scoring s = take_scoring(&arena, loss, samples, thetas);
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
        if (is_accurate(&s, k, values[k] - *least))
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
    if (loss->type == PSDLAB_POWER || samples->row_starts || samples->count < LEAST_ROWS) {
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
