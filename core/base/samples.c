#include "base/samples.h"

#include <limits.h>
#include <math.h>

psdlab_status psd_check_loss(const psdlab_loss *loss) {
    if ((size_t)loss->type > PSDLAB_POWER)
        return psd_invalid("the loss's type is not a known one");
    if (!(loss->l2 >= 0 && isfinite(loss->l2)))
        return psd_invalid("the loss's l2 must not be negative");
    if (loss->type == PSDLAB_POWER &&
        !(loss->power >= 1 && loss->scale > 0 && loss->outer_curvature >= 0))
        return psd_invalid("the loss's power and scale must be positive");
    return PSDLAB_OK;
}

static psdlab_status check_sparse(const psdlab_samples *samples) {
    const size_t *starts = samples->row_starts;
    for (size_t row = 0; row < samples->count; row++)
        if (starts[row] > starts[row + 1])
            return psd_invalid("row_starts must not fall");
    size_t count = starts[samples->count] - starts[0];
    if (count && psd_kernels->largest_index(samples->columns + starts[0], count) >= samples->dim)
        return psd_invalid("columns holds an index past dim");
    return PSDLAB_OK;
}

psdlab_status psd_check_rows(const psdlab_samples *rows) {
    if (rows->dim == 0 || rows->dim > INT_MAX || rows->count == 0 || rows->count > INT_MAX)
        return psd_invalid("dim and count must be between 1 and 2^31 - 1");
    const size_t *starts = rows->row_starts;
    size_t first = starts ? starts[0] : 0;
    size_t end = starts ? starts[rows->count] : rows->count * rows->dim;
    if (end > first && (!rows->values || (starts && !rows->columns)))
        return psd_invalid("values or columns is NULL");
    psdlab_status status = starts ? check_sparse(rows) : PSDLAB_OK;
    if (!status && end > first && !psd_all_finite(rows->values + first, end - first))
        return psd_invalid("the rows hold NaN or Inf");
    return status;
}

psdlab_status psd_check_samples(const psdlab_samples *samples, const psdlab_loss *loss) {
    if (loss->type == PSDLAB_POWER)
        return psd_invalid("a power function takes noise, not samples");
    if (samples->dim == 0 || samples->dim > INT_MAX || samples->count > UINT32_MAX)
        return psd_invalid("dim must be between 1 and 2^31 - 1, and count below 2^32");
    if (samples->count && (!samples->labels || (!samples->values && !samples->row_starts)))
        return psd_invalid("values or labels is NULL");
    bool fit = true;
    for (size_t row = 0; row < samples->count; row++)
        fit &= loss->type == PSDLAB_LOGISTIC ? fabs(samples->labels[row]) == 1
                                             : isfinite(samples->labels[row]) != 0;
    if (!fit)
        return psd_invalid("labels must be finite, and 1 or -1 for the logistic loss");
    return samples->row_starts ? check_sparse(samples) : PSDLAB_OK;
}

void psd_add_row(double *out, double scale, const psdlab_samples *samples, size_t row) {
    if (!samples->row_starts) {
        psd_add_scaled(out, out, scale, samples->values + row * samples->dim, samples->dim);
        return;
    }
    for (size_t at = samples->row_starts[row]; at < samples->row_starts[row + 1]; at++)
        out[samples->columns[at]] += scale * samples->values[at];
}
