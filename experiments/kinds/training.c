#include "kinds/training.h"

#include "kinds/nested_ranks.h"

#include <time.h>

const Param memory_params[] = {
    {"memory", PARAM_WORD, "no",
     .help = "record the bytes of the first fit's data and working arrays", .words = "no|yes"},
    {0},
};

typedef struct {
    CurveScorer scorer;
    Outcome *outcome;
    bool every_step;
    size_t next_step;   /* the next to record */
    size_t steps_known; /* one more than the last recorded */
    double resumed_at, seconds;
    size_t gradients_before, observations; /* the second is 0 if the method counts no gradients */
} Recorder;

/* Not the wall clock, so that other trials on the same cores do not count. */
double processor_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void record(Recorder *recorder, size_t step, const double *factor) {
    recorder->scorer.score(recorder->scorer.context, recorder->outcome, factor, step,
                           recorder->seconds);
    if (recorder->observations)
        outcome_add_curve_point(recorder->outcome, "passes", step, recorder->seconds,
                                (double)(psdlab_gradient_count() - recorder->gradients_before) /
                                    (double)recorder->observations);
    recorder->steps_known = step + 1;
    recorder->next_step = step + (recorder->every_step || step < 20 ? 1 : step / 8);
}

static bool watch(void *context, size_t step, const double *factor) {
    Recorder *recorder = context;
    if (step >= recorder->next_step) {
        recorder->seconds += processor_seconds() - recorder->resumed_at;
        record(recorder, step, factor);
        recorder->resumed_at = processor_seconds();
    }
    return true;
}

static size_t observed_bytes(const psdlab_observations *data) {
    size_t rows = data->form == PSDLAB_VECTORS ? data->count : data->point_count;
    return sizeof(double) * (rows * data->dim + data->count) +
           (data->pairs ? (sizeof(psdlab_pair) + 1) * data->count : 0);
}

static bool delegate(const Trial *trial, Task task, double *factor, Tally *tally, GError **error) {
    task.script = trial->script;
    Answer answer = {0};
    if (!trial->method->delegate(&task, factor, &answer, error)) {
        g_free(answer.embedding);
        return false;
    }
    tally->embedding = answer.embedding;
    tally->seconds += answer.seconds;
    tally->fits++;
    return true;
}

bool train(const Trial *trial, Task task, double *factor, CurveScorer scorer, Tally *tally,
           GError **error) {
    task.settings = trial->settings;
    task.random = trial_stream(trial, "solver", tally->fits);
    if (trial->method->delegate)
        return delegate(trial, task, factor, tally, error);
    if (!trial->method->fit) {
        tally->fits++;
        return true;
    }
    Outcome *outcome = tally->outcome;
    Recorder recorder = {
        .scorer = scorer,
        .outcome = outcome,
        .every_step = settings_is(trial->problem, "curve", "all"),
        .gradients_before = psdlab_gradient_count(),
        .observations = settings_find(trial->settings, "solver") ? task.observations.count : 0};
    bool has_curves =
        tally->fits == 0 && !tally->is_rehearsal && !settings_is(trial->problem, "curve", "none");
    if (has_curves)
        task.monitor = (psdlab_monitor){watch, &recorder};

    psdlab_fit_report report = {0};
    psdlab_peak_memory();
    recorder.resumed_at = processor_seconds();
    bool measures_memory = settings_is(trial->problem, "memory", "yes");
    if (!library_ok(trial->method->nests_ranks && !measures_memory
                        ? fit_nested(trial, task, factor, &report, &recorder.seconds)
                        : trial->method->fit(&task, factor, &report),
                    error))
        return false;
    recorder.seconds += processor_seconds() - recorder.resumed_at;

    if (tally->fits == 0 && measures_memory)
        outcome_add_metric(outcome, "memory",
                           (double)(psdlab_peak_memory() + observed_bytes(&task.observations)));
    outcome_add_remark(outcome, psdlab_ending_name(report.ending));
    if (report.ending == PSDLAB_DIVERGED)
        outcome->status = TRIAL_DIVERGED;
    else if (has_curves && report.iterations >= recorder.steps_known)
        record(&recorder, report.iterations, factor);
    if (settings_find(trial->settings, "max_iterations")) {
        tally->capped_fits++;
        tally->converged_fits += report.ending != PSDLAB_EXHAUSTED;
    }
    tally->fits++;
    tally->seconds += recorder.seconds;
    tally->iterations += (double)report.iterations;
    return true;
}

bool train_unaided(const Trial *trial, Task task, psdlab_auto_metric *metric, Tally *tally,
                   GError **error) {
    task.settings = trial->settings;
    task.random = trial_stream(trial, "solver", tally->fits);
    double started = processor_seconds();
    if (!library_ok(trial->method->fit_unaided(&task, metric), error))
        return false;
    tally->seconds += processor_seconds() - started;
    tally->iterations += (double)metric->steps;
    if (tally->fits++ == 0) {
        outcome_add_remark(tally->outcome, metric->choices);
        if (!task.rank)
            outcome_add_metric(tally->outcome, "tuned_rank", (double)metric->rank);
    }
    return true;
}

void report_effort(const Tally *tally) {
    double fits = (double)MAX(tally->fits, 1);
    outcome_add_metric(tally->outcome, "seconds", tally->seconds / fits);
    outcome_add_metric(tally->outcome, "iterations", tally->iterations / fits);
    if (tally->capped_fits)
        outcome_add_metric(tally->outcome, "converged",
                           (double)tally->converged_fits / (double)tally->capped_fits);
    if (tally->tuning_seconds > 0)
        outcome_add_metric(tally->outcome, "tuning_seconds", tally->tuning_seconds / fits);
}
