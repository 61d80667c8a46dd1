/* Means over many runs, against what is known exactly. */
#include "base/dense.h"
#include "support/check.h"
#include "support/problems.h"

static const psdlab_loss half_square = {PSDLAB_POWER, .scale = 0.5, .outer_curvature = 1,
                                        .power = 2};

/* E θₙ² from θ₀ = 1, under unit noise. */
static double mean_square(const psdlab_loss *loss, psdlab_sgd_setting setting, size_t steps,
                          size_t runs) {
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(0, "noise", steps);
    double *noise = psd_take(&arena, double, steps), sum = 0, theta = NAN;
    for (size_t k = 0; k < runs; k++) {
        psdlab_random_gaussians(&random, steps, noise);
        psdlab_sgd *sgd = NULL;
        psdlab_sgd_new(&(psdlab_sgd_problem){*loss, 1, false, &(double){1}, steps}, &setting, 1,
                       &sgd);
        psdlab_sgd_feed_noise(sgd, (const double *[]){noise}, steps);
        psdlab_sgd_result(sgd, 0, &theta);
        psdlab_sgd_free(sgd);
        sum += theta * theta;
    }
    return sum / (double)runs;
}

/* δₙ = (1 − γₙ)² δₙ₋₁ + γₙ² σ² */
static double exact_error(psdlab_schedule schedule, size_t steps) {
    double delta = 1;
    for (size_t n = 1; n <= steps; n++) {
        double gamma = schedule.c * pow((double)n, -schedule.alpha);
        delta = (1 - gamma) * (1 - gamma) * delta + gamma * gamma;
    }
    return delta;
}

static psdlab_schedule figure_2_schedule(int i) {
    return (psdlab_schedule){pow(5, i % 3 - 1), i < 3 ? 0.5 : 1, 1};
}

/* θ² has a relative standard deviation of at most √2, so 5,000 runs give 2%. */
static void the_mean_error_follows_the_exact_recursion(void **state) {
    for (int i = 0; i < 6; i++)
        for (size_t steps = 7; steps <= 200; steps += 193) {
            psdlab_sgd_setting setting = {.schedule = figure_2_schedule(i)};
            assert_near(mean_square(&half_square, setting, steps, 5000) /
                            exact_error(setting.schedule, steps),
                        1, 0.08);
        }
}

static void the_theorems_bound_the_exact_error(void **state) {
    psdlab_sgd_constants constants = psdlab_power_constants(&half_square, 1, 1);
    for (int i = 0; i < 6; i++) {
        psdlab_schedule schedule = figure_2_schedule(i);
        for (size_t steps = 2; steps <= 200000; steps *= 10)
            assert_between(psdlab_theorem1(&constants, schedule, steps),
                           exact_error(schedule, steps), INFINITY);
        double projected =
            mean_square(&half_square, (psdlab_sgd_setting){schedule, .radius = 2}, 300, 500);
        double half_way = psdlab_theorem2(&constants, schedule, 2, 0, 1, 150);
        assert_between(psdlab_theorem2(&constants, schedule, 2, 150, half_way, 300), projected,
                       20 * projected);
    }
    /* Far out, only 4 C σ²/(μ n^α) is left, although the first term's factors overflow. */
    assert_near(psdlab_theorem1(&constants, (psdlab_schedule){5, 0.5, 1}, 100000000), 20e-4, 1e-12);
}

static void power_functions_have_the_stated_derivatives(void **state) {
    for (unsigned q = 1; q <= 5; q++)
        for (int i = 0; i < 8; i++) {
            psdlab_loss loss = {PSDLAB_POWER, 0.3, 1, i % 2 * q * (q - 1), q};
            double start = 0.45 * i - 1.6, around[] = {start - 1e-6, start + 1e-6}, values[2],
                   moved = NAN;
            psdlab_sgd *sgd = NULL;
            psdlab_sgd_new(&(psdlab_sgd_problem){loss, 1, false, &start, 1},
                           &(psdlab_sgd_setting){.schedule = {1, 0, 1}}, 1, &sgd);
            psdlab_sgd_feed_noise(sgd, (const double *[]){&(double){0}}, 1);
            psdlab_sgd_result(sgd, 0, &moved);
            psdlab_sgd_free(sgd);
            psdlab_risk(&loss, NULL, around, 2, values);
            assert_near(start - moved, (values[1] - values[0]) / 2e-6, 1e-7);
        }
}

/* Rows ±2e₁ and ±e₂ with labels off by ±1 and ±3 have H = diag(2, 1/2) and Σ = diag(2, 9/2), so
 * tr(H⁻¹ΣH⁻¹) = 1/2 + 18 and tr(H⁻¹Σ) = 1 + 9. */
static void the_average_reaches_theorem_3s_limit_for_any_step(void **state) {
    enum { STEPS = 20000, RUNS = 800 };
    const double rows[] = {2, 0, -2, 0, 0, 1, 0, -1}, labels[] = {2 + 1, -2 + 1, -1 + 3, 1 + 3};
    psdlab_samples samples = {4, 2, rows, labels, NULL, NULL};
    psdlab_loss loss = {.type = PSDLAB_SQUARED};
    psdlab_sgd_constants constants;
    psdlab_sample_constants(&loss, &samples, (double[]){1, -1}, &constants);
    assert_near(constants.trace, 10, 1e-12);
    assert_near(constants.convexity, 0.5, 1e-12);
    assert_near(constants.smoothness, 4, 1e-12);
    assert_near(constants.variance, 6.5, 1e-12);

    psdlab_sgd_setting settings[] = {{{0.5, 0.5, 1}, PSDLAB_AVERAGE_ALL, 0},
                                     {{0.2, 0.3, 1}, PSDLAB_AVERAGE_ALL, 0},
                                     {{1.5, 0.6, 1}, PSDLAB_AVERAGE_ALL, 0}};
    psdlab_random random = psdlab_random_stream(0, "limit", 0);
    double sums[3] = {0}, theta[2];
    static uint32_t picks[STEPS];
    for (size_t run = 0; run < RUNS; run++) {
        for (size_t n = 0; n < STEPS; n++)
            picks[n] = psdlab_random_below(&random, 4);
        psdlab_sgd *sgd = NULL;
        psdlab_sgd_new(&(psdlab_sgd_problem){.loss = loss, .dim = 2}, settings, 3, &sgd);
        psdlab_sgd_feed(sgd, &samples, (const uint32_t *[]){picks, picks, picks}, STEPS);
        for (size_t k = 0; k < 3; k++) {
            psdlab_sgd_result(sgd, k, theta);
            sums[k] += (pow(theta[0] - 1, 2) + pow(theta[1] + 1, 2)) * STEPS / RUNS;
        }
        psdlab_sgd_free(sgd);
    }
    for (size_t k = 0; k < 3; k++)
        assert_near(sums[k] / 18.5, 1, 0.2);
}

static void guaranteed_rates_are_table_1s(void **state) {
    const double alphas[] = {0.25, 0.4, 0.6, 0.8};
    const struct {
        psdlab_sgd_constants constants;
        double rates[2][4];
    } columns[] = {
        {{.convexity = 1, .smoothness = 1, .gradient_growth = 1},
         {{0.25, 0.4, 0.6, 0.8}, {0.5, 0.8, 1, 1}}},
        {{.smoothness = 1, .gradient_growth = 1}, {{0, 0, 0.3, 0.2}, {0, 0, 0.4, 0.2}}},
        {{.smoothness = 1}, {{0, 0.1, 0.3, 0.2}, {0.25, 0.4, 0.4, 0.2}}},
        {{.smoothness = INFINITY}, {{0, 0, 0, 0}, {0.25, 0.4, 0.4, 0.2}}},
    };
    for (size_t i = 0; i < 32; i++) {
        double rate = psdlab_guaranteed_rate(&columns[i / 8].constants, alphas[i % 4], i / 4 % 2);
        double expected = columns[i / 8].rates[i / 4 % 2][i % 4];
        if (expected == 0)
            assert_true(isnan(rate));
        else
            assert_near(rate, expected, 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mean_error_follows_the_exact_recursion),
        cmocka_unit_test(the_theorems_bound_the_exact_error),
        cmocka_unit_test(power_functions_have_the_stated_derivatives),
        cmocka_unit_test(the_average_reaches_theorem_3s_limit_for_any_step),
        cmocka_unit_test(guaranteed_rates_are_table_1s),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
