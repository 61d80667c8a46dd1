#include "support/check.h"
#include "support/problems.h"

#include <stdlib.h>

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Cut to 32 bits, 300,000 streams would collide about ten times; seeds 0 and 1 would be one. */
static void streams_never_collide(void **state) {
    enum { COUNT = 300000 };
    PSD_ARENA(arena);
    double *firsts = psd_take(&arena, double, COUNT);
    for (uint64_t i = 0; i < COUNT; i++) {
        uint64_t seed = i % 50 + (i / 50 % 2 << 32);
        psdlab_random random = psdlab_random_stream(seed, i / 100 % 2 ? "a" : "b", i / 200);
        firsts[i] = psdlab_random_uniform(&random);
    }
    qsort(firsts, COUNT, sizeof *firsts, compare_numbers);
    for (size_t i = 1; i < COUNT; i++)
        assert_true(firsts[i] > firsts[i - 1]);
    assert_near(firsts[COUNT / 2], 0.5, 0.005);
}

static void gaussians_have_their_moments(void **state) {
    enum { COUNT = 400000 };
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(0, "moments", 0), again = random;
    const double *values = gaussians(&arena, &random, COUNT);
    double moments[5] = {0};
    for (size_t i = 0; i < COUNT; i++)
        for (int power = 1; power <= 4; power++)
            moments[power] += pow(values[i], power) / COUNT;
    assert_near(moments[1], 0, 0.008);
    assert_near(moments[2], 1, 0.012);
    assert_near(moments[3], 0, 0.03);
    assert_near(moments[4], 3, 0.08);
    assert_memory_equal(gaussians(&arena, &again, 100), values, 100 * sizeof(double));
}

static void every_order_is_equally_likely(void **state) {
    psdlab_random random = psdlab_random_stream(0, "order", 0);
    double counts[27] = {0};
    for (int draw = 0; draw < 60000; draw++) {
        uint32_t order[3];
        psdlab_random_order(&random, 3, order);
        counts[order[0] * 9 + order[1] * 3 + order[2]]++;
    }
    for (int code = 0; code < 27; code++) {
        bool is_order = (1 << code / 9 | 1 << code / 3 % 3 | 1 << code % 3) == 7;
        assert_near(counts[code], is_order ? 10000 : 0, is_order ? 450 : 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_never_collide),
        cmocka_unit_test(gaussians_have_their_moments),
        cmocka_unit_test(every_order_is_equally_likely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
