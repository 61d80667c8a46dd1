#include "support/check.h"
#include "support/problems.h"

#include <cblas.h>
#include <pthread.h>

enum { DIM = 12, RANK = 3, COUNT = 300, THREADS = 6 };

typedef struct {
    const psdlab_observations *data;
    int choice;
    double factor[DIM * RANK];
    uint32_t clusters[COUNT];
    psdlab_status status;
    const char *cause;
} Work;

static void *work(void *pointer) {
    Work *w = pointer;
    psdlab_fit_options options = psdlab_fit_defaults();
    options.geometry = w->choice % 2 ? PSDLAB_POLAR : PSDLAB_FLAT;
    options.solver = (psdlab_solver)(w->choice / 2);
    psdlab_fit_report report;
    /* A failure, whose cause must stay this thread's own. */
    psdlab_pca(w->data->inputs, w->choice % 2 ? 0 : COUNT, DIM, w->choice % 2, w->factor);
    for (int round = 0; round < 5 && !w->status; round++)
        w->status =
            psdlab_pca(w->data->inputs, COUNT, DIM, RANK, w->factor) |
            psdlab_fit(w->data, &options, RANK, w->factor, &report) |
            psdlab_kmeans(w->data->inputs, COUNT, DIM, 4, 2, options.random, w->clusters, NULL);
    w->cause = psdlab_last_error();
    return NULL;
}

static void threads_get_what_one_thread_does(void **state) {
    PSD_ARENA(arena);
    openblas_set_num_threads(1);
    psdlab_random random = psdlab_random_stream(0, "threads", 0);
    psdlab_observations data =
        random_observations(&arena, &random, PSDLAB_VECTORS, DIM, COUNT, RANK,
                            gaussians(&arena, &random, DIM * RANK), true);
    Work together[THREADS];
    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++) {
        together[t] = (Work){.data = &data, .choice = t};
        assert_int_equal(pthread_create(&threads[t], NULL, work, &together[t]), 0);
    }
    for (int t = 0; t < THREADS; t++) {
        Work alone = {.data = &data, .choice = t};
        work(&alone);
        pthread_join(threads[t], NULL);
        assert_int_equal(together[t].status, PSDLAB_OK);
        assert_all_near(together[t].factor, alone.factor, DIM * RANK, 0);
        assert_memory_equal(together[t].clusters, alone.clusters, sizeof alone.clusters);
        assert_contains(together[t].cause, t % 2 ? "count" : "rank");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_get_what_one_thread_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
