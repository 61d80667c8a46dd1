/* Worker processes. A worker is a fork, so it has the plans and the data; if it dies, it takes one
 * job with it and is replaced. */
#pragma once

#include "base/error.h"

typedef enum {
    TIE_NONE,  /* it starts after all the earlier jobs have */
    TIE_ROUND, /* they may start in either order */
    TIE_DATA,  /* as that, and a worker that does both prepares their data once */
} JobTie;

typedef struct {
    /* In a worker: does job `index`, and writes its reply. */
    void (*work)(void *context, size_t index, GByteArray *reply);
    /* In the parent. If the worker died, `reply` is NULL and `death` says how. */
    bool (*collect)(void *context, size_t index, const GByteArray *reply, const char *death,
                    GError **error);
    /* In seconds; may be infinite. A job past it is stopped, and counts as a death. */
    double (*time_limit)(void *context, size_t index);
    /* What job `index` has in common with the one before it. */
    JobTie (*tie)(void *context, size_t index);
    /* In the parent, several times a second. */
    void (*tick)(void *context);
    void *context;
} PoolClient;

/* SIGINT and SIGTERM end it with an error. No worker outlives the call,
 * nor does any process that it started. */
bool pool_run(size_t job_count, size_t worker_count, PoolClient client, GError **error);

/* Outside pool_run(), makes Ctrl-C end the program at once with the same advice. */
void stop_at_interrupt(void);
