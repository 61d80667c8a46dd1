#include "support/check.h"
#include "support/problems.h"

#include <stdlib.h>
#include <string.h>

static void check_pass(psdlab_random *random, size_t count, size_t dim, size_t rank) {
    PSD_ARENA(arena);
    psdlab_observations data =
        random_observations(&arena, random, PSDLAB_VECTORS, dim, count, rank,
                            gaussians(&arena, random, dim * rank), (count + rank) % 2);
    /* With no room after it, so that the sanitizer sees a read past the last input. */
    double *inputs = malloc(count * dim * sizeof(double));
    data.inputs = memcpy(inputs, data.inputs, count * dim * sizeof(double));
    double *factor = gaussians(&arena, random, dim * rank), cost = NAN, alone = NAN;
    double *gradient = gaussians(&arena, random, dim * rank);
    double *mean_s = psd_take(&arena, double, dim *dim);
    double expected = naive_cost(&data, naive_w(&arena, factor, dim, rank), mean_s);
    double *product = naive_product(&arena, mean_s, factor, dim, dim, rank);

    assert_int_equal(psdlab_cost(&data, rank, factor, &cost, gradient), PSDLAB_OK);
    assert_int_equal(psdlab_cost(&data, rank, factor, &alone, NULL), PSDLAB_OK);
    assert_near(cost, expected, 1e-11 * expected);
    assert_near(alone, cost, 0);
    for (size_t i = 0; i < dim * rank; i++)
        assert_near(gradient[i], 2 * product[i], 1e-10 * (1 + expected));
    free(inputs);
}

static void every_remainder_of_a_tile_matches_the_definition(void **state) {
    static const size_t counts[] = {1, 2, 3, 4, 5, 8, 11, 49, 50, 51, 103};
    psdlab_random random = psdlab_random_stream(1, "pass", 0);
    FOR_EACH_VARIANT {
        for (size_t dim = 1; dim <= 27; dim++)
            for (size_t rank = 1; rank <= dim && rank <= 15; rank++)
                check_pass(&random, counts[psdlab_random_below(&random, 11)], dim, rank);
    }
}

static void several_panels_and_parts_match_the_definition(void **state) {
    psdlab_random random = psdlab_random_stream(1, "pass", 1);
    FOR_EACH_VARIANT {
        check_pass(&random, 7, 257, 3);
        check_pass(&random, 2, 530, 9);
        check_pass(&random, 6001, 21, 21);
        check_pass(&random, 70, 65, 64);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_remainder_of_a_tile_matches_the_definition),
        cmocka_unit_test(several_panels_and_parts_match_the_definition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
