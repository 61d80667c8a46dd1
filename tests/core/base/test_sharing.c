/* Work that is shared among threads gives the same bits for any number of them. */
#include "base/dense.h"
#include "base/threads.h"
#include "support/check.h"
#include "support/problems.h"

#include <cblas.h>
#include <stdatomic.h>
#include <stdlib.h>

static const size_t thread_counts[] = {1, 2, 5};

/* The job fills `size` numbers. */
static void assert_same_on_any_threads(void (*job)(double *out, const void *context),
                                       const void *context, size_t size) {
    PSD_ARENA(arena);
    double *first = NULL;
    for (size_t i = 0; i < sizeof thread_counts / sizeof *thread_counts; i++) {
        double *out = psd_take(&arena, double, size);
        psdlab_set_threads(thread_counts[i]);
        job(out, context);
        first = first ? first : out;
        assert_between(psd_dot(out, out, size), 1e-300, 1e300);
        assert_memory_equal(out, first, size * sizeof(double));
    }
    psdlab_set_threads(1);
}

enum { TASKS = 7 };

typedef struct {
    atomic_int done[TASKS], busy[TASKS], faults;
} Tally;

static void count_inner(void *context, size_t thread, size_t task) {
    ((Tally *)context)->faults += thread != 0;
}

static void count_task(void *context, size_t thread, size_t task) {
    Tally *tally = context;
    tally->faults += tally->busy[thread]++ != 0;
    psd_share_out(count_inner, tally, 3);
    tally->done[task]++;
    tally->busy[thread]--;
}

static void each_task_runs_once_and_no_two_share_a_workspace(void **state) {
    PSD_KEEP_THREADS;
    for (size_t round = 0; round < 300; round++) {
        Tally tally = {0};
        size_t tasks = 2 + round % (TASKS - 1);
        psdlab_set_threads(round % 5);
        for (size_t thread = psd_threads_for(tasks); thread < TASKS; thread++)
            tally.busy[thread] = 1;
        psd_share_out(count_task, &tally, tasks);
        assert_int_equal(tally.faults, 0);
        for (size_t task = 0; task < TASKS; task++)
            assert_int_equal(tally.done[task], task < tasks);
    }
    psdlab_set_threads(1);
}

typedef struct {
    psd_matrix a, b, a_transposed, b_transposed;
} Operands;

static void multiply(double *out, const void *context) {
    const Operands *o = context;
    size_t rows = o->a.rows, cols = o->b.cols, size = rows * cols;
    psd_multiply_nn(psd_view(out, rows, cols), PSD_SET, 1, o->a, o->b);
    psd_multiply_tn(psd_view(out + size, rows, cols), o->a_transposed, o->b);
    psd_multiply_nt(psd_view(out + 2 * size, rows, cols), PSD_ADD, 1, o->a, o->b_transposed);
    PSD_ARENA(arena);
    const double *expected = naive_product(&arena, o->a.at, o->b.at, rows, o->a.cols, cols);
    for (size_t form = 0; form < 3; form++)
        assert_all_near(out + form * size, expected, size, 1e-13);
}

static void products(void **state) {
    static const size_t shapes[][3] = {
        {3001, 131, 11}, {9, 203, 2001}, {531, 67, 71}, {65, 70, 603}};
    psdlab_random random = psdlab_random_stream(1, "products", 0);
    for (size_t s = 0; s < sizeof shapes / sizeof *shapes; s++) {
        PSD_ARENA(arena);
        size_t rows = shapes[s][0], depth = shapes[s][1], cols = shapes[s][2];
        double *a = gaussians(&arena, &random, rows * depth);
        double *b = gaussians(&arena, &random, depth * cols);
        Operands operands = {psd_view(a, rows, depth), psd_view(b, depth, cols),
                             psd_view(naive_transpose(&arena, a, rows, depth), depth, rows),
                             psd_view(naive_transpose(&arena, b, depth, cols), cols, depth)};
        assert_same_on_any_threads(multiply, &operands, 3 * rows * cols);
    }
}

enum { DIM = 41, RANK = 13 };

static void regress(double *factor, const void *data) {
    psdlab_fit_options options = psdlab_fit_defaults();
    options.max_iterations = 3;
    psdlab_random_frame(&options.random, DIM, RANK, factor);
    assert_int_equal(psdlab_fit(data, &options, RANK, factor, &(psdlab_fit_report){0}), PSDLAB_OK);
}

static void a_regression(void **state) {
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(1, "regression", 0);
    psdlab_observations data = random_observations(&arena, &random, PSDLAB_VECTORS, DIM, 9001, RANK,
                                                   gaussians(&arena, &random, DIM * RANK), true);
    assert_same_on_any_threads(regress, &data, DIM * RANK);
}

enum { POINTS = 5003 };

/* Against the scatter's own equation: S V = V (VᵀS V). */
static void find_principal(double *directions, const void *points) {
    PSD_ARENA(arena);
    assert_int_equal(psdlab_pca(points, POINTS, DIM, RANK, directions), PSDLAB_OK);
    double *centred = copy_of(&arena, points, DIM * POINTS), mean[DIM];
    psd_centre(psd_view(centred, DIM, POINTS), mean);
    double *image =
        naive_product(&arena, naive_w(&arena, centred, DIM, POINTS), directions, DIM, DIM, RANK);
    assert_all_near(
        naive_product(&arena, naive_w(&arena, directions, DIM, RANK), image, DIM, DIM, RANK), image,
        DIM * RANK, 1e-8);
}

static void principal_directions(void **state) {
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(1, "principal", 0);
    assert_same_on_any_threads(find_principal, gaussians(&arena, &random, DIM * POINTS),
                               DIM * RANK);
}

enum { ROWS = 2100, CLASSES = 3, AUTO_RANK = 24 };

typedef struct {
    psdlab_samples rows;
    uint32_t classes[ROWS];
} Labelled;

static void learn(double *factor, const void *context) {
    const Labelled *set = context;
    psdlab_auto_options options = {AUTO_RANK, psdlab_random_stream(1, "auto", 0)};
    psdlab_auto_metric metric;
    assert_int_equal(psdlab_auto(&set->rows, set->classes, &options, &metric), PSDLAB_OK);
    psd_copy(psd_view(factor, set->rows.dim, AUTO_RANK),
             psd_view(metric.factor, set->rows.dim, AUTO_RANK));
    free(metric.factor);
}

/* One value in `one_in` is not 0. */
static void check_auto(size_t dim, uint32_t one_in) {
    PSD_ARENA(arena);
    psdlab_random random = psdlab_random_stream(1, "rows", dim);
    double *values = gaussians(&arena, &random, ROWS * dim);
    Labelled set = {.rows = {.count = ROWS, .dim = dim, .values = values}};
    for (size_t i = 0; i < ROWS; i++) {
        set.classes[i] = i % CLASSES;
        for (size_t j = 0; j < dim; j++)
            values[i * dim + j] = psdlab_random_below(&random, one_in)
                                      ? 0
                                      : values[i * dim + j] + (j % CLASSES == i % CLASSES);
    }
    assert_same_on_any_threads(learn, &set, dim * AUTO_RANK);
}

static void the_default_learner(void **state) {
    check_auto(140, 1);
    check_auto(800, 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_task_runs_once_and_no_two_share_a_workspace),
        cmocka_unit_test(products),
        cmocka_unit_test(a_regression),
        cmocka_unit_test(principal_directions),
        cmocka_unit_test(the_default_learner),
    };
    openblas_set_num_threads(1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
