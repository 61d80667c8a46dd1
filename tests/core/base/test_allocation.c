/* Counts the heap's use, the libraries' included. */
#include "support/check.h"
#include "support/metric_methods.h"
#include "support/problems.h"

#include <cblas.h>
#include <stdlib.h>

static size_t allocations, largest;

static void count(size_t size) {
    allocations++;
    largest = size > largest ? size : largest;
}

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-*): the hooks' own names */
#ifdef __SANITIZE_ADDRESS__
void __sanitizer_malloc_hook(const volatile void *block, size_t size) {
    count(size);
}
#else
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t items, size_t size);

void *malloc(size_t size) {
    count(size);
    return __libc_malloc(size);
}

void *calloc(size_t items, size_t size) {
    count(items * size);
    return __libc_calloc(items, size);
}
#endif
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-*) */

static bool expect_no_more(void *context, size_t step, const double *factor) {
    size_t *at_first_step = context;
    if (step == 1)
        *at_first_step = allocations;
    else if (step > 1)
        assert_int_equal(allocations, *at_first_step);
    return true;
}

static void iterations_allocate_nothing_and_nothing_is_square(void **state) {
    enum { DIM = 150, RANK = 3 };
    openblas_set_num_threads(1);
    FOR_EACH_FORM(form) for (int choice = 0; choice < 6; choice++) {
        PSD_ARENA(arena);
        psdlab_random random = psdlab_random_stream(0, "allocation", 0);
        double *factor = gaussians(&arena, &random, DIM * RANK);
        psdlab_observations data = random_observations(
            &arena, &random, form, DIM, 30, RANK, gaussians(&arena, &random, DIM * RANK), true);
        psdlab_fit_options options = psdlab_fit_defaults();
        options.geometry = choice % 2 ? PSDLAB_POLAR : PSDLAB_FLAT;
        options.solver = (psdlab_solver)(choice / 2);
        options.max_iterations = options.epochs = options.batch_size = 4;
        options.monitor = (psdlab_monitor){expect_no_more, &(size_t){0}};
        psdlab_fit_report report;
        allocations = largest = 0;
        assert_int_equal(psdlab_fit(&data, &options, RANK, factor, &report), PSDLAB_OK);
        assert_int_equal(report.iterations, 4);
        assert_true(allocations > 0);
        assert_true(form == PSDLAB_MATRICES || largest < DIM * DIM * sizeof(double) / 4);
    }
}

static void nor_do_the_metric_baselines(void **state) {
    enum { SIDE = 1200, RANK = 3 }; /* as many points as dimensions */
    PSD_ARENA(arena);
    labelled_problem problem = random_labelled(&arena, 1, RANK, SIDE, 200);
    const double *rows = naive_transpose(&arena, problem.points, RANK, SIDE);
    problem.data.form = PSDLAB_INDEX_PAIRS;
    problem.data.dim = SIDE;
    FOR_EACH_METHOD(method) {
        double *factor = copy_of(&arena, rows, SIDE * RANK);
        psdlab_monitor monitor = {expect_no_more, &(size_t){0}};
        psdlab_fit_report report;
        largest = 0;
        assert_int_equal(fit_metric(method, &problem, monitor, RANK, factor, &report), PSDLAB_OK);
        assert_true(report.iterations > 4);
        assert_true(largest < SIDE * SIDE * sizeof(double) / 4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(iterations_allocate_nothing_and_nothing_is_square),
        cmocka_unit_test(nor_do_the_metric_baselines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
