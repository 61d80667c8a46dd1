#include "base/cores.h"

#include "base/control_group.h"
#include "base/memory.h"

#include <glib.h>
#include <math.h>
#include <sched.h>

size_t cores_available(void) {
    cpu_set_t allowed; /* the call fails on a machine with more cores than this holds */
    double count = sched_getaffinity(0, sizeof allowed, &allowed) ? (double)g_get_num_processors()
                                                                  : CPU_COUNT(&allowed);
    return (size_t)fmin(count, ceil(group_limits().cores));
}

/* BLAS and malloc reserve some 200 MB of addresses for each, and BLAS hangs if it cannot. */
size_t threads_available(void) {
    return (size_t)fmin((double)cores_available(), ceil(memory_address_limit() / 2e9));
}
