/* Costs and gradients against the definitions, for every form of X and every geometry. */
#include "base/factorise.h"
#include "psd/minibatch.h"
#include "psd/solver.h"
#include "support/check.h"
#include "support/problems.h"

enum { DIM = 7, COUNT = 530 };

typedef struct {
    psdlab_observations data;
    size_t rank;
    double *factor;
} Case;

static Case random_case(psd_arena *arena, psdlab_form form, size_t rank, bool inequalities) {
    psdlab_random random = psdlab_random_stream(form, "derivatives", 2 * rank + inequalities);
    const double *truth = gaussians(arena, &random, DIM * rank);
    return (Case){random_observations(arena, &random, form, DIM, COUNT, rank, truth, inequalities),
                  rank, gaussians(arena, &random, DIM * rank)};
}

static void for_each_case(void (*check)(psd_arena *arena, const Case *c)) {
    FOR_EACH_FORM(form) for (size_t rank = 1; rank <= DIM; rank += 3) {
        for (int inequalities = 0; inequalities < 2; inequalities++) {
            PSD_ARENA(arena);
            Case c = random_case(&arena, form, rank, inequalities);
            check(&arena, &c);
        }
    }
}

static double true_cost(const Case *c, const double *factor) {
    PSD_ARENA(arena);
    return naive_cost(&c->data, naive_w(&arena, factor, DIM, c->rank), NULL);
}

static void check_against_definition(psd_arena *arena, const Case *c) {
    double mean_s[DIM * DIM], gradient[DIM * DIM], cost = NAN;
    double expected = naive_cost(&c->data, naive_w(arena, c->factor, DIM, c->rank), mean_s);
    assert_int_equal(psdlab_cost(&c->data, c->rank, c->factor, &cost, gradient), PSDLAB_OK);
    assert_near(cost, expected, 1e-12 * expected);
    psd_scale(mean_s, 2, DIM * DIM);
    assert_all_near(gradient, naive_product(arena, mean_s, c->factor, DIM, DIM, c->rank),
                    DIM * c->rank, 1e-12);
}

static void cost_and_gradient_match_the_definition(void **state) {
    for_each_case(check_against_definition);
}

static void check_line(psd_arena *arena, const Case *c) {
    size_t size = DIM * c->rank;
    psdlab_random random = psdlab_random_stream(0, "line", 0);
    double *direction = gaussians(arena, &random, size), moved[DIM * DIM];
    psd_set set = psd_take_set(arena, &c->data, c->rank);
    psd_state fit = psd_take_state(arena, &set, c->rank);
    psd_line line = psd_take_line(arena, &set, c->rank);
    psd_evaluate(&fit, &set, psd_view(c->factor, DIM, c->rank), INFINITY);
    psd_line_start(&line, &set, &fit, psd_view(direction, DIM, c->rank));
    psd_add_scaled(moved, c->factor, -0.7, direction, size);
    double expected = true_cost(c, moved), cost = NAN, gradient[DIM * DIM], twice[DIM * DIM] = {0};
    assert_near(psd_line_cost(&line, &set, &fit, 0.7, INFINITY), expected, 1e-12 * expected);
    assert_true(psd_line_cost(&line, &set, &fit, 0.7, 0.99 * expected) > 0.99 * expected);

    psd_line_advance(&fit, &line, &set, 0.7);
    psd_add_product(psd_view(twice, DIM, c->rank), 2, &set, &fit);
    psdlab_cost(&c->data, c->rank, moved, &cost, gradient);
    assert_all_near(twice, gradient, size, 1e-12);
}

static void the_flat_line_matches_a_fresh_evaluation(void **state) {
    for_each_case(check_line);
}

static void check_minibatch(psd_arena *arena, const Case *c) {
    psdlab_random random = psdlab_random_stream(0, "minibatch", 0);
    uint32_t order[COUNT];
    psdlab_random_order(&random, COUNT, order);
    psd_set set = psd_take_set(arena, &c->data, c->rank);
    psd_minibatch batch = psd_take_minibatch(arena, &set, c->rank, 100);
    double sum = 0, expected = NAN, twice[DIM * DIM] = {0}, gradient[DIM * DIM];
    for (size_t first = 0; first < COUNT; first += 100) {
        size_t count = psd_min(100, COUNT - first);
        double share = (double)count / COUNT;
        psd_minibatch_fill(&batch, 0, &set, order + first, count);
        sum += share *
               psd_evaluate(&batch.state, &batch.set, psd_view(c->factor, DIM, c->rank), INFINITY);
        share *= psd_minibatch_prune(&batch, NULL);
        psd_add_product(psd_view(twice, DIM, c->rank), 2 * share, &batch.set, &batch.state);
    }
    psdlab_cost(&c->data, c->rank, c->factor, &expected, gradient);
    assert_near(sum, expected, 1e-12 * expected);
    assert_all_near(twice, gradient, DIM * c->rank, 1e-12);
}

static void minibatches_add_up_to_the_batch(void **state) {
    for_each_case(check_minibatch);
}

typedef struct {
    psd_space space;
    double *point, *gradient;
    double slope;
} Place;

static Place place_at(psd_arena *arena, const Case *c, psdlab_geometry geometry, double lambda) {
    psdlab_fit_options options = {.geometry = geometry, .lambda = lambda};
    Place place;
    psd_space *space = &place.space;
    assert_int_equal(psd_take_space(space, arena, &options, DIM, c->rank), PSDLAB_OK);
    place.point = psd_take(arena, double, space->point_size);
    place.gradient = psd_take(arena, double, space->tangent_size);
    assert_int_equal(psd_make_point(place.point, space, c->factor), PSDLAB_OK);
    double cost = 0, product[DIM * DIM];
    psdlab_cost(&c->data, c->rank, place.point, &cost, product);
    psd_scale(product, 0.5, DIM * c->rank);
    place.slope =
        space->geometry->gradient(place.gradient, space, place.point, psd_factor(space, product));
    return place;
}

/* |f(retract(t ξ)) − f + t ⟨grad, ξ⟩| falls as t² only if the gradient is right. */
static void assert_slope_two(const Case *c, const Place *place, const double *along, double rate) {
    PSD_ARENA(arena);
    const psd_space *space = &place->space;
    double *next = psd_take(&arena, double, space->point_size), errors[2];
    double cost = true_cost(c, place->point);
    double length = sqrt(psd_dot(along, along, space->tangent_size));
    for (int i = 0; i < 2; i++) {
        double t = (i ? 1e-5 : 1e-4) / length;
        assert_true(space->geometry->retract(next, space, place->point, t, along));
        errors[i] = fabs(true_cost(c, next) - cost + t * rate);
    }
    assert_near(log10(errors[0] / errors[1]), 2, 0.1);
}

static void check_slopes(psd_arena *arena, const Case *c) {
    const struct {
        psdlab_geometry geometry;
        double lambda;
    } choices[] = {{PSDLAB_FLAT, 0},         {PSDLAB_POLAR, 0},  {PSDLAB_POLAR, 0.3},
                   {PSDLAB_POLAR, 1},        {PSDLAB_AFFINE, 0}, {PSDLAB_AFFINE_FIRST_ORDER, 0},
                   {PSDLAB_LOG_EUCLIDEAN, 0}};
    /* Another data set's gradient is a tangent at the same point, in an unrelated direction. */
    Case other = random_case(arena, (c->data.form + 1) % 4, c->rank, false);
    other.factor = c->factor;
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        if (c->rank == DIM ? choices[i].lambda == 1 : choices[i].geometry > PSDLAB_POLAR)
            continue;
        Place place = place_at(arena, c, choices[i].geometry, choices[i].lambda);
        const double *along =
            place_at(arena, &other, choices[i].geometry, choices[i].lambda).gradient;
        assert_slope_two(c, &place, place.gradient, place.slope);
        if (!place.space.geometry->is_mirror)
            assert_slope_two(c, &place, along,
                             psd_dot(place.gradient, along, place.space.tangent_size));
    }
}

static void gradients_pass_the_slope_two_check(void **state) {
    for_each_case(check_slopes);
}

/* Twice Δ and half K would pass the slope test under another metric, so pin the paper's:
 * ‖grad‖² = λ ‖2 (I − U Uᵀ) S̄ U B‖² + (1 − λ) ‖Rᵀ Uᵀ S̄ U R‖². */
static void check_polar_norm(psd_arena *arena, const Case *c) {
    size_t r = c->rank;
    Place place = place_at(arena, c, PSDLAB_POLAR, 0.3);
    const double *u = place.point + DIM * r, *root = u + DIM * r;
    double mean_s[DIM * DIM];
    naive_cost(&c->data, naive_w(arena, c->factor, DIM, r), mean_s);
    double *away = naive_w(arena, u, DIM, r);
    for (size_t i = 0; i < DIM * DIM; i++)
        away[i] = 2 * ((i % (DIM + 1) == 0) - away[i]);
    const double *su = naive_product(arena, mean_s, u, DIM, DIM, r);
    const double *sub = naive_product(arena, su, naive_w(arena, root, r, r), DIM, r, r);
    const double *delta = naive_product(arena, away, sub, DIM, DIM, r);
    const double *ur = naive_transpose(arena, naive_product(arena, u, root, DIM, r, r), DIM, r);
    const double *k =
        naive_product(arena, ur, naive_product(arena, su, root, DIM, r, r), r, DIM, r);
    double expected = 0.3 * psd_dot(delta, delta, DIM * r) + 0.7 * psd_dot(k, k, r * r);
    assert_near(place.slope, expected, 1e-10 * expected);
}

static void the_polar_metric_is_the_papers(void **state) {
    for_each_case(check_polar_norm);
}

/* f(A), for a symmetric A. */
static double *spectral(psd_arena *arena, const double *a, double (*f)(double)) {
    double v[DIM * DIM], scaled[DIM * DIM], values[DIM];
    psd_top_eigen(psd_view(v, DIM, DIM), values, psd_view(copy_of(arena, a, DIM * DIM), DIM, DIM));
    for (size_t i = 0; i < DIM * DIM; i++)
        scaled[i] = v[i] * f(values[i / DIM]);
    return naive_product(arena, scaled, naive_transpose(arena, v, DIM, DIM), DIM, DIM, DIM);
}

static double *sandwich(psd_arena *arena, const double *outer, const double *inner) {
    return naive_product(arena, naive_product(arena, outer, inner, DIM, DIM, DIM), outer, DIM, DIM,
                         DIM);
}

static void full_rank_steps_are_the_papers_formulas(void **state) {
    PSD_ARENA(arena);
    Case c = random_case(&arena, PSDLAB_VECTORS, DIM, true);
    double move[DIM * DIM], step = 1e-4;
    const double *w = naive_w(&arena, c.factor, DIM, DIM), *root = spectral(&arena, w, sqrt);
    naive_cost(&c.data, w, move);
    psd_scale(move, -step, DIM * DIM);
    double *first_order = sandwich(&arena, w, move), *log_w = spectral(&arena, w, log);
    psd_add_scaled(first_order, first_order, 1, w, DIM * DIM);
    psd_add_scaled(log_w, log_w, 1, move, DIM * DIM);
    const double *expected[] = {
        [PSDLAB_AFFINE] =
            sandwich(&arena, root, spectral(&arena, sandwich(&arena, root, move), exp)),
        [PSDLAB_AFFINE_FIRST_ORDER] = first_order,
        [PSDLAB_LOG_EUCLIDEAN] = spectral(&arena, log_w, exp),
    };
    for (psdlab_geometry geometry = PSDLAB_AFFINE; geometry <= PSDLAB_LOG_EUCLIDEAN; geometry++) {
        Place place = place_at(&arena, &c, geometry, 0);
        double *next = psd_take(&arena, double, place.space.point_size);
        assert_true(
            place.space.geometry->retract(next, &place.space, place.point, step, place.gradient));
        assert_all_near(naive_w(&arena, next, DIM, DIM), expected[geometry], DIM * DIM, 1e-10);
        assert_true(relative_distance(expected[geometry], w, DIM * DIM) > 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cost_and_gradient_match_the_definition),
        cmocka_unit_test(the_flat_line_matches_a_fresh_evaluation),
        cmocka_unit_test(minibatches_add_up_to_the_batch),
        cmocka_unit_test(gradients_pass_the_slope_two_check),
        cmocka_unit_test(the_polar_metric_is_the_papers),
        cmocka_unit_test(full_rank_steps_are_the_papers_formulas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
