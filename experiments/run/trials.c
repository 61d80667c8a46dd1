#include "run/trials.h"

#include "outside/file_uses.h"
#include "run/pool.h"
#include "run/progress.h"
#include "store/runs.h"
#include "store/script_uses.h"

#include <string.h>

enum { FAILURES_SHOWN = 10 };

typedef struct {
    const GArray *jobs;
    GArray *batch_starts; /* size_t, and then the number of jobs */
    Database *database;
    const int64_t *runs; /* of each plan */
    Progress progress;
    size_t failures;
} Execution;

/* A reply has one of these for each job of the batch, followed by its records and its message. */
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

static const guint8 *decode(Outcome *outcome, const guint8 *bytes) {
    ReplyHeader header;
    memcpy(&header, bytes, sizeof header);
    bytes += sizeof header;
    outcome->status = header.status;
    g_array_append_vals(outcome->records, bytes, header.record_count);
    bytes += header.record_count * sizeof(Record);
    g_string_append_len(outcome->message, (const char *)bytes, header.message_length);
    return bytes + header.message_length;
}

static const Job *batch_jobs(const Execution *execution, size_t batch, size_t *count) {
    const size_t *starts = &g_array_index(execution->batch_starts, size_t, batch);
    *count = starts[1] - starts[0];
    return &g_array_index(execution->jobs, Job, starts[0]);
}

static void compute(void *context, size_t batch, GByteArray *reply) {
    size_t count = 0;
    const Job *jobs = batch_jobs(context, batch, &count);
    g_autofree Trial *trials = g_new(Trial, count);
    g_autofree Outcome *outcomes = g_new(Outcome, count);
    for (size_t i = 0; i < count; i++) {
        trials[i] = plan_trial(jobs[i].plan, jobs[i].cell, jobs[i].repeat);
        outcomes[i] = outcome_new();
    }
    kind_run(jobs->plan->kind, trials, outcomes, count);
    for (size_t i = 0; i < count; i++) {
        encode(reply, &outcomes[i]);
        outcome_clear(&outcomes[i]);
    }
    if (trials->script) /* its batch is one job */
        file_uses_send(trials->script, reply);
}

static void announce_failure(const Execution *execution, const Job *job, const Outcome *outcome) {
    g_autofree char *line =
        g_strdup_printf("%s: trial %s (%s on %s, repeat %zu) failed: %s", job->plan->name,
                        job->id.text, job->cell->variant->name, job->cell->problem->dataset_name,
                        job->repeat, outcome->message->str);
    progress_say(&execution->progress, line);
}

static bool check_uses(const Execution *execution, const Job *job, Outcome *outcome,
                       const guint8 *uses, const guint8 *end, GError **error) {
    g_autofree char *changed = NULL;
    if (!store_script_uses(execution->database, execution->runs[job->plan_index],
                           job->cell->variant->script, (const char *)uses, (const char *)end,
                           outcome->status != TRIAL_FAILED, &changed, error))
        return false;
    g_autofree char *message =
        changed ? g_strconcat(changed, " changed during the run", NULL) : NULL;
    if (message)
        outcome_spoil(outcome, TRIAL_FAILED, message, job->plan->kind->metrics);
    return true;
}

static bool collect(void *context, size_t batch, const GByteArray *reply, const char *death,
                    GError **error) {
    Execution *execution = context;
    size_t count = 0;
    const Job *jobs = batch_jobs(execution, batch, &count);
    const guint8 *bytes = reply ? reply->data : NULL;
    for (const Job *job = jobs; job < jobs + count; job++) {
        g_auto(Outcome) outcome = outcome_new();
        if (bytes)
            bytes = decode(&outcome, bytes);
        else
            outcome_spoil(&outcome, TRIAL_FAILED, death, job->plan->kind->metrics);
        if (bytes && job->cell->variant->script &&
            !check_uses(execution, job, &outcome, bytes, reply->data + reply->len, error))
            return false;
        if (outcome.status == TRIAL_FAILED && execution->failures++ < FAILURES_SHOWN)
            announce_failure(execution, job, &outcome);
        if (!store_trial(execution->database, execution->runs[job->plan_index], job->id.text,
                         &outcome, error))
            return false;
        execution->progress.done++;
        execution->progress.spoilt += outcome.status != TRIAL_OK;
    }
    return true;
}

static double time_limit(void *context, size_t batch) {
    size_t count = 0;
    const Job *jobs = batch_jobs(context, batch, &count);
    return (double)count * plan_time_limit(jobs->plan, jobs->cell);
}

static JobTie tie(void *context, size_t batch) {
    const Job *job = batch_jobs(context, batch, &(size_t){0});
    if (batch == 0 || !jobs_are_of_one_round(job - 1, job))
        return TIE_NONE;
    return job[-1].cell->problem == job->cell->problem ? TIE_DATA : TIE_ROUND;
}

static void tick(void *context) {
    progress_show(&((Execution *)context)->progress);
}

bool run_trials(Work *work, const GArray *jobs, GError **error) {
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(size_t));
    size_t start = 0;
    for (; start < jobs->len; start += jobs_batch_length(jobs, start))
        g_array_append_val(starts, start);
    g_array_append_val(starts, start);
    Execution execution = {
        jobs, starts, work->database, work->runs, progress_start(jobs->len), work->failures};
    bool ok = pool_run(starts->len - 1, MIN(work->workers, trials_that_fit()),
                       (PoolClient){compute, collect, time_limit, tie, tick, &execution}, error);
    if (jobs->len)
        progress_end(&execution.progress);
    work->failures = execution.failures;
    return ok;
}
