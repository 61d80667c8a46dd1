/* GLib's thread pool does not give results in order, and its idle threads outlive the call, which
 * is unsafe in a program that forks its workers after reading. */
#include "io/pipeline.h"

#include "common/cores.h"

#include <pthread.h>
#include <stdatomic.h>

/* More would only wait for their turn to take or give. */
enum { MOST_THREADS = 8 };

static size_t threads_set;

typedef struct {
    const Pipeline *pipeline;
    void *context;
    pthread_mutex_t taking, giving;
    pthread_cond_t turn_passed;
    size_t taken, given;
    bool exhausted;
    atomic_bool failed;
} Flow;

void pipeline_set_threads(size_t count) {
    threads_set = count;
}

size_t pipeline_threads(void) {
    size_t count = threads_set ? threads_set : threads_available();
    return MIN(count, MOST_THREADS);
}

static bool take_next(Flow *flow, void *piece, size_t *turn) {
    pthread_mutex_lock(&flow->taking);
    bool took = !flow->exhausted && !flow->failed && flow->pipeline->take(flow->context, piece);
    flow->exhausted = !took;
    *turn = flow->taken++;
    pthread_mutex_unlock(&flow->taking);
    return took;
}

static void give_in_turn(Flow *flow, void *piece, size_t turn) {
    pthread_mutex_lock(&flow->giving);
    while (flow->given != turn)
        pthread_cond_wait(&flow->turn_passed, &flow->giving);
    flow->failed = flow->failed || !flow->pipeline->give(flow->context, piece);
    flow->given++;
    pthread_cond_broadcast(&flow->turn_passed);
    pthread_mutex_unlock(&flow->giving);
}

static void *handle_pieces(void *pointer) {
    Flow *flow = pointer;
    g_autofree void *piece = g_malloc0(flow->pipeline->piece_size);
    for (size_t turn = 0; take_next(flow, piece, &turn);) {
        flow->pipeline->work(flow->context, piece);
        give_in_turn(flow, piece, turn);
    }
    flow->pipeline->clear(piece);
    return NULL;
}

/* If a thread cannot start, the others do its share. */
bool pipeline_run(const Pipeline *pipeline, void *context, size_t most_pieces) {
    Flow flow = {.pipeline = pipeline,
                 .context = context,
                 .taking = PTHREAD_MUTEX_INITIALIZER,
                 .giving = PTHREAD_MUTEX_INITIALIZER,
                 .turn_passed = PTHREAD_COND_INITIALIZER};
    pthread_t others[MOST_THREADS];
    size_t started = 0, threads = pipeline_threads();
    while (started + 1 < MIN(threads, most_pieces) &&
           pthread_create(&others[started], NULL, handle_pieces, &flow) == 0)
        started++;
    handle_pieces(&flow);
    while (started)
        pthread_join(others[--started], NULL);
    return !flow.failed;
}

RowRanges row_ranges(size_t rows, size_t numbers_in_row) {
    enum { NUMBERS_IN_PIECE = 1 << 13 };
    size_t each = NUMBERS_IN_PIECE / numbers_in_row + 1;
    return (RowRanges){.rows = rows, .rows_each = each, .count = (rows + each - 1) / each};
}

bool row_ranges_next(RowRanges *ranges, RowRange *range) {
    *range = (RowRange){ranges->next_row, MIN(ranges->next_row + ranges->rows_each, ranges->rows)};
    ranges->next_row = range->end;
    return range->first < range->end;
}
