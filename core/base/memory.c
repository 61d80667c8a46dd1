#include "base/memory.h"

#include "base/control_group.h"

#include <math.h>
#include <sys/resource.h>
#include <unistd.h>

double memory_installed(void) {
    static double bytes; /* every setting of a plan asks */
    if (bytes == 0)
        bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return fmin(bytes, group_limits().bytes);
}

double memory_address_limit(void) {
    struct rlimit limit;
    bool is_limited = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return is_limited ? (double)limit.rlim_cur : INFINITY;
}

double memory_available(void) {
    return fmin(memory_installed(), memory_address_limit());
}

bool memory_check(double bytes, const char *origin, const char *work, GError **error) {
    const double reserved = 220e6; /* addresses of the program, its libraries and BLAS's buffer */
    double available = memory_available();
    if (bytes + reserved > memory_address_limit())
        bytes += reserved;
    return bytes <= available ||
           fail_input(error, "%s: %s would need about %.3g GB of memory, and there are %.3g GB",
                      origin, work, bytes / 1e9, available / 1e9);
}
