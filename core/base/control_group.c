#include "base/control_group.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

/* A file's positive number at that place, or NaN: "max" and −1 mean that there is no limit. */
static double number_in(const char *folder, const char *file, guint place) {
    g_autofree char *path = g_build_filename(folder, file, NULL), *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return NAN;
    g_auto(GStrv) words = g_strsplit(g_strchomp(text), " ", 0);
    double number = 0;
    bool found = place < g_strv_length(words) && number_parse(words[place], &number);
    return found && number > 0 ? number : NAN;
}

/* By a group and those above it. The two versions of the files have different names. */
static void tighten(GroupLimits *limits, const char *mount, const char *controllers, char *group) {
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *at = g_build_filename(mount, controllers, group, NULL);
        double bytes = number_in(at, *controllers ? "memory.limit_in_bytes" : "memory.max", 0);
        double cores = *controllers ? number_in(at, "cpu.cfs_quota_us", 0) /
                                          number_in(at, "cpu.cfs_period_us", 0)
                                    : number_in(at, "cpu.max", 0) / number_in(at, "cpu.max", 1);
        *limits = (GroupLimits){fmin(limits->bytes, bytes), fmin(limits->cores, cores)};
    }
}

GroupLimits group_limits_at(const char *membership, const char *mount) {
    g_autofree char *text = NULL;
    g_auto(GStrv) lines =
        g_strsplit(g_file_get_contents(membership, &text, NULL, NULL) ? text : "", "\n", 0);
    GroupLimits limits = {INFINITY, INFINITY};
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, ":", 3); /* number, controllers, group */
        if (g_strv_length(parts) == 3)
            tighten(&limits, mount, parts[1], parts[2]);
    }
    return limits;
}

GroupLimits group_limits(void) {
    static GroupLimits limits; /* every setting of a plan asks */
    if (limits.bytes == 0)
        limits = group_limits_at("/proc/self/cgroup", "/sys/fs/cgroup");
    return limits;
}
