/* The function that SGD minimises, f(θ) = mean loss + l2 ‖θ‖²/2. */
#include "sgd/risk.h"

#include <math.h>

psd_risk psd_take_risk(psd_arena *arena, const psdlab_loss *loss, const psdlab_samples *samples,
                       size_t models) {
    return (psd_risk){
        .loss = loss,
        .samples = samples,
        .margins = psd_take_padded(arena, models, PSD_RISK_BLOCK),
        .by_feature = psd_take_padded(arena, models, samples->row_starts ? samples->dim : 0),
        .sums = psd_take_padded(arena, models, 1).at,
    };
}

/* Not through BLAS, whose rounding would depend on how many models there are. */
static psd_matrix find_margins(const psd_risk *risk, psd_matrix thetas, size_t first) {
    const psdlab_samples *samples = risk->samples;
    psd_matrix margins =
        psd_columns(risk->margins, 0, psd_min(PSD_RISK_BLOCK, samples->count - first));
    if (samples->row_starts) {
        psd_kernels->sparse_margins(&margins, &risk->by_feature, samples, first);
    } else {
        psd_matrix rows =
            psd_view(samples->values + first * samples->dim, samples->dim, margins.cols);
        psd_kernels->inner_products(&margins, &thetas, &rows);
    }
    return margins;
}

void psd_risk_pass(double *values, const psd_risk *risk, psd_matrix thetas, psd_block_visitor visit,
                   void *context) {
    const psdlab_samples *samples = risk->samples;
    if (samples->row_starts)
        psd_transpose(risk->by_feature, PSD_SET, 1, thetas);
    psd_zero(risk->sums, risk->margins.stride);
    for (size_t first = 0; first < samples->count; first += PSD_RISK_BLOCK) {
        psd_matrix margins = find_margins(risk, thetas, first);
        psd_kernels->add_losses(risk->sums, risk->loss, &margins, samples->labels + first);
        if (visit) {
            double slopes[PSD_RISK_BLOCK];
            psd_kernels->loss_slopes(slopes, risk->loss, &margins, samples->labels + first);
            visit(context, first, slopes, margins.cols);
        }
    }
    for (size_t k = 0; k < thetas.cols; k++)
        values[k] = psd_risk_from(risk->sums[k], risk->loss, samples, psd_column(thetas, k));
}

static double power_value(const psdlab_loss *loss, double theta) {
    double inside = fmin(fabs(theta), 1), beyond = fabs(theta) - inside;
    return loss->scale * (pow(inside, loss->power) + loss->power * beyond) +
           loss->outer_curvature * beyond * beyond / 2 + loss->l2 * theta * theta / 2;
}

psdlab_status psd_check_risk(const psdlab_loss *loss, const psdlab_samples *samples) {
    psdlab_status status = psd_check_loss(loss);
    if (status || (status = psd_check_samples(samples, loss)))
        return status;
    return samples->count ? PSDLAB_OK : psd_invalid("there are no samples");
}

psdlab_status psdlab_risk(const psdlab_loss *loss, const psdlab_samples *samples,
                          const double *thetas, size_t models, double *values) {
    if (loss->type == PSDLAB_POWER) {
        for (size_t k = 0; k < models; k++)
            values[k] = power_value(loss, thetas[k]);
        return psd_check_loss(loss);
    }
    psdlab_status status = psd_check_risk(loss, samples);
    if (status)
        return status;
    PSD_ARENA(arena);
    psd_risk risk = psd_take_risk(&arena, loss, samples, models);
    if (!(status = psd_arena_status(&arena)))
        psd_risk_pass(values, &risk, psd_view(thetas, samples->dim, models), NULL, NULL);
    return status;
}
