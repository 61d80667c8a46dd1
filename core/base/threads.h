/* Independent tasks, shared out among the threads that psdlab_set_threads() allows. Work is cut
 * by its size alone, and partial results are added in order, so the count changes no result. */
#pragma once

#include "psdlab.h"

/* `thread` is below the number of threads, and picks a workspace. */
typedef void psd_task(void *context, size_t thread, size_t task);

/* At least 1, and no more than there are tasks. Within one of several tasks it is 1. */
size_t psd_threads_for(size_t tasks);

/* Does each task once, in any order, on psd_threads_for(tasks) threads. They all see the
 * caller's interrupt flag. */
void psd_share_out(psd_task *run, void *context, size_t tasks);

/* Threads end with their psd_share_out(), or with the outermost scope that says this. */
#define PSD_KEEP_THREADS                                                                           \
    __attribute__((cleanup(psd_release_threads), unused)) const bool outermost = psd_keep_threads()
bool psd_keep_threads(void);
void psd_release_threads(const bool *outermost);

/* ---- A range in even parts ---- */

typedef struct {
    size_t count, size, parts; /* all but the last part have this size */
} psd_cut;

/* Parts are a multiple of `unit` long and, if there are several, about `least` or longer. */
psd_cut psd_cut_up(size_t count, size_t least, size_t unit);

/* A part for each thread, for work whose result does not depend on the cut. */
psd_cut psd_cut_for_threads(size_t count, size_t least, size_t unit);
/* One side of a product that goes to BLAS, where each part packs the other operand again. */
psd_cut psd_cut_for_blas(size_t side, size_t work_for_each);

typedef void psd_part_task(void *context, size_t thread, size_t first, size_t count);
void psd_share_parts(psd_part_task *run, void *context, psd_cut cut);

enum { PSD_TASK_WORK = 1 << 20 }; /* multiplications, which take some 50 µs */

/* How many items make a task, if each takes this many multiplications. */
static inline size_t psd_worth_a_task(size_t work) {
    return 1 + PSD_TASK_WORK / (work + 1);
}
