#include "base/dense.h"
#include "base/schedule.h"
#include "support/check.h"
#include "support/problems.h"

#include <string.h>

enum { DIM = 13, ROWS = 150, STEPS = 700, SETTINGS = 9 };

typedef struct {
    psdlab_loss loss;
    psdlab_samples dense, sparse;
    uint32_t picks[STEPS];
} Case;

/* The same rows both ways; two in three values are 0, and so is all of row 5. */
static Case random_case(psd_arena *arena, psdlab_loss_type type, double l2) {
    psdlab_random random = psdlab_random_stream(type, "sgd", 0);
    double *rows = gaussians(arena, &random, ROWS * DIM), *labels = gaussians(arena, &random, ROWS);
    double *values = psd_take(arena, double, ROWS *DIM);
    size_t *starts = psd_take(arena, size_t, ROWS + 1), count = 0;
    uint32_t *columns = psd_take(arena, uint32_t, ROWS * DIM);
    for (size_t i = 0; i < ROWS; i++) {
        for (uint32_t j = 0; j < DIM; j++) {
            rows[i * DIM + j] *= i != 5 && psdlab_random_below(&random, 3) == 0;
            columns[count] = j;
            values[count] = rows[i * DIM + j];
            count += rows[i * DIM + j] != 0;
        }
        starts[i + 1] = count;
        labels[i] += rows[i * DIM] - rows[i * DIM + 1];
        if (type == PSDLAB_LOGISTIC)
            labels[i] = labels[i] > 0 ? 1 : -1;
    }
    Case c = {.loss = {.type = type, .l2 = l2},
              .dense = {ROWS, DIM, rows, labels, NULL, NULL},
              .sparse = {ROWS, DIM, values, labels, starts, columns}};
    for (size_t n = 0; n < STEPS; n++)
        c.picks[n] = psdlab_random_below(&random, ROWS);
    return c;
}

/* With l2 = 10, c = 0.1 makes the first shrinking factor exactly 0, and c = 0.15 negative. */
static psdlab_sgd_setting setting_number(size_t k) {
    psdlab_schedule schedules[] = {{0.1, 0.5, 1}, {0.15, 1, 30}, {0.05, 0, 1}};
    return (psdlab_sgd_setting){schedules[k / 3], (psdlab_average)(k % 3),
                                k % 2 ? 0.05 * (double)k : 0};
}

static double naive_slope(psdlab_loss_type type, double margin, double y) {
    return type == PSDLAB_SQUARED ? margin - y : -y / (1 + exp(y * margin));
}

static void naive_sgd(double *result, const Case *c, psdlab_sgd_setting setting) {
    double theta[DIM] = {0}, sum[DIM] = {0};
    size_t skipped = setting.average == PSDLAB_AVERAGE_TAIL ? STEPS / 2 : 0;
    for (size_t n = 0; n < STEPS; n++) {
        const double *x = c->dense.values + c->picks[n] * DIM;
        double gamma = setting.schedule.c *
                       pow(1 + (double)n / setting.schedule.delay, -setting.schedule.alpha);
        double slope =
            naive_slope(c->loss.type, psd_dot(theta, x, DIM), c->dense.labels[c->picks[n]]);
        for (size_t j = 0; j < DIM; j++) {
            sum[j] += n >= skipped ? theta[j] / (double)(STEPS - skipped) : 0;
            theta[j] -= gamma * (slope * x[j] + c->loss.l2 * theta[j]);
        }
        double length = sqrt(psd_dot(theta, theta, DIM));
        if (setting.radius > 0 && length > setting.radius)
            psd_scale(theta, setting.radius / length, DIM);
    }
    memcpy(result, setting.average == PSDLAB_AVERAGE_NONE ? theta : sum, sizeof theta);
}

/* Settings `first` onwards, with the steps in two chunks. */
static void run(double *results, const Case *c, const psdlab_samples *samples, size_t first,
                size_t count, size_t cut) {
    psdlab_sgd_setting settings[SETTINGS];
    const uint32_t *picks[SETTINGS], *later[SETTINGS];
    for (size_t k = 0; k < count; k++) {
        settings[k] = setting_number(first + k);
        picks[k] = c->picks;
        later[k] = c->picks + cut;
    }
    psdlab_sgd_problem problem = {c->loss, DIM, samples->row_starts != NULL, NULL, STEPS};
    psdlab_sgd *sgd = NULL;
    assert_int_equal(psdlab_sgd_new(&problem, settings, count, &sgd), PSDLAB_OK);
    assert_int_equal(psdlab_sgd_feed(sgd, samples, picks, cut), PSDLAB_OK);
    assert_int_equal(psdlab_sgd_feed(sgd, samples, later, STEPS - cut), PSDLAB_OK);
    for (size_t k = 0; k < count; k++)
        assert_true(psdlab_sgd_result(sgd, k, results + k * DIM));
    psdlab_sgd_free(sgd);
}

static void for_each_case(void (*check)(const Case *c, const psdlab_samples *samples)) {
    const double penalties[] = {0, 0.05, 10};
    FOR_EACH_VARIANT for (int choice = 0; choice < 6; choice++) {
        PSD_ARENA(arena);
        Case c = random_case(&arena, (psdlab_loss_type)(choice % 2), penalties[choice / 2]);
        check(&c, &c.dense);
        check(&c, &c.sparse);
    }
}

static void check_against_naive(const Case *c, const psdlab_samples *samples) {
    double results[SETTINGS * DIM], expected[DIM];
    run(results, c, samples, 0, SETTINGS, 0);
    for (size_t k = 0; k < SETTINGS; k++) {
        naive_sgd(expected, c, setting_number(k));
        assert_all_near(results + k * DIM, expected, DIM, 1e-9);
    }
}

static void dense_and_sparse_both_match_the_plain_loop(void **state) {
    for_each_case(check_against_naive);
}

static void check_independence(const Case *c, const psdlab_samples *samples) {
    double together[SETTINGS * DIM], apart[SETTINGS * DIM];
    run(together, c, samples, 0, SETTINGS, 0);
    for (size_t k = 0; k < SETTINGS; k++)
        run(apart + k * DIM, c, samples, k, 1, 1 + 67 * k);
    assert_all_near(apart, together, SETTINGS * DIM, 0);
    run(apart + 2 * DIM, c, samples, 2, 7, 333);
    assert_all_near(apart, together, SETTINGS * DIM, 0);
}

static void neither_chunks_nor_neighbours_change_a_bit(void **state) {
    for_each_case(check_independence);
}

static void check_last_iterate(const Case *c, const psdlab_samples *samples) {
    psdlab_sgd_problem problem = {c->loss, DIM, samples->row_starts != NULL, NULL, STEPS};
    for (size_t k = 0; k < SETTINGS; k++) {
        psdlab_sgd_setting setting = setting_number(k);
        psdlab_sgd *sgd = NULL;
        double last[DIM], expected[DIM];
        assert_int_equal(psdlab_sgd_new(&problem, &setting, 1, &sgd), PSDLAB_OK);
        assert_int_equal(psdlab_sgd_feed(sgd, samples, (const uint32_t *[]){c->picks}, STEPS), 0);
        assert_true(psdlab_sgd_iterate(sgd, 0, last));
        psdlab_sgd_free(sgd);
        setting.average = PSDLAB_AVERAGE_NONE;
        naive_sgd(expected, c, setting);
        assert_all_near(last, expected, DIM, 1e-9);
    }
}

static void an_averaged_run_also_gives_its_last_iterate(void **state) {
    for_each_case(check_last_iterate);
}

static void check_risk(const Case *c, const psdlab_samples *samples) {
    enum { MODELS = 19 };
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(0, "models", 0);
    double *thetas = gaussians(&arena, &random, MODELS * DIM), values[MODELS], alone = NAN;
    psd_scale(thetas, 1000, DIM);
    assert_int_equal(psdlab_risk(&c->loss, samples, thetas, MODELS, values), PSDLAB_OK);
    for (size_t k = 0; k < MODELS; k++) {
        const double *theta = thetas + k * DIM;
        double expected = c->loss.l2 / 2 * psd_dot(theta, theta, DIM);
        for (size_t i = 0; i < ROWS; i++) {
            double m = psd_dot(theta, c->dense.values + i * DIM, DIM), y = c->dense.labels[i];
            expected += (c->loss.type == PSDLAB_SQUARED ? (m - y) * (m - y) / 2
                                                        : fmax(-y * m, 0) + log1p(exp(-fabs(m)))) /
                        ROWS;
        }
        assert_near(values[k], expected, 1e-13 * expected);
        psdlab_risk(&c->loss, samples, theta, 1, &alone);
        assert_near(alone, values[k], 0);
    }

    double optimum[DIM] = {0}, least = NAN, gradient[DIM] = {0};
    assert_int_equal(
        psdlab_minimise_risk(&c->loss, samples, optimum, &least, &(psdlab_fit_report){0}),
        PSDLAB_OK);
    for (size_t i = 0; i < ROWS; i++) {
        const double *x = c->dense.values + i * DIM;
        psd_add_scaled(
            gradient, gradient,
            naive_slope(c->loss.type, psd_dot(optimum, x, DIM), c->dense.labels[i]) / ROWS, x, DIM);
    }
    for (size_t j = 0; j < DIM; j++)
        assert_near(gradient[j] + c->loss.l2 * optimum[j], 0, 1e-7);
}

static void the_risk_and_its_minimum_match_the_definition(void **state) {
    for_each_case(check_risk);
}

/* Models from far off to very near the optimum. Each has the same bits alone as among others. */
static void check_excess(const psdlab_loss *loss, const psdlab_samples *samples,
                         const double *optimum) {
    enum { MODELS = 19 };
    PSD_ARENA(arena);
    size_t dim = samples->dim;
    psdlab_random random = psdlab_random_stream(1, "excess", 0);
    double *thetas = psd_take(&arena, double, MODELS *dim), excess[MODELS], exact[MODELS],
           least = NAN;
    const double *noise = gaussians(&arena, &random, MODELS + dim);
    for (size_t k = 0; k < MODELS; k++)
        for (size_t j = 0; j < dim; j++)
            thetas[k * dim + j] = optimum[j] * (1 + ldexp(noise[k + j * (k % 2)], 3 - (int)k));
    assert_int_equal(psdlab_risk(loss, samples, optimum, 1, &least), PSDLAB_OK);
    assert_int_equal(psdlab_risk(loss, samples, thetas, MODELS, exact), PSDLAB_OK);
    assert_int_equal(psdlab_excess_risk(loss, samples, optimum, thetas, MODELS, excess), PSDLAB_OK);
    for (size_t k = 0; k < MODELS; k++) {
        double alone = NAN;
        psdlab_excess_risk(loss, samples, optimum, thetas + k * dim, 1, &alone);
        assert_near(alone, excess[k], 0);
        assert_near(excess[k] / (exact[k] - least), 1, 5e-5);
    }
}

/* Also in units past the range of single precision, and with an offset that it cannot resolve. */
static void check_excess_in_any_units(const Case *c, const psdlab_samples *samples) {
    enum { MANY = 2051 };
    const double changes[][2] = {{1, 0}, {1e-44, 0}, {1e44, 0}, {1, 1e3}};
    for (size_t k = 0; k < (samples->row_starts || c->loss.l2 > 0 ? 1 : 4); k++) {
        double values[MANY * DIM], labels[MANY], optimum[DIM] = {0}, least = NAN;
        for (size_t i = 0; i < MANY * DIM; i++) {
            values[i] = changes[k][0] * c->dense.values[i % (ROWS * DIM)] + changes[k][1];
            labels[i / DIM] = samples->labels[i / DIM % ROWS];
        }
        psdlab_samples rows = samples->row_starts
                                  ? *samples
                                  : (psdlab_samples){MANY, DIM, values, labels, NULL, NULL};
        assert_int_equal(
            psdlab_minimise_risk(&c->loss, &rows, optimum, &least, &(psdlab_fit_report){0}), 0);
        check_excess(&c->loss, &rows, optimum);
    }
}

static void the_excess_keeps_four_digits(void **state) {
    for_each_case(check_excess_in_any_units);
}

/* Equal terms in equal rows: no rounding error cancels another. */
static void the_excess_keeps_them_where_rounding_errors_add_up(void **state) {
    enum { MANY = 2051, WIDE = 301 };
    PSD_ARENA(arena);
    double *values = psd_take(&arena, double, MANY *WIDE), labels[MANY], optimum[WIDE];
    for (size_t i = 0; i < MANY * WIDE; i++) {
        values[i] = 1;
        optimum[i % WIDE] = 0.1;
        labels[i / WIDE] = 0.1 * WIDE;
    }
    check_excess(&(psdlab_loss){.type = PSDLAB_SQUARED},
                 &(psdlab_samples){MANY, WIDE, values, labels, NULL, NULL}, optimum);
}

static void steps_are_c_over_n_to_the_alpha(void **state) {
    FOR_EACH_VARIANT for (size_t n = 1; n < 1000000000000; n += 1 + n / 3) {
        for (int tenths = 0; tenths <= 10; tenths++) {
            double expected = 3 * pow((double)n, -tenths / 10.0);
            assert_near(psd_step_size((psdlab_schedule){3, tenths / 10.0, 1}, n), expected,
                        1e-14 * expected);
        }
    }
}

/* θ = Σ βⱼ φ(xⱼ), so a step on row i changes βᵢ alone, and margins are K β. */
static void kernel_features_give_sgd_in_the_kernels_space(void **state) {
    PSD_ARENA(arena);
    Case c = random_case(&arena, PSDLAB_LOGISTIC, 0);
    memcpy((double *)c.dense.values, c.dense.values + DIM, DIM * sizeof(double));
    double *kernel = psd_take(&arena, double, ROWS *ROWS),
           *features = psd_take(&arena, double, ROWS *ROWS);
    double beta[ROWS] = {0}, theta[ROWS];
    psdlab_gaussian_kernel(c.dense.values, ROWS, DIM, 0.2, kernel);
    psdlab_samples mapped = {ROWS, 0, features, c.dense.labels, NULL, NULL};
    assert_int_equal(
        psdlab_kernel_features(copy_of(&arena, kernel, ROWS * ROWS), ROWS, features, &mapped.dim),
        PSDLAB_OK);
    assert_true(mapped.dim < ROWS);
    for (size_t n = 0; n < STEPS; n++) {
        size_t i = c.picks[n];
        beta[i] -= naive_slope(PSDLAB_LOGISTIC, psd_dot(beta, kernel + i * ROWS, ROWS),
                               c.dense.labels[i]) /
                   sqrt((double)n + 1);
    }
    psdlab_sgd *sgd = NULL;
    psdlab_sgd_new(&(psdlab_sgd_problem){.loss = c.loss, .dim = mapped.dim},
                   &(psdlab_sgd_setting){.schedule = {1, 0.5, 1}}, 1, &sgd);
    psdlab_sgd_feed(sgd, &mapped, (const uint32_t *[]){c.picks}, STEPS);
    psdlab_sgd_result(sgd, 0, theta);
    psdlab_sgd_free(sgd);
    for (size_t i = 0; i < ROWS; i++)
        assert_near(psd_dot(theta, features + i * mapped.dim, mapped.dim),
                    psd_dot(beta, kernel + i * ROWS, ROWS), 1e-9);
}

static void a_diverging_run_leaves_its_neighbours_alone_and_bad_input_is_refused(void **state) {
    PSD_ARENA(arena);
    Case c = random_case(&arena, PSDLAB_SQUARED, 0);
    psdlab_sgd_setting settings[] = {{.schedule = {1e9, 0, 1}}, setting_number(0)};
    psdlab_sgd *sgd = NULL;
    psdlab_sgd_new(&(psdlab_sgd_problem){.loss = c.loss, .dim = DIM}, settings, 2, &sgd);
    psdlab_sgd_feed(sgd, &c.dense, (const uint32_t *[]){c.picks, c.picks}, STEPS);
    double theta[DIM], expected[DIM];
    assert_false(psdlab_sgd_result(sgd, 0, theta));
    assert_true(psdlab_sgd_result(sgd, 1, theta));
    run(expected, &c, &c.dense, 0, 1, 0);
    assert_all_near(theta, expected, DIM, 0);

    assert_int_equal(psdlab_sgd_feed(sgd, &c.sparse, NULL, 1), PSDLAB_INVALID);
    assert_int_equal(psdlab_sgd_feed(sgd, &c.dense, NULL, ROWS + 1), PSDLAB_INVALID);
    c.picks[3] = ROWS;
    assert_int_equal(psdlab_sgd_feed(sgd, &c.dense, (const uint32_t *[]){c.picks, c.picks}, 9),
                     PSDLAB_INVALID);
    assert_contains(psdlab_last_error(), "picks");
    psdlab_sgd_free(sgd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dense_and_sparse_both_match_the_plain_loop),
        cmocka_unit_test(an_averaged_run_also_gives_its_last_iterate),
        cmocka_unit_test(neither_chunks_nor_neighbours_change_a_bit),
        cmocka_unit_test(the_risk_and_its_minimum_match_the_definition),
        cmocka_unit_test(the_excess_keeps_four_digits),
        cmocka_unit_test(the_excess_keeps_them_where_rounding_errors_add_up),
        cmocka_unit_test(steps_are_c_over_n_to_the_alpha),
        cmocka_unit_test(kernel_features_give_sgd_in_the_kernels_space),
        cmocka_unit_test(a_diverging_run_leaves_its_neighbours_alone_and_bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
