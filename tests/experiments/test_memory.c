#include "common/files.h"
#include "common/memory.h"
#include "support/check.h"
#include "support/data_files.h"

static void put(const char *name, const char *text) {
    g_autofree char *path = g_build_filename(scratch_folder(), name, NULL);
    assert_true(file_write(path, text, NULL));
}

static double limit_for(const char *membership) {
    put("cgroup", membership);
    g_autofree char *path = g_build_filename(scratch_folder(), "cgroup", NULL);
    return memory_group_limit(path, scratch_folder());
}

static void the_least_limit_above_a_group_counts(void **state) {
    put("slurm/memory.max", "9000\n");
    put("slurm/job/memory.max", "4000\n");
    put("slurm/job/step/memory.max", "max\n");
    put("memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("memory/old/memory.limit_in_bytes", "3000\n");
    assert_near(limit_for("0::/slurm/job/step\n"), 4000, 0);
    assert_near(limit_for("5:cpu:/slurm\n4:memory:/old\n0::/\n"), 3000, 0);
    assert_true(isinf(limit_for("0::/free\n")));
    assert_true(isinf(memory_group_limit(scratch_folder(), scratch_folder())));
    put("memory.max", "2000\n"); /* a container sees its own group as the root */
    assert_near(limit_for("0::/\n"), 2000, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_least_limit_above_a_group_counts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
