/* Intervals against closed forms, and their coverage of skewed values. */
#include "psdlab.h"
#include "support/check.h"
#include "verdicts/comparison.h"

static Samples samples_of(const Sample *values, guint count) {
    Samples samples = samples_new();
    g_array_append_vals(samples.values, values, count);
    samples.repeats = count;
    return samples;
}

static void symmetric_differences_get_students_interval(void **state) {
    g_auto(Samples) samples = samples_of((Sample[]){{5, 4}, {9, 7}, {4, 1}}, 3);
    Interval interval = interval_of(&samples, OF_DIFFERENCE, ON_NEW_DATA, 0.025);
    assert_near(interval.estimate, 2, 1e-12);
    assert_near(interval.low, 2 - 4.302652730 / sqrt(3), 1e-8);
    assert_near(interval.high, 2 + 4.302652730 / sqrt(3), 1e-8);
}

static void a_ratio_is_positive_and_turns_with_its_sides(void **state) {
    g_auto(Samples) one = samples_of((Sample[]){{1, 1}, {1, 1.1}, {1.2, 1}, {15, 1}}, 4);
    g_auto(Samples) other = samples_of((Sample[]){{1, 1}, {1.1, 1}, {1, 1.2}, {1, 15}}, 4);
    Interval up = interval_of(&one, OF_RATIO, ON_SAMPLE, 0.025);
    Interval down = interval_of(&other, OF_RATIO, ON_SAMPLE, 0.025);
    assert_near(up.estimate, 18.2 / 4.1, 1e-12);
    assert_between(up.low, 1e-3, 1);
    assert_near(up.low * down.high, 1, 1e-9);
    assert_near(up.high * down.low, 1, 1e-9);
}

static void folds_get_nadeau_and_bengios_interval(void **state) {
    g_auto(Samples) samples = samples_of((Sample[]){{2, 0}, {2, 0}}, 2);
    g_array_append_vals(samples.fold_values, (Sample[]){{1, 0}, {3, 0}, {0, 0}, {4, 0}}, 4);
    samples.folds = 2;
    samples.test_to_train = 1;
    Interval interval = interval_of(&samples, OF_DIFFERENCE, ON_NEW_DATA, 0.025);
    assert_near(interval.high, 2 + 3.182446305 * sqrt((0.25 + 1) * 10 / 3), 1e-8);
    assert_near(interval_of(&samples, OF_DIFFERENCE, ON_SAMPLE, 0.025).high, 2, 0);
}

static void a_fixed_test_part_allows_for_its_own_luck(void **state) {
    g_auto(Samples) samples = samples_of((Sample[]){{0.1, 0.15}, {0.1, 0.15}}, 2);
    samples.folds = 1;
    samples.tested_rows = 100;
    samples.is_proportion = true;
    assert_near(interval_of(&samples, OF_DIFFERENCE, ON_NEW_DATA, 0.025).high,
                -0.05 + 1.959963985 * sqrt(0.25 / 100), 1e-8);
}

static void no_mistake_in_a_few_rows_is_no_proof_of_none(void **state) {
    g_auto(Samples) samples = samples_of((Sample[]){{0, 0}, {0, 0}}, 2);
    g_array_append_vals(samples.fold_values, (Sample[4]){0}, 4);
    samples.folds = 2;
    samples.tested_rows = 20;
    samples.is_positive = samples.is_proportion = true;
    Interval interval = interval_of(&samples, OF_VALUE, ON_NEW_DATA, 0.025);
    assert_near(interval.low, 0, 0);
    assert_between(interval.high, 1 - pow(0.025, 1.0 / 20), 0.2); /* Clopper and Pearson's */
}

/* The error of SGD on a quadratic is such a square. Student's upper limit misses in 14% of these.
 */
static void the_mean_of_squared_gaussians_is_covered(void **state) {
    enum { REPEATS = 10, SIMULATIONS = 4000 };
    psdlab_random random = psdlab_random_stream(1, "squares", 1);
    double too_low = 0, too_high = 0;
    for (int s = 0; s < SIMULATIONS; s++) {
        double draws[REPEATS];
        Sample values[REPEATS];
        psdlab_random_gaussians(&random, REPEATS, draws);
        for (int r = 0; r < REPEATS; r++)
            values[r] = (Sample){draws[r] * draws[r], 0};
        g_auto(Samples) samples = samples_of(values, REPEATS);
        samples.is_positive = true;
        Interval interval = interval_of(&samples, OF_VALUE, ON_SAMPLE, 0.025);
        too_low += !(interval.high >= 1);
        too_high += !(interval.low <= 1);
    }
    assert_below(too_low / SIMULATIONS, 0.05);
    assert_below(too_high / SIMULATIONS, 0.05);
}

static Verdict verdict_below(const Sample *values, guint count) {
    g_auto(Samples) samples = samples_of(values, count);
    Demand below = {OF_DIFFERENCE, -INFINITY, 0, .strict = true};
    return compare_samples(&samples, below, ON_SAMPLE, (Multiplicity){1, 1}).verdict;
}

static void a_worst_value_counts_against_its_own_side(void **state) {
    double never = INFINITY;
    assert_int_equal(verdict_below((Sample[]){{1, 9}, {1, 9}, {never, 9}}, 3), NOT_REPRODUCED);
    assert_int_equal(verdict_below((Sample[]){{1, 9}, {1, 9}, {never, never}}, 3), NOT_REPRODUCED);
    assert_int_equal(verdict_below((Sample[]){{1, never}, {1, never}, {1, 9}}, 3), REPRODUCED);
    assert_int_equal(verdict_below((Sample[]){{9, 1}, {9, 1}, {9, never}}, 3), INCONCLUSIVE);
    assert_int_equal(verdict_below((Sample[]){{1, never}}, 1), INCONCLUSIVE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symmetric_differences_get_students_interval),
        cmocka_unit_test(a_ratio_is_positive_and_turns_with_its_sides),
        cmocka_unit_test(folds_get_nadeau_and_bengios_interval),
        cmocka_unit_test(a_fixed_test_part_allows_for_its_own_luck),
        cmocka_unit_test(no_mistake_in_a_few_rows_is_no_proof_of_none),
        cmocka_unit_test(the_mean_of_squared_gaussians_is_covered),
        cmocka_unit_test(a_worst_value_counts_against_its_own_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
