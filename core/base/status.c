#include "base/status.h"

#include <limits.h>

static _Thread_local const char *last_cause = "no call has failed";

void psd_record_failure(const char *cause) {
    last_cause = cause;
}

const char *psdlab_last_error(void) {
    return last_cause;
}

psdlab_status psd_check_shape(size_t dim, size_t rank) {
    if (dim == 0 || dim > INT_MAX)
        return psd_invalid("dim must be between 1 and 2^31 - 1");
    if (rank == 0 || rank > dim)
        return psd_invalid("rank must be between 1 and dim");
    return PSDLAB_OK;
}
