#include "run/execute.h"

#include "run/pool.h"
#include "run/progress.h"
#include "store/runs.h"

#include <string.h>

enum { FAILURES_SHOWN = 10 };

typedef struct {
    const GArray *jobs;
    Database *database;
    int64_t *runs; /* of each plan */
    Progress progress;
    size_t failures;
} Execution;

/* In a reply, the records and then the message follow this. */
typedef struct {
    TrialStatus status;
    guint record_count, message_length;
} ReplyHeader;

static void encode(GByteArray *reply, const Outcome *outcome) {
    ReplyHeader header = {outcome->status, outcome->records->len, (guint)outcome->message->len};
    g_byte_array_append(reply, (const guint8 *)&header, sizeof header);
    g_byte_array_append(reply, (const guint8 *)outcome->records->data,
                        header.record_count * (guint)sizeof(Record));
    g_byte_array_append(reply, (const guint8 *)outcome->message->str, header.message_length);
}

static void decode(Outcome *outcome, const guint8 *bytes) {
    ReplyHeader header;
    memcpy(&header, bytes, sizeof header);
    bytes += sizeof header;
    outcome->status = header.status;
    g_array_append_vals(outcome->records, bytes, header.record_count);
    bytes += header.record_count * sizeof(Record);
    g_string_append_len(outcome->message, (const char *)bytes, header.message_length);
}

static void work(void *context, size_t index, GByteArray *reply) {
    const Job *job = &g_array_index(((Execution *)context)->jobs, Job, index);
    Trial trial = plan_trial(job->plan, job->cell, job->repeat);
    g_auto(Outcome) outcome = outcome_new();
    kind_run(job->plan->kind, &trial, &outcome);
    encode(reply, &outcome);
}

static void announce_failure(const Execution *execution, const Job *job, const Outcome *outcome) {
    g_autofree char *line =
        g_strdup_printf("%s: trial %s (%s on %s, repeat %zu) failed: %s", job->plan->name,
                        job->id.text, job->cell->variant->name, job->cell->problem->dataset_name,
                        job->repeat, outcome->message->str);
    progress_say(&execution->progress, line);
}

static bool collect(void *context, size_t index, const GByteArray *reply, const char *death,
                    GError **error) {
    Execution *execution = context;
    const Job *job = &g_array_index(execution->jobs, Job, index);
    g_auto(Outcome) outcome = outcome_new();
    if (reply)
        decode(&outcome, reply->data);
    else
        outcome_spoil(&outcome, TRIAL_FAILED, death, job->plan->kind->metrics);
    if (outcome.status == TRIAL_FAILED && execution->failures++ < FAILURES_SHOWN)
        announce_failure(execution, job, &outcome);
    if (!store_trial(execution->database, execution->runs[job->plan_index], job->id.text, &outcome,
                     error))
        return false;
    execution->progress.done++;
    execution->progress.spoilt += outcome.status != TRIAL_OK;
    return true;
}

static void tick(void *context) {
    progress_show(&((Execution *)context)->progress);
}

bool execute(const GPtrArray *plans, const GArray *jobs, Database *database, size_t workers,
             size_t *failures, GError **error) {
    g_autofree int64_t *runs = g_new(int64_t, plans->len);
    for (guint p = 0; p < plans->len; p++)
        if (!(runs[p] = store_begin_run(database, plans->pdata[p], error)))
            return false;
    Execution execution = {jobs, database, runs, progress_start(jobs->len), 0};
    bool ok = pool_run(jobs->len, workers, (PoolClient){work, collect, tick, &execution}, error);
    if (jobs->len)
        progress_end(&execution.progress);
    *failures = execution.failures;
    for (guint p = 0; ok && p < plans->len; p++)
        ok = store_finish_run(database, runs[p], error);
    return ok;
}
