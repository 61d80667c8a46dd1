/* The fuzzer's seeds, and the inputs with which it has found faults. */
#include "common/files.h"
#include "support/check.h"
#include "support/fuzz_targets.h"

static void every_case_gives_a_sound_result_or_an_error(void **state) {
    for (const FuzzTarget *target = fuzz_targets; target->name; target++) {
        g_autofree char *folder = g_build_filename("tests/fuzz/cases", target->name, NULL);
        g_autoptr(GPtrArray) paths = folder_entries(folder);
        assert_true(paths->len > 0);
        for (guint i = 0; i < paths->len; i++) {
            g_autofree char *bytes = NULL;
            gsize size = 0;
            assert_true(g_file_get_contents(paths->pdata[i], &bytes, &size, NULL));
            target->feed((const uint8_t *)bytes, size);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_gives_a_sound_result_or_an_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
