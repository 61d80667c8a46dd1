#include "kinds/kind.h"

#include "base/memory.h"

#include <math.h>

extern const Kind regression_kind, metric_kind, kernel_kind, sgd_kind;

const Kind *const all_kinds[] = {&regression_kind, &metric_kind, &kernel_kind, &sgd_kind, NULL};

void kind_add_metrics(const Kind *kind, GPtrArray *names) {
    const char *const *lists[] = {kind->metrics, kind->extra_metrics};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const char *const *name = lists[i]; *name; name++)
            g_ptr_array_add(names, (char *)*name);
}

bool kind_check(const Kind *kind, const Trial *trial, GError **error) {
    g_autoptr(GArray) candidates = settings_candidates(trial->settings);
    Trial candidate = *trial;
    for (guint i = 0; i < candidates->len; i++) {
        candidate.settings = &g_array_index(candidates, Settings, i);
        if ((trial->method->check && !trial->method->check(candidate.settings, error)) ||
            !kind->check(&candidate, error))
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

psdlab_random trial_stream(const Trial *trial, const char *purpose, size_t fold) {
    char name[64];
    g_snprintf(name, sizeof name, "%s %zu", purpose, fold);
    return psdlab_random_stream(trial->seed, name, trial->repeat);
}

bool library_ok(psdlab_status status, GError **error) {
    return status == PSDLAB_OK || fail_work(error, "%s", psdlab_last_error());
}

static double largest_need = 1;

size_t trials_that_fit(void) {
    return (size_t)fmax(1, memory_installed() / largest_need);
}

bool check_memory(const Trial *trial, double numbers, GError **error) {
    double needed = numbers * sizeof(double);
    largest_need = fmax(largest_need, needed);
    return memory_check(needed, trial->origin, "a trial", error);
}
