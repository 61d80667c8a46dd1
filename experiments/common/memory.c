#include "common/memory.h"

#include "common/text.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The least limit on a group and those above it. "max", or no file, is none. */
static double limit_along(const char *mount, const char *group, const char *file) {
    double least = INFINITY, limit = 0;
    g_autofree char *folder = g_strdup(group);
    for (char *end = strchr(folder, '\0'); end; end = strrchr(folder, '/')) {
        *end = '\0';
        g_autofree char *path = g_build_filename(mount, folder, file, NULL), *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) && number_parse(g_strchomp(text), &limit))
            least = fmin(least, limit);
    }
    return least;
}

double memory_group_limit(const char *membership, const char *mount) {
    g_autofree char *text = NULL, *first_version = g_build_filename(mount, "memory", NULL);
    g_auto(GStrv) lines =
        g_strsplit(g_file_get_contents(membership, &text, NULL, NULL) ? text : "", "\n", 0);
    double least = INFINITY;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, ":", 3); /* number, controllers, group */
        if (g_strv_length(parts) == 3 && !*parts[1])
            least = fmin(least, limit_along(mount, parts[2], "memory.max"));
        else if (g_strv_length(parts) == 3 && g_str_equal(parts[1], "memory"))
            least = fmin(least, limit_along(first_version, parts[2], "memory.limit_in_bytes"));
    }
    return least;
}

double memory_installed(void) {
    static double bytes; /* every setting of a plan asks */
    if (bytes == 0)
        bytes = fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
                     memory_group_limit("/proc/self/cgroup", "/sys/fs/cgroup"));
    return bytes;
}

double memory_available(void) {
    struct rlimit limit;
    bool is_limited = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return fmin(memory_installed(), is_limited ? (double)limit.rlim_cur : INFINITY);
}

bool memory_check(double bytes, const char *origin, const char *work, GError **error) {
    double available = memory_available();
    return bytes <= available ||
           fail_input(error, "%s: %s would need about %.3g GB of memory, and there are %.3g GB",
                      origin, work, bytes / 1e9, available / 1e9);
}
