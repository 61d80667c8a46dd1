#include "base/status.h"

#include <limits.h>

static _Thread_local const char *last_cause = "no call has failed";
static _Thread_local const volatile int *interrupt_flag;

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

void psdlab_set_interrupt(const volatile int *flag) {
    interrupt_flag = flag;
}

const volatile int *psd_interrupt_flag(void) {
    return interrupt_flag;
}

static bool flag_is_set(void) {
    return interrupt_flag && __atomic_load_n(interrupt_flag, __ATOMIC_RELAXED);
}

psdlab_status psd_check_interrupt(void) {
    return psd_interrupt_status(&(psd_interrupt){flag_is_set()});
}

bool psd_should_stop(psd_interrupt *interrupt) {
    if (flag_is_set())
        __atomic_store_n(&interrupt->seen, true, __ATOMIC_RELAXED);
    return __atomic_load_n(&interrupt->seen, __ATOMIC_RELAXED);
}
