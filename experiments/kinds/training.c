#include "kinds/training.h"

#include <string.h>
#include <time.h>

typedef struct {
    CurveScorer scorer;
    Outcome *outcome;
    bool every_step;
    size_t next_step;   /* the next to record */
    size_t steps_known; /* one more than the last recorded */
    double resumed_at, seconds;
} Recorder;

/* Processor time, so that other trials on the same cores do not count. */
static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void record(Recorder *recorder, size_t step, const double *factor) {
    recorder->scorer.score(recorder->scorer.context, recorder->outcome, factor, step,
                           recorder->seconds);
    recorder->steps_known = step + 1;
    recorder->next_step = step + (recorder->every_step || step < 20 ? 1 : step / 8);
}

static bool watch(void *context, size_t step, const double *factor) {
    Recorder *recorder = context;
    if (step >= recorder->next_step) {
        recorder->seconds += now() - recorder->resumed_at;
        record(recorder, step, factor);
        recorder->resumed_at = now();
    }
    return true;
}

static void note_ending(Outcome *outcome, psdlab_ending ending) {
    const char *name = psdlab_ending_name(ending);
    if (!strstr(outcome->message->str, name))
        g_string_append_printf(outcome->message, "%s%s", outcome->message->len ? "; " : "", name);
    if (ending == PSDLAB_DIVERGED)
        outcome->status = TRIAL_DIVERGED;
}

bool train(const Trial *trial, Task task, double *factor, CurveScorer scorer, Effort *effort,
           Outcome *outcome, GError **error) {
    Recorder recorder = {.scorer = scorer,
                         .outcome = outcome,
                         .every_step = settings_is(trial->problem, "curve", "all")};
    bool has_curves = effort->fits == 0 && !settings_is(trial->problem, "curve", "none");
    if (has_curves)
        task.monitor = (psdlab_monitor){watch, &recorder};
    task.settings = trial->settings;
    task.random = trial_stream(trial, "solver", effort->fits);

    psdlab_fit_report report = {0};
    recorder.resumed_at = now();
    if (!library_ok(trial->method->fit(&task, factor, &report), error))
        return false;
    recorder.seconds += now() - recorder.resumed_at;

    note_ending(outcome, report.ending);
    if (has_curves && report.iterations >= recorder.steps_known && outcome->status == TRIAL_OK)
        record(&recorder, report.iterations, factor);
    effort->fits++;
    effort->seconds += recorder.seconds;
    effort->iterations += (double)report.iterations;
    return true;
}

void report_effort(const Effort *effort, Outcome *outcome) {
    double fits = (double)MAX(effort->fits, 1);
    outcome_add_metric(outcome, "seconds", effort->seconds / fits);
    outcome_add_metric(outcome, "iterations", effort->iterations / fits);
}
