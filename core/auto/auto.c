/* The default metric learner. So far it keeps the principal directions. */
#include "sgd/samples.h"

#include <math.h>
#include <stdlib.h>

psdlab_status psdlab_auto(const psdlab_samples *rows, const uint32_t *classes,
                          const psdlab_auto_options *options, psdlab_auto_metric *metric) {
    size_t rank = options->rank ? options->rank : psd_min(rows->dim, 32);
    *metric =
        (psdlab_auto_metric){.rank = rank, .accuracy = NAN, .choices = "principal directions"};
    psdlab_status status =
        classes ? psd_check_shape(rows->dim, rank) : psd_invalid("classes is NULL");
    if (status)
        return status;
    double *factor = calloc(rows->dim * rank, sizeof(double));
    if (!factor)
        return psd_fail(PSDLAB_NO_MEMORY, "out of memory");
    if ((status = psdlab_sample_pca(rows, rank, factor)))
        free(factor);
    else
        metric->factor = factor;
    return status;
}
