#include "base/control_group.h"
#include "common/files.h"
#include "support/check.h"
#include "support/data_files.h"

static void put(const char *name, const char *text) {
    g_autofree char *path = g_build_filename(scratch_folder(), name, NULL);
    assert_true(file_write(path, text, NULL));
}

static GroupLimits limit_for(const char *membership) {
    put("cgroup", membership);
    g_autofree char *path = g_build_filename(scratch_folder(), "cgroup", NULL);
    return group_limits_at(path, scratch_folder());
}

static void the_least_limit_above_a_group_counts(void **state) {
    put("slurm/memory.max", "9000\n");
    put("slurm/job/memory.max", "4000\n");
    put("slurm/job/step/memory.max", "max\n");
    put("memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("memory/old/memory.limit_in_bytes", "3000\n");
    assert_near(limit_for("0::/slurm/job/step\n").bytes, 4000, 0);
    assert_near(limit_for("5:cpu:/slurm\n4:memory:/old\n0::/\n").bytes, 3000, 0);
    assert_true(isinf(limit_for("0::/free\n").bytes));
    assert_true(isinf(group_limits_at(scratch_folder(), scratch_folder()).bytes));
    put("memory.max", "2000\n"); /* a container sees its own group as the root */
    assert_near(limit_for("0::/\n").bytes, 2000, 0);
}

static void a_quota_of_time_counts_as_cores(void **state) {
    put("pod/cpu.max", "250000 100000\n");
    put("pod/box/cpu.max", "max 100000\n");
    put("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    put("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put("cpu,cpuacct/old/cpu.cfs_quota_us", "150000\n");
    put("cpu,cpuacct/old/cpu.cfs_period_us", "50000\n");
    assert_near(limit_for("0::/pod/box\n").cores, 2.5, 0);
    assert_near(limit_for("2:cpu,cpuacct:/old\n").cores, 3, 0);
    assert_true(isinf(limit_for("2:cpu,cpuacct:/\n").cores));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_least_limit_above_a_group_counts),
                                       cmocka_unit_test(a_quota_of_time_counts_as_cores)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
