/* How jobs are shared among workers. */
#include "run/pool.h"
#include "support/check.h"

#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* Three rounds, each of five sets of data with four jobs on each. */
enum { ON_DATA = 4, IN_ROUND = 5 * ON_DATA, JOBS = 3 * IN_ROUND };

typedef struct {
    size_t fatal, workers;
    int replies[JOBS], deaths[JOBS];
    pid_t done_by[JOBS];
} Log;

static void work(void *context, size_t index, GByteArray *reply) {
    if (index == ((Log *)context)->fatal)
        raise(SIGKILL);
    pid_t process = getpid();
    g_byte_array_append(reply, (const guint8 *)&process, sizeof process);
}

/* When a job ends, those of earlier rounds have ended too, or are with the other workers. */
static bool collect(void *context, size_t index, const GByteArray *reply, const char *death,
                    GError **error) {
    Log *log = context;
    size_t unfinished = 0;
    for (size_t job = 0; job < index / IN_ROUND * IN_ROUND; job++)
        unfinished += !log->replies[job] && !log->deaths[job];
    assert_true(unfinished < log->workers);
    log->replies[index] += reply != NULL;
    log->deaths[index] += death != NULL;
    if (reply)
        memcpy(log->done_by + index, reply->data, sizeof(pid_t));
    return true;
}

static double no_limit(void *context, size_t index) {
    return INFINITY;
}

static JobTie tie(void *context, size_t index) {
    return index % IN_ROUND == 0 ? TIE_NONE : index % ON_DATA == 0 ? TIE_ROUND : TIE_DATA;
}

static void tick(void *context) {
}

static Log run(size_t workers, size_t fatal) {
    Log log = {fatal, workers, {0}, {0}, {0}};
    assert_true(
        pool_run(JOBS, workers, (PoolClient){work, collect, no_limit, tie, tick, &log}, NULL));
    return log;
}

static void each_job_ends_once_even_behind_one_that_kills_its_worker(void **state) {
    for (size_t workers = 1; workers < 30; workers = 2 * workers + 1) {
        Log log = run(workers, ON_DATA + 1);
        for (size_t job = 0; job < JOBS; job++) {
            assert_int_equal(log.replies[job], job != log.fatal);
            assert_int_equal(log.deaths[job], job == log.fatal);
        }
    }
}

static void workers_begin_on_different_data(void **state) {
    Log log = run(3, JOBS);
    assert_int_not_equal(log.done_by[0], log.done_by[ON_DATA]);
    assert_int_not_equal(log.done_by[0], log.done_by[2 * ON_DATA]);
    assert_int_not_equal(log.done_by[ON_DATA], log.done_by[2 * ON_DATA]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_job_ends_once_even_behind_one_that_kills_its_worker),
        cmocka_unit_test(workers_begin_on_different_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
