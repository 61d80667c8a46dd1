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

/* ---- Interrupts ---- */

/* The flag that psdlab_set_interrupt() gave this thread, or NULL. */
const volatile int *psd_interrupt_flag(void);

/* Fails with PSDLAB_INTERRUPTED while that flag is set. */
psdlab_status psd_check_interrupt(void);

/* Remembers that work was cut short, for loops and tasks that cannot return a status. Looking at
 * the flag again would not do, since the caller may have cleared it. Threads may share one. */
typedef struct {
    bool seen;
} psd_interrupt;

/* Whether the flag is set, or was when this was asked before. */
bool psd_should_stop(psd_interrupt *interrupt);

static inline psdlab_status psd_interrupt_status(const psd_interrupt *interrupt) {
    return interrupt->seen ? psd_fail(PSDLAB_INTERRUPTED, "interrupted") : PSDLAB_OK;
}
