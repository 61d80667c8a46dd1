#include "kinds/kind.h"

extern const Kind regression_kind, metric_kind, kernel_kind, sgd_kind;

const Kind *const all_kinds[] = {&regression_kind, &metric_kind, &kernel_kind, &sgd_kind, NULL};

void kind_add_metrics(const Kind *kind, GPtrArray *names) {
    const char *const *lists[] = {kind->metrics, kind->extra_metrics};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const char *const *name = lists[i]; *name; name++)
            g_ptr_array_add(names, (char *)*name);
}

static bool check_estimator(const Kind *kind, const Trial *trial, GError **error) {
    Estimator estimator = trial_estimator(trial, kind->learner);
    Rows shape = kind->shape(trial);
    return estimator_check(&estimator, &shape, error) &&
           check_memory(trial, estimator_numbers(&estimator, &shape), error);
}

void kind_warn(const Kind *kind, const Trial *trial, GPtrArray *notes) {
    if (!kind->learner)
        return;
    Estimator estimator = trial_estimator(trial, kind->learner);
    Rows shape = kind->shape(trial);
    estimator_warn(&estimator, &shape, notes);
}

bool kind_check(const Kind *kind, const Trial *trial, GError **error) {
    g_autoptr(GArray) candidates = settings_candidates(trial->settings);
    Trial candidate = *trial;
    for (guint i = 0; i < candidates->len; i++) {
        candidate.settings = &g_array_index(candidates, Settings, i);
        if (!kind->check(&candidate, error) ||
            (kind->learner && !check_estimator(kind, &candidate, error)))
            return false;
    }
    return true;
}

static bool metrics_are_finite(const Outcome *outcome) {
    for (guint i = 0; i < outcome->records->len; i++) {
        const Record *record = &g_array_index(outcome->records, Record, i);
        if (record->type == RECORD_METRIC && !isfinite(record->values[0]))
            return false;
    }
    return true;
}

void kind_run(const Kind *kind, const Trial *trials, Outcome *outcomes, size_t count) {
    g_autoptr(GError) error = NULL;
    bool ok = kind->run ? kind->run(trials, outcomes, &error)
                        : kind->run_together(trials, outcomes, count, &error);
    for (Outcome *outcome = outcomes; outcome < outcomes + count; outcome++) {
        if (!ok)
            outcome_spoil(outcome, TRIAL_FAILED, error->message, kind->metrics);
        else if (outcome->status == TRIAL_DIVERGED || !metrics_are_finite(outcome))
            outcome_spoil(outcome, TRIAL_DIVERGED, psdlab_ending_name(PSDLAB_DIVERGED),
                          kind->metrics);
    }
}
