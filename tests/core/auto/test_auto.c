/* The default learner, on planted structure and awkward rows. */
#include "auto/holdout.h"
#include "auto/learner.h"
#include "auto/nca_loss.h"
#include "auto/tasks.h"
#include "support/check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static psd_arena arena;

typedef struct {
    psdlab_samples rows;
    double *x;
    uint32_t *classes;
} data;

/* Gaussian rows, whose classes take turns and lie `gap` apart in the first column. */
static data draw(size_t count, size_t dim, uint32_t classes, double gap) {
    double *x = psd_take(&arena, double, count *dim);
    data d = {{.count = count, .dim = dim, .values = x}, x, psd_take(&arena, uint32_t, count)};
    psdlab_random random = psdlab_random_stream(1, "rows", 0);
    psdlab_random_gaussians(&random, count * dim, x);
    for (uint32_t i = 0; i < count; i++)
        x[i * dim] += gap * (d.classes[i] = i % classes);
    return d;
}

/* Each row keeps a tenth of the words that are its class's, and a fortieth of the others. */
static data draw_text(size_t count, size_t dim) {
    data d = draw(count, dim, 3, 0);
    for (size_t at = 0; at < count * dim; at++)
        d.x[at] = d.x[at] > (at % dim % 3 == d.classes[at / dim] ? 1.28 : 1.96) ? ceil(d.x[at]) : 0;
    return d;
}

/* Column j becomes column j · spacing. */
static psdlab_samples sparse_copy(data d, size_t spacing) {
    size_t dim = d.rows.dim, *starts = psd_take(&arena, size_t, d.rows.count + 1), used = 0;
    double *values = psd_take(&arena, double, d.rows.count *dim);
    uint32_t *columns = psd_take(&arena, uint32_t, d.rows.count * dim);
    for (size_t at = 0; at < d.rows.count * dim; at++) {
        values[used] = d.x[at];
        columns[used] = (uint32_t)(at % dim * spacing);
        starts[at / dim + 1] = used += d.x[at] != 0;
    }
    return (psdlab_samples){d.rows.count, dim * spacing, values, NULL, starts, columns};
}

/* Moves the factor to the arena. */
static psdlab_auto_metric checked(psdlab_auto_metric metric, size_t dim, size_t rank) {
    assert_true(rank ? metric.rank == rank : metric.rank >= 1 && metric.rank <= dim);
    size_t size = metric.rank * dim;
    assert_true(psd_all_finite(metric.factor, size));
    double *kept = memcpy(psd_take(&arena, double, size), metric.factor, size * sizeof *kept);
    free(metric.factor);
    metric.factor = kept;
    return metric;
}

static psdlab_auto_metric learn_in_groups(psdlab_samples rows, const uint32_t *classes, size_t rank,
                                          const uint32_t *groups) {
    psdlab_auto_options options = {rank, psdlab_random_stream(1, "auto", 0), groups};
    psdlab_auto_metric metric;
    assert_int_equal(psdlab_auto(&rows, classes, &options, &metric), PSDLAB_OK);
    return checked(metric, rows.dim, rank);
}

static psdlab_auto_metric learn(psdlab_samples rows, const uint32_t *classes, size_t rank) {
    return learn_in_groups(rows, classes, rank, NULL);
}

/* Learns on the first half of the rows, and classifies the second. */
static double held_out_accuracy(data d, size_t *rank) {
    psdlab_samples half = d.rows;
    size_t n = half.count /= 2, right = 0;
    psdlab_auto_metric metric = learn(half, d.classes, 0);
    size_t r = *rank = metric.rank;
    double *z = psd_take(&arena, double, 2 * n * r);
    uint32_t *predicted = psd_take(&arena, uint32_t, n);
    psdlab_embed(d.x, 2 * n, half.dim, r, metric.factor, z);
    assert_int_equal(psdlab_knn_classify(z, d.classes, n, z + n * r, n, r, 5, predicted),
                     PSDLAB_OK);
    for (size_t i = 0; i < n; i++)
        right += predicted[i] == d.classes[n + i];
    return (double)right / (double)n;
}

static void assert_same_factor(const double *a, const double *b, size_t size, double tolerance) {
    assert_true(psd_kernels->squared_distance(a, b, size) <
                tolerance * tolerance * psd_dot(a, a, size));
}

static double defined_loss(data d, const uint32_t *groups) {
    double sum = 0;
    for (size_t i = 0, dim = d.rows.dim; i < d.rows.count; i++) {
        double all = 0, alike = 0;
        for (size_t j = 0; j < d.rows.count; j++) {
            double chance = exp(-psd_kernels->squared_distance(d.x + i * dim, d.x + j * dim, dim));
            bool is_other = groups ? groups[i] != groups[j] : i != j;
            all += is_other ? chance : 0;
            alike += is_other && d.classes[i] == d.classes[j] ? chance : 0;
        }
        sum -= log(alike / all + PSD_PROBABILITY_FLOOR);
    }
    return sum / (double)d.rows.count;
}

static void gradient_matches_finite_differences(void **state) {
    enum { COUNT = 261, RANK = 3 }; /* two blocks, and padding */
    data d = draw(COUNT, RANK, 4, 1);
    d.classes[7] = 9;
    const psd_kernel_set *usual = psd_kernels;
    for (size_t run = 0; (psd_kernels = psd_kernel_variant(run / 2)); run++) {
        psd_nca_loss loss = psd_take_nca_loss(&arena, RANK, COUNT);
        loss.groups = run % 2 ? draw(COUNT, 1, 6, 0).classes : NULL;
        psd_narrow(loss.points.at, d.x, (size_t)COUNT * RANK);
        memcpy(loss.classes, d.classes, COUNT * sizeof *d.classes);
        assert_true(fabs(psd_evaluate_nca_loss(&loss) - defined_loss(d, loss.groups)) < 1e-4);
        for (size_t at = 0; at < (size_t)COUNT * RANK; at += 71) {
            d.x[at] += 1e-5;
            double above = defined_loss(d, loss.groups);
            d.x[at] -= 2e-5;
            double slope = (above - defined_loss(d, loss.groups)) / 2e-5;
            d.x[at] += 1e-5;
            assert_true(fabs(loss.gradient.at[at] - slope) < 1e-6 + 1e-3 * fabs(slope));
        }
    }
    psd_kernels = usual;
}

static void ignores_class_names_units_and_offsets(void **state) {
    enum { COUNT = 90, DIM = 4, RANK = 2 };
    const double units[DIM] = {1e-150, 3, 1e150, 0.01};
    data d = draw(COUNT, DIM, 3, 2);
    const double *first = learn(d.rows, d.classes, RANK).factor;
    for (size_t i = 0; i < COUNT; i++)
        d.classes[i] = UINT32_MAX - 1000 * d.classes[i];
    assert_memory_equal(first, learn(d.rows, d.classes, RANK).factor, sizeof(double[DIM][RANK]));
    for (size_t at = 0; at < (size_t)COUNT * DIM; at++)
        d.x[at] = (d.x[at] + 1e7) * units[at % DIM];
    double *second = learn(d.rows, d.classes, RANK).factor;
    for (size_t at = 0; at < (size_t)DIM * RANK; at++)
        second[at] *= units[at % DIM];
    assert_same_factor(first, second, (size_t)DIM * RANK, 1e-3);
}

static void sparse_equals_dense_among_a_million_columns(void **state) {
    enum { DIM = 400, SPACING = 2500, RANK = 2 };
    data d = draw_text(120, DIM);
    for (size_t i = 1; i < d.rows.count; i++)
        d.x[i * DIM + 5] = 100 + (double)(i % 7);
    const double *dense = learn(d.rows, d.classes, RANK).factor;
    const double *sparse = learn(sparse_copy(d, SPACING), d.classes, RANK).factor;
    double gathered[DIM * RANK];
    for (size_t at = 0; at < (size_t)DIM * RANK; at++)
        gathered[at] = sparse[at * SPACING];
    assert_same_factor(dense, gathered, (size_t)DIM * RANK, 1e-3);
}

static void finds_planted_structure(void **state) {
    size_t rank = 0;
    /* Among noise, with a wild value, a constant column and a copy. The best possible is 97%. */
    data d = draw(400, 60, 3, 4);
    for (double *row = d.x; row < d.x + d.rows.count * 60; row += 60) {
        row[1] = 5;
        row[2] = row[3];
    }
    d.x[0] = 1e9;
    assert_true(held_out_accuracy(d, &rank) > 0.9);
    /* Neither column says anything alone. */
    d = draw(800, 10, 2, 0);
    for (size_t i = 0; i < d.rows.count; i++)
        d.classes[i] = d.x[i * 10 + 3] * d.x[i * 10 + 6] > 0;
    assert_true(held_out_accuracy(d, &rank) > 0.85);
    assert_true(rank < 10);
    assert_true(held_out_accuracy(draw(3600, 8, 300, 8), &rank) > 0.9);
    assert_true(held_out_accuracy(draw_text(600, 900), &rank) > 0.9);
}

/* Each of 80 rows has six copies, and a class that its columns say nothing about. */
static void copies_in_a_group_do_not_vouch_for_each_other(void **state) {
    enum { COUNT = 480, DIM = 6, GROUPS = 80 };
    data d = draw(COUNT, DIM, 2, 0);
    uint32_t groups[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        groups[i] = UINT32_MAX - 77 * (i % GROUPS);
        memmove(d.x + (size_t)i * DIM, d.x + (size_t)(i % GROUPS) * DIM, sizeof(double[DIM]));
    }
    assert_true(learn(d.rows, d.classes, 0).accuracy > 0.8);
    assert_true(fabs(learn_in_groups(d.rows, d.classes, 0, groups).accuracy - 0.5) < 0.17);
}

static void takes_any_number_of_groups(void **state) {
    enum { COUNT = 90, DIM = 4, RANK = 2 };
    data d = draw(COUNT, DIM, 3, 6);
    const uint32_t *each_its_own = draw(COUNT, 1, COUNT, 0).classes;
    assert_memory_equal(learn(d.rows, d.classes, RANK).factor,
                        learn_in_groups(d.rows, d.classes, RANK, each_its_own).factor,
                        sizeof(double[DIM][RANK]));
    for (uint32_t count = 1; count <= 4; count++) {
        psdlab_auto_metric metric =
            learn_in_groups(d.rows, d.classes, 1, draw(COUNT, 1, count, 0).classes);
        assert_int_equal(isnan(metric.accuracy) != 0, count == 1);
        assert_true(pow(metric.factor[0], 2) > 0.5 * psd_dot(metric.factor, metric.factor, DIM));
    }
}

static void finds_xor_among_many_columns(void **state) {
    for (size_t dim = 150, rank = 0; dim <= 600; dim *= 4) {
        data d = draw(1000, dim, 2, 0);
        for (size_t i = 0; i < d.rows.count; i++)
            d.classes[i] = d.x[i * dim + 3] * d.x[i * dim + 140] > 0;
        assert_true(held_out_accuracy(d, &rank) > 0.9);
    }
}

/* Random pairs, of which every `wrong`th has the wrong relation. */
static psd_given_pairs draw_pairs(data d, size_t count, size_t wrong) {
    psdlab_pair *pairs = psd_take(&arena, psdlab_pair, count);
    int8_t *relations = psd_take(&arena, int8_t, count);
    psdlab_random random = psdlab_random_stream(1, "pairs", 0);
    for (size_t p = 0; p < count; p++) {
        pairs[p].first = psdlab_random_below(&random, d.rows.count);
        pairs[p].second = psdlab_random_below(&random, d.rows.count);
        bool alike = d.classes[pairs[p].first] == d.classes[pairs[p].second];
        relations[p] = alike != (p % wrong == wrong - 1) ? PSDLAB_AT_MOST : PSDLAB_AT_LEAST;
    }
    return (psd_given_pairs){pairs, relations, count, d.rows.count};
}

static psdlab_auto_metric learn_pairs(psdlab_samples rows, psd_given_pairs given, size_t rank,
                                      const uint32_t *groups) {
    psdlab_auto_options options = {rank, psdlab_random_stream(1, "auto", 0), groups};
    psdlab_auto_metric metric;
    assert_int_equal(
        psdlab_auto_pairs(&rows, given.pairs, given.relations, given.count, &options, &metric),
        PSDLAB_OK);
    return checked(metric, rows.dim, rank);
}

/* The components are small, then whole classes, and then joined by wrong pairs. */
static void pairs_teach_which_column_matters(void **state) {
    enum { DIM = 6 };
    const size_t cases[][2] = {{200, SIZE_MAX}, {3000, SIZE_MAX}, {3000, 10}};
    data d = draw(300, DIM, 3, 4);
    for (size_t c = 0; c < 3; c++) {
        psd_given_pairs given = draw_pairs(d, cases[c][0], cases[c][1]);
        const double *axis = learn_pairs(d.rows, given, 1, NULL).factor;
        assert_true(axis[0] * axis[0] > 0.9 * psd_dot(axis, axis, DIM));
    }
    psd_given_pairs given = draw_pairs(d, 200, SIZE_MAX);
    psdlab_auto_metric alone = learn_pairs(d.rows, given, 0, NULL);
    psdlab_set_threads(3);
    psdlab_auto_metric shared = learn_pairs(d.rows, given, 0, NULL);
    psdlab_set_threads(1);
    assert_int_equal(alone.rank, shared.rank);
    assert_memory_equal(alone.factor, shared.factor, alone.rank * DIM * sizeof(double));
}

static void takes_awkward_pairs(void **state) {
    const uint32_t shapes[][4] = {/* rows, columns, classes, pairs */
                                  {1, 3, 1, 1},       {2, 1, 2, 5},     {30, 4, 1, 200},
                                  {30, 4, 30, 50},    {60, 1, 20, 900}, {60, 200, 20, 900},
                                  {60, 2100, 20, 900}};
    for (size_t s = 0; s < sizeof shapes / sizeof *shapes; s++) {
        data d = draw(shapes[s][0], shapes[s][1], shapes[s][2], 1);
        psd_given_pairs given = draw_pairs(d, shapes[s][3], SIZE_MAX);
        learn_pairs(d.rows, given, 0, NULL);
        learn_pairs(d.rows, given, psd_min(d.rows.dim, 70), d.classes);
        learn_pairs(d.rows, given, 1, draw(d.rows.count, 1, 3, 0).classes);
        /* Similar rows are now copies. */
        for (size_t at = 0; at < d.rows.count * d.rows.dim; at++)
            d.x[at] = at % d.rows.dim == d.classes[at / d.rows.dim];
        learn_pairs(sparse_copy(d, 1), given, 0, NULL);
    }
}

static void a_fold_shares_no_class_and_no_group_with_its_training_rows(void **state) {
    enum { COUNT = 240, CLASSES = 80, GROUPS = 40 };
    data d = draw(COUNT, 3, CLASSES, 1);
    psd_labels labels = {d.classes, draw(COUNT, 1, GROUPS, 0).classes};
    psdlab_random random = psdlab_random_stream(1, "table", 0);
    psd_table table;
    psd_links links;
    assert_int_equal(psd_make_table(&table, &arena, &d.rows, labels, &random), PSDLAB_OK);
    assert_int_equal(psd_link_classes(&links, &arena, &table, &random), PSDLAB_OK);
    size_t times_held[COUNT] = {0};
    for (size_t f = 0; f < PSD_HOLDOUT_FOLDS; f++) {
        psd_holdout fold;
        bool is_held[GROUPS] = {0}; /* each class lies in one group */
        assert_int_equal(psd_hold_out(&fold, &arena, &links, f, random), PSDLAB_OK);
        assert_int_equal(fold.queries.count, COUNT / PSD_HOLDOUT_FOLDS);
        for (size_t i = 0; i < fold.gallery.count; i++) {
            is_held[table.picks[fold.gallery.rows[i]] % GROUPS] = true;
            times_held[fold.gallery.rows[i]]++;
        }
        for (size_t i = 0; i < fold.training.rows.count; i++)
            assert_false(is_held[table.picks[fold.training.rows.rows[i]] % GROUPS]);
        for (size_t p = 0; p < fold.training.links.similar.count; p++)
            assert_false(is_held[table.picks[fold.training.links.similar.at[p].first] % GROUPS]);
    }
    for (size_t row = 0; row < COUNT; row++)
        assert_int_equal(times_held[row], 1);
}

static psd_subset all_rows_of(data d) {
    psd_table *table = psd_take(&arena, psd_table, 1);
    uint32_t *rows = psd_take(&arena, uint32_t, d.rows.count);
    psdlab_random random = psdlab_random_stream(1, "table", 0);
    assert_int_equal(psd_make_table(table, &arena, &d.rows, (psd_labels){d.classes}, &random),
                     PSDLAB_OK);
    psdlab_random_order(&random, d.rows.count, rows);
    return (psd_subset){table, rows, d.rows.count};
}

static const psd_candidate descent = {"descent", PSD_UNIFORM, 0.3, 0.3, 5, false};
static const psd_candidate discriminants = {"discriminants", PSD_UNIFORM, 0.7, 0, 0, true};

static psd_floats fit_candidate(psd_subset set, const psd_candidate *candidate) {
    psd_learned learned;
    assert_int_equal(psd_fit_candidate(&learned, &arena, set, candidate, 0, false,
                                       psdlab_random_stream(1, "fit", 0)),
                     PSDLAB_OK);
    return learned.map;
}

/* The columns are a + b and b, and the classes differ in a. So Fisher's direction is (1, −1), and
 * has a variance of 1 within a class. */
static void discriminant_is_fishers(void **state) {
    data d = draw(20000, 2, 2, 1);
    for (double *row = d.x; row < d.x + 2 * d.rows.count; row += 2)
        row[0] += row[1];
    psd_subset set = all_rows_of(d);
    psd_floats map = fit_candidate(set, &discriminants);
    assert_int_equal(map.rows, 1);
    double sign = copysign(1, map.at[0]), fishers[] = {sign * M_SQRT1_2, -sign * M_SQRT1_2};
    double found[] = {map.at[0] * set.table->scales[0], map.at[1] * set.table->scales[1]};
    assert_same_factor(fishers, found, 2, 0.05);
}

/* W += share · G Gᵀ */
static void add_metric(double *w, double share, psd_floats map) {
    for (size_t at = 0; at < map.cols * map.cols; at++)
        for (size_t k = 0; k < map.rows; k++)
            w[at] += share * psd_float_column(map, at / map.cols)[k] *
                     psd_float_column(map, at % map.cols)[k];
}

static void an_ensemble_is_the_mean_of_the_metrics(void **state) {
    enum { DIM = 3 };
    psd_subset set = all_rows_of(draw(120, DIM, 4, 1));
    psd_ensemble selected = {2, {&descent, &discriminants}, {0.7, 0.3}, NAN};
    psd_learned ensemble;
    assert_int_equal(
        psd_fit_ensemble(&ensemble, &arena, set, &selected, DIM, psdlab_random_stream(1, "fit", 0)),
        PSDLAB_OK);
    double mean[DIM * DIM] = {0}, found[DIM * DIM] = {0};
    add_metric(mean, 0.7, fit_candidate(set, &descent));
    add_metric(mean, 0.3, fit_candidate(set, &discriminants));
    add_metric(found, 1, ensemble.map);
    assert_same_factor(mean, found, DIM * DIM, 1e-5);
}

static psdlab_status fail_from_the_fifth(void *context, size_t task) {
    if (task < 5)
        return PSDLAB_OK;
    return task == 5 ? psd_invalid("the fifth") : psd_fail(PSDLAB_NUMERICAL, "a later one");
}

static void threads_change_no_ensemble_and_lose_no_failure(void **state) {
    data d = draw(150, 12, 3, 1);
    psdlab_auto_metric alone = learn(d.rows, d.classes, 0);
    assert_non_null(strchr(alone.choices, '%'));
    psdlab_set_threads(3);
    psdlab_auto_metric shared = learn(d.rows, d.classes, 0);
    psdlab_status status = psd_run_tasks(fail_from_the_fifth, NULL, 40);
    psdlab_set_threads(1);
    assert_int_equal(alone.rank, shared.rank);
    assert_memory_equal(alone.factor, shared.factor, alone.rank * 12 * sizeof(double));
    assert_int_equal(status, PSDLAB_INVALID);
    assert_string_equal(psdlab_last_error(), "the fifth");
}

/* The scatter is singular, and two candidates hardly shrink it. */
static void takes_copies_of_one_column(void **state) {
    for (size_t dim = 2, rank = 0; dim <= 128; dim *= 4) {
        data d = draw(600, dim, 2, 6);
        for (size_t at = 0; at < d.rows.count * dim; at++)
            d.x[at] = d.x[at - at % dim];
        assert_true(held_out_accuracy(d, &rank) > 0.97);
        assert_int_equal(rank, 1);
    }
}

static void takes_awkward_shapes(void **state) {
    const uint32_t shapes[][3] = {{1, 3, 1},   {2, 1, 2},    {4, 2, 2},  {20, 5, 1},
                                  {20, 5, 20}, {20, 900, 2}, {16, 1, 3}, {40, 30, 39}};
    for (size_t s = 0; s < sizeof shapes / sizeof *shapes; s++) {
        data d = draw(shapes[s][0], shapes[s][1], shapes[s][2], 1);
        learn(d.rows, d.classes, 0);
        learn(d.rows, d.classes, psd_min(d.rows.dim, 30));
        psd_zero(d.x, d.rows.count * d.rows.dim);
        assert_true(learn(sparse_copy(d, 1), d.classes, 0).factor[0] == 0);
        d.x[0] = 1;
        learn(d.rows, d.classes, 0);
    }
}

static void refuses_bad_input(void **state) {
    data d = draw(20, 3, 2, 1);
    psdlab_auto_metric metric;
    psdlab_auto_options options = {4, psdlab_random_stream(1, "auto", 0)};
    assert_int_equal(psdlab_auto(&d.rows, d.classes, &options, &metric), PSDLAB_INVALID);
    options.rank = 0;
    assert_int_equal(psdlab_auto(&d.rows, NULL, &options, &metric), PSDLAB_INVALID);
    const int8_t similar = PSDLAB_AT_MOST, equal = PSDLAB_EQUAL;
    const psdlab_pair good = {0, 19}, beyond = {0, 20};
    assert_int_equal(psdlab_auto_pairs(&d.rows, &good, &similar, 0, &options, &metric),
                     PSDLAB_INVALID);
    assert_int_equal(psdlab_auto_pairs(&d.rows, &good, &equal, 1, &options, &metric),
                     PSDLAB_INVALID);
    assert_int_equal(psdlab_auto_pairs(&d.rows, &beyond, &similar, 1, &options, &metric),
                     PSDLAB_INVALID);
    d.x[59] = NAN;
    assert_int_equal(psdlab_auto(&d.rows, d.classes, &options, &metric), PSDLAB_INVALID);
    assert_null(metric.factor);
}

static void sparse_pca_equals_dense(void **state) {
    enum { RANK = 3 };
    for (size_t dim = 60; dim <= 600; dim *= 10) {
        data d = draw_text(350, dim);
        psdlab_samples rows = sparse_copy(d, 1);
        double *dense = psd_take(&arena, double, dim *RANK),
               *sparse = psd_take(&arena, double, dim *RANK);
        assert_int_equal(psdlab_pca(d.x, rows.count, dim, RANK, dense), PSDLAB_OK);
        assert_int_equal(psdlab_sample_pca(&rows, RANK, sparse), PSDLAB_OK);
        assert_same_factor(dense, sparse, dim * RANK, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradient_matches_finite_differences),
        cmocka_unit_test(ignores_class_names_units_and_offsets),
        cmocka_unit_test(sparse_equals_dense_among_a_million_columns),
        cmocka_unit_test(finds_planted_structure),
        cmocka_unit_test(copies_in_a_group_do_not_vouch_for_each_other),
        cmocka_unit_test(takes_any_number_of_groups),
        cmocka_unit_test(finds_xor_among_many_columns),
        cmocka_unit_test(pairs_teach_which_column_matters),
        cmocka_unit_test(takes_awkward_pairs),
        cmocka_unit_test(a_fold_shares_no_class_and_no_group_with_its_training_rows),
        cmocka_unit_test(discriminant_is_fishers),
        cmocka_unit_test(an_ensemble_is_the_mean_of_the_metrics),
        cmocka_unit_test(threads_change_no_ensemble_and_lose_no_failure),
        cmocka_unit_test(takes_copies_of_one_column),
        cmocka_unit_test(takes_awkward_shapes),
        cmocka_unit_test(refuses_bad_input),
        cmocka_unit_test(sparse_pca_equals_dense),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    psd_arena_free(&arena);
    return failures;
}
