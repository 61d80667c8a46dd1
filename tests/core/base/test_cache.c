/* What a cache forgets when it is full. */
#include "base/cache.h"
#include "support/check.h"

enum { FIFTH = 8 << 20 }; /* of its room */

static void keep(Cache *cache, const char *key, size_t numbers) {
    cache_keep(cache, key, g_strdup(key), g_free, numbers);
}

static void past_repeats_go_first_then_shared_data_and_last_the_data_at_hand(void **state) {
    g_autoptr(Cache) cache = cache_new();
    keep(cache, CACHE_LASTING "shared", 2 * FIFTH);
    keep(cache, "1 fold", 2 * FIFTH);
    cache_trim(cache);
    assert_string_equal(cache_find(cache, "1 fold"), "1 fold");
    cache_trim(cache);
    keep(cache, "2 fold", FIFTH);
    cache_trim(cache);
    assert_null(cache_find(cache, "1 fold"));
    assert_non_null(cache_find(cache, CACHE_LASTING "shared"));
    assert_non_null(cache_find(cache, "2 fold"));

    cache_trim(cache);
    keep(cache, "3 fold", 3 * FIFTH);
    cache_trim(cache);
    assert_null(cache_find(cache, CACHE_LASTING "shared"));
    assert_non_null(cache_find(cache, "3 fold"));

    keep(cache, "3 fold/span", 3 * FIFTH);
    cache_trim(cache);
    assert_null(cache_find(cache, "3 fold"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(past_repeats_go_first_then_shared_data_and_last_the_data_at_hand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
