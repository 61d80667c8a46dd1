/* Intervals against closed forms, and their coverage of skewed values. */
#include "psdlab.h"
#include "support/check.h"
#include "verdicts/comparison.h"

#include <gsl/gsl_randist.h>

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

/* Repeats that ours wins by never, loses by never, ties at never, and loses by a finite gap. */
static Verdict verdict_below(guint won, guint lost, guint tied, guint behind) {
    const Sample kinds[] = {{1, INFINITY}, {INFINITY, 1}, {INFINITY, INFINITY}, {9, 1}};
    const guint counts[] = {won, lost, tied, behind};
    g_auto(Samples) samples = samples_new();
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++)
        for (guint i = 0; i < counts[k]; i++)
            g_array_append_val(samples.values, kinds[k]);
    samples.repeats = samples.values->len;
    Demand below = {OF_DIFFERENCE, -INFINITY, 0, .strict = true};
    return compare_samples(&samples, below, ON_SAMPLE, (Multiplicity){1, 1}).verdict;
}

/* The critical counts are 6 of 6 and 15 of 20. */
static void worst_values_get_the_sign_test(void **state) {
    assert_int_equal(verdict_below(5, 0, 0, 0), INCONCLUSIVE);
    assert_int_equal(verdict_below(6, 0, 0, 0), REPRODUCED);
    assert_int_equal(verdict_below(14, 3, 0, 3), INCONCLUSIVE);
    assert_int_equal(verdict_below(15, 3, 0, 2), REPRODUCED);
    assert_int_equal(verdict_below(6, 1, 0, 13), INCONCLUSIVE);
    assert_int_equal(verdict_below(5, 1, 0, 14), NOT_REPRODUCED);
    assert_int_equal(verdict_below(18, 0, 2, 0), REPRODUCED);
    assert_int_equal(verdict_below(5, 0, 50, 0), INCONCLUSIVE);
    assert_int_equal(verdict_below(0, 0, 50, 0), INCONCLUSIVE);
}

/* The data choose between the mean and the median, so the level is tried on both together. */
static void sides_that_diverge_alike_are_seldom_told_apart(void **state) {
    enum { REPEATS = 20, SIMULATIONS = 4000 };
    static const double thresholds[] = {2.5, 2, 1, 0, -1};
    psdlab_random random = psdlab_random_stream(1, "never", 1);
    Demand below = {OF_DIFFERENCE, -INFINITY, 0, .strict = true};
    for (size_t t = 0; t < G_N_ELEMENTS(thresholds); t++) {
        double shares[NOT_RUN + 1] = {0};
        for (int s = 0; s < SIMULATIONS; s++) {
            Sample values[REPEATS];
            for (int r = 0; r < REPEATS; r++) {
                double draws[2];
                psdlab_random_gaussians(&random, 2, draws);
                values[r] = (Sample){draws[0] > thresholds[t] ? INFINITY : draws[0],
                                     draws[1] > thresholds[t] ? INFINITY : draws[1]};
            }
            g_auto(Samples) samples = samples_of(values, REPEATS);
            shares[compare_samples(&samples, below, ON_SAMPLE, (Multiplicity){1, 1}).verdict] +=
                1.0 / SIMULATIONS;
        }
        assert_below(shares[REPRODUCED], 0.03);
        assert_below(shares[NOT_REPRODUCED], 0.03);
    }
}

static Interval interval_of_outcomes(guint hits, guint count, Measure measure) {
    g_auto(Samples) samples = samples_new();
    for (guint i = 0; i < count; i++)
        g_array_append_vals(samples.values, &(Sample){i < hits, measure != OF_VALUE}, 1);
    samples.repeats = count;
    samples.is_share = samples.is_positive = true;
    samples.theirs_is_share = measure != OF_VALUE;
    return interval_of(&samples, measure, ON_SAMPLE, 0.025);
}

static void outcomes_that_agree_leave_their_rate_open(void **state) {
    assert_near(interval_of_outcomes(5, 5, OF_VALUE).low, pow(0.025, 0.2), 1e-8);
    assert_near(interval_of_outcomes(5, 5, OF_VALUE).high, 1, 0);
    assert_near(interval_of_outcomes(0, 5, OF_VALUE).high, 1 - pow(0.025, 0.2), 1e-8);
    assert_near(interval_of_outcomes(5, 5, OF_DIFFERENCE).low, pow(0.0125, 0.2) - 1, 1e-8);
    assert_near(interval_of_outcomes(5, 5, OF_RATIO).high, pow(0.0125, -0.2), 1e-8);
}

static void the_rate_of_outcomes_is_covered(void **state) {
    for (guint count = 5; count <= 320; count *= 4)
        for (int percent = 1; percent < 100; percent += 7) {
            double rate = percent / 100.0, too_low = 0, too_high = 0;
            for (guint hits = 0; hits <= count; hits++) {
                Interval interval = interval_of_outcomes(hits, count, OF_VALUE);
                double chance = gsl_ran_binomial_pdf(hits, rate, count);
                too_low += chance * !(interval.high >= rate);
                too_high += chance * !(interval.low <= rate);
            }
            assert_below(too_low, 0.025);
            assert_below(too_high, 0.025);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(symmetric_differences_get_students_interval),
        cmocka_unit_test(a_ratio_is_positive_and_turns_with_its_sides),
        cmocka_unit_test(folds_get_nadeau_and_bengios_interval),
        cmocka_unit_test(a_fixed_test_part_allows_for_its_own_luck),
        cmocka_unit_test(no_mistake_in_a_few_rows_is_no_proof_of_none),
        cmocka_unit_test(the_mean_of_squared_gaussians_is_covered),
        cmocka_unit_test(worst_values_get_the_sign_test),
        cmocka_unit_test(sides_that_diverge_alike_are_seldom_told_apart),
        cmocka_unit_test(outcomes_that_agree_leave_their_rate_open),
        cmocka_unit_test(the_rate_of_outcomes_is_covered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
