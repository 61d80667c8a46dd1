#pragma once

#include "psdlab.h"

/* `cause` must be a literal. */
void psd_record_failure(const char *cause);

static inline psdlab_status psd_fail(psdlab_status status, const char *cause) {
    psd_record_failure(cause);
    return status;
}

static inline psdlab_status psd_invalid(const char *cause) {
    return psd_fail(PSDLAB_INVALID, cause);
}

/* Checks 1 ≤ rank ≤ dim, and that BLAS can index `dim`. */
psdlab_status psd_check_shape(size_t dim, size_t rank);
