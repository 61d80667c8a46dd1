/* What a worker forgets when its memory is full. */
#include "kinds/memo.h"
#include "support/check.h"

enum { FIFTH = 8 << 20 }; /* of its room */

static void keep(const char *key, size_t numbers) {
    memo_keep(key, g_strdup(key), g_free, numbers);
}

static void past_repeats_go_first_then_shared_data_and_last_the_data_at_hand(void **state) {
    keep("0 shared", 2 * FIFTH);
    keep("1 fold", 2 * FIFTH);
    memo_trim();
    assert_string_equal(memo_find("1 fold"), "1 fold");
    memo_trim();
    keep("2 fold", FIFTH);
    memo_trim();
    assert_null(memo_find("1 fold"));
    assert_non_null(memo_find("0 shared"));
    assert_non_null(memo_find("2 fold"));

    memo_trim();
    keep("3 fold", 3 * FIFTH);
    memo_trim();
    assert_null(memo_find("0 shared"));
    assert_non_null(memo_find("3 fold"));

    keep("3 fold/span", 3 * FIFTH);
    memo_trim();
    assert_null(memo_find("3 fold"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(past_repeats_go_first_then_shared_data_and_last_the_data_at_hand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
