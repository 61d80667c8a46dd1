/* The online baselines against their papers' formulas on dense matrices. */
#include "base/factorise.h"
#include "psdlab.h"
#include "support/check.h"
#include "support/labelled.h"
#include "support/problems.h"

enum { DIM = 6, SIZE = DIM * DIM, PAIRS = 80, EPOCHS = 5 };

/* The pairs in the order of their visits. */
static uint32_t *visits(psd_arena *arena, psdlab_random random) {
    uint32_t *order = psd_take_items(arena, EPOCHS, PAIRS, sizeof *order);
    for (size_t epoch = 0; epoch < EPOCHS; epoch++)
        psdlab_random_order(&random, PAIRS, order + epoch * PAIRS);
    return order;
}

static void naive_lego_step(double *w, const psdlab_observations *data, size_t i, double eta) {
    PSD_ARENA(arena);
    double p = naive_distance(data, w, i), y = data->targets[i];
    if (data->relations[i] * (p - y) < 0)
        return;
    double next =
        (eta * y * p - 1 + sqrt(pow(eta * y * p - 1, 2) + 4 * eta * p * p)) / (2 * eta * p);
    const double *wx = naive_product(&arena, w, naive_x(&arena, data, i), DIM, DIM, DIM);
    psd_add_scaled(w, w, -eta * (next - y) / (1 + eta * (next - y) * p),
                   naive_product(&arena, wx, w, DIM, DIM, DIM), SIZE);
}

static void lego_follows_the_dense_formula(void **state) {
    for (int power = -3; power <= 0; power++) {
        PSD_ARENA(arena);
        labelled_problem problem = random_labelled(&arena, 1, DIM, 30, PAIRS);
        problem.relations[0] = PSDLAB_EQUAL;
        psdlab_epoch_options options = psdlab_epoch_defaults();
        options.epochs = EPOCHS;
        double *factor = identity_of(&arena, DIM), *w = identity_of(&arena, DIM);
        double eta = pow(10, power);
        psdlab_fit_report report;
        assert_int_equal(psdlab_lego(&problem.data, eta, &options, DIM, factor, &report), 0);
        const uint32_t *order = visits(&arena, options.random);
        for (size_t i = 0; i < EPOCHS * PAIRS; i++)
            naive_lego_step(w, &problem.data, order[i], eta);
        assert_all_near(naive_w(&arena, factor, DIM, DIM), w, SIZE, 1e-9);
    }
}

/* The step minimises D(W, I) + η/2 (p − y)², so W⁻¹ = I + η (p − y) z zᵀ. */
static void a_lego_step_is_stationary(void **state) {
    PSD_ARENA(arena);
    labelled_problem problem = random_labelled(&arena, 2, DIM, 30, 1);
    psdlab_epoch_options options = {.epochs = 1, .random = psdlab_random_stream(1, "", 0)};
    double *factor = identity_of(&arena, DIM), *inverse = identity_of(&arena, DIM), eta = 0.03;
    psdlab_fit_report report;
    assert_int_equal(psdlab_lego(&problem.data, eta, &options, DIM, factor, &report), 0);
    const double *w = naive_w(&arena, factor, DIM, DIM);
    psd_add_scaled(inverse, inverse, eta * (naive_distance(&problem.data, w, 0) - *problem.bounds),
                   naive_x(&arena, &problem.data, 0), SIZE);
    assert_all_near(naive_product(&arena, w, inverse, DIM, DIM, DIM), identity_of(&arena, DIM),
                    SIZE, 1e-13);
}

/* By a full eigendecomposition. Returns whether there was one. */
static bool remove_negative_eigenvalue(double *w) {
    PSD_ARENA(arena);
    double values[DIM], vectors[DIM][DIM];
    assert_int_equal(psd_top_eigen(psd_view(*vectors, DIM, DIM), values,
                                   psd_view(copy_of(&arena, w, SIZE), DIM, DIM)),
                     PSDLAB_OK);
    psd_add_scaled(w, w, -fmin(values[DIM - 1], 0), naive_w(&arena, vectors[DIM - 1], DIM, 1),
                   SIZE);
    return values[DIM - 1] < -1e-6;
}

static void pola_follows_the_dense_formula(void **state) {
    for (int gamma = 0; gamma <= 2; gamma++) {
        PSD_ARENA(arena);
        labelled_problem problem = random_labelled(&arena, 3, DIM, 30, PAIRS);
        psdlab_epoch_options options = psdlab_epoch_defaults();
        options.epochs = EPOCHS;
        double *factor = identity_of(&arena, DIM), *w = identity_of(&arena, DIM);
        psdlab_fit_report report;
        assert_int_equal(psdlab_pola(&problem.data, gamma, &options, DIM, factor, &report), 0);

        double mean = 0, threshold = 1;
        for (size_t i = 0; i < PAIRS; i++)
            mean += naive_distance(&problem.data, w, i) / PAIRS;
        psd_scale(problem.points, 1 / sqrt(mean), DIM * problem.data.point_count);
        const uint32_t *order = visits(&arena, options.random);
        size_t removed = 0;
        for (size_t i = 0; i < EPOCHS * PAIRS; i++) {
            const double *x = naive_x(&arena, &problem.data, order[i]);
            double sign = problem.relations[order[i]];
            double step = fmax(0, sign * (psd_dot(w, x, SIZE) - threshold) + 1) /
                          (psd_dot(x, x, SIZE) + 1 + gamma);
            psd_add_scaled(w, w, -sign * step, x, SIZE);
            threshold = fmax(1, threshold + sign * step);
            removed += remove_negative_eigenvalue(w);
        }
        assert_true(removed > 10);
        assert_all_near(naive_w(&arena, factor, DIM, DIM), w, SIZE, 1e-8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lego_follows_the_dense_formula),
        cmocka_unit_test(a_lego_step_is_stationary),
        cmocka_unit_test(pola_follows_the_dense_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
