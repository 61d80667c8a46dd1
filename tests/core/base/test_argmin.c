#include "base/matrix.h"
#include "support/check.h"

static void the_first_least_value_wins(void **state) {
    assert_int_equal(psd_argmin((double[]){3, 1, 2, 1}, 4), 1);
    assert_int_equal(psd_argmin((double[]){3, 1, -INFINITY}, 3), 2);
}

static void nan_is_the_worst(void **state) {
    assert_int_equal(psd_argmin((double[]){NAN, 2, NAN, 1, NAN}, 5), 3);
    assert_int_equal(psd_argmin((double[]){NAN, INFINITY}, 2), 1);
    assert_int_equal(psd_argmin((double[]){NAN, NAN}, 2), 0);
    assert_int_equal(psd_argmin(NULL, 0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_least_value_wins),
        cmocka_unit_test(nan_is_the_worst),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
