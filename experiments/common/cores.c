#include "common/cores.h"

#include "common/control_group.h"

#include <glib.h>
#include <math.h>
#include <sched.h>

size_t cores_available(void) {
    cpu_set_t allowed; /* the call fails on a machine with more cores than this holds */
    double count = sched_getaffinity(0, sizeof allowed, &allowed) ? (double)g_get_num_processors()
                                                                  : CPU_COUNT(&allowed);
    return (size_t)fmin(count, ceil(group_limits().cores));
}
