#include "baselines/fixed_range.h"

#include "base/factorise.h"
#include "psd/solver.h"

#include <math.h>

static psdlab_status check_arguments(const psdlab_observations *data, size_t rank,
                                     const double *factor) {
    psdlab_status status = psd_check_observations(data, rank);
    if (status)
        return status;
    if (data->form != PSDLAB_POINT_PAIRS && data->form != PSDLAB_INDEX_PAIRS)
        return psd_invalid("form must be one of the two kinds of pairs");
    if (!factor || !psd_all_finite(factor, data->dim * rank))
        return psd_invalid("factor is NULL, or holds NaN or Inf");
    return PSDLAB_OK;
}

psdlab_status psd_take_range(psd_range *range, psd_arena *arena, const psdlab_observations *data,
                             size_t rank, double *factor, psdlab_monitor monitor) {
    psdlab_status status = check_arguments(data, rank, factor);
    if (status)
        return status;
    psd_set set = psd_take_set(arena, data, rank);
    *range = (psd_range){
        .start = psd_view(factor, data->dim, rank),
        .points = psd_take_padded(arena, rank, set.form->point_count(data)),
        .metric = psd_take_padded(arena, rank, rank),
        .monitor = monitor,
        .factor = psd_take_matrix(arena, data->dim, rank),
        .vectors = psd_take_matrix(arena, rank, rank),
        .root = psd_take_matrix(arena, rank, rank),
        .values = psd_take(arena, double, rank),
        .work = psd_take(arena, double, psd_eigen_scratch_size(rank)),
    };
    if ((status = psd_arena_status(arena)))
        return status;
    psd_matrix z = range->points;
    set.form->embed(z, &set, range->start);
    psd_set_identity(range->metric);
    /* POLA and LEGO take fourth powers. */
    if (!(psd_dot(z.at, z.at, z.stride * z.cols) < 1e140))
        return psd_invalid("inputs hold NaN or Inf, or are too large");
    return PSDLAB_OK;
}

/* With A = V Λ Vᵀ, A^½ = (V Λ^¼)(V Λ^¼)ᵀ. Rounding may leave a zero eigenvalue just below 0. */
static bool form_factor(const psd_range *range) {
    psd_matrix v = range->vectors, factor = range->factor;
    psd_copy(v, range->metric);
    if (!psd_eigen_in_place(v, range->values, range->work))
        return false;
    for (size_t j = 0; j < v.cols; j++)
        psd_scale(psd_column(v, j), sqrt(sqrt(fmax(range->values[j], 0))), v.rows);
    psd_multiply_nt(range->root, PSD_SET, 1, v, v);
    psd_multiply_nn(factor, PSD_SET, 1, range->start, range->root);
    return psd_all_finite(factor.at, factor.rows * factor.cols);
}

bool psd_range_call_monitor(const psd_range *range, size_t step) {
    if (!range->monitor.watch || !form_factor(range))
        return true;
    return psd_call_monitor(&range->monitor, step, range->factor.at);
}

void psd_range_finish(const psd_range *range, psdlab_fit_report *report) {
    if (form_factor(range))
        psd_copy(range->start, range->factor);
    else
        report->ending = PSDLAB_DIVERGED;
}
