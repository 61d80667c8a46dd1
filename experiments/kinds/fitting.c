#include "kinds/fitting.h"

const Param memory_params[] = {
    {"memory", PARAM_WORD, "no",
     .help = "record the bytes of the first fit's data and working arrays", .words = "no|yes"},
    {0},
};

static void show_model(void *context, const Model *model, size_t step, double seconds,
                       double passes) {
    const Fitting *fitting = context;
    fitting->add_curve_points(fitting->trial, fitting->fold, model, step, seconds,
                              fitting->outcome);
    if (!isnan(passes))
        outcome_add_curve_point(fitting->outcome, "passes", step, seconds, passes);
}

/* Where some candidates are words, the metric is the choice's place in the list, from 1. */
static double choice_as_number(const GPtrArray *candidates, const Value *chosen) {
    bool has_words = false;
    guint place = 0;
    for (guint i = 0; i < candidates->len; i++) {
        has_words |= isnan(((const Value *)candidates->pdata[i])->number) != 0;
        place = candidates->pdata[i] == chosen ? i + 1 : place;
    }
    return has_words ? place : chosen->number;
}

static void record_first_fit(const Fitting *fitting, const Estimator *estimator, const Model *model,
                             const FitReport *report) {
    const Settings *chosen = &report->chosen;
    for (size_t i = 0; i < chosen->count; i++) {
        const GPtrArray *candidates = estimator->settings->values[i]->candidates;
        if (!candidates)
            continue;
        g_autofree char *metric = g_strconcat("tuned_", chosen->values[i]->param->name, NULL);
        outcome_add_metric(fitting->outcome, metric,
                           choice_as_number(candidates, chosen->values[i]));
    }
    const Value *rank = settings_find(estimator->settings, "rank");
    if (rank && !rank->candidates && !estimator_rank(estimator, fitting->fold->train))
        outcome_add_metric(fitting->outcome, "tuned_rank", (double)model->rank);
    if (report->memory)
        outcome_add_metric(fitting->outcome, "memory", (double)report->memory);
}

static void record_fit(Fitting *fitting, const Model *model, const FitReport *report) {
    Outcome *outcome = fitting->outcome;
    /* The choices of `auto` are long, and differ in every fold. */
    bool is_told = fitting->fits == 0 || fitting->trial->method->rank != RANK_CHOSEN;
    g_auto(GStrv) remarks = g_strsplit(is_told ? model->remarks : "", "; ", 0);
    for (char **remark = remarks; *remark; remark++)
        outcome_add_remark(outcome, *remark);
    if (report->identical_pairs)
        outcome_add_metric(outcome, "identical_pairs", (double)report->identical_pairs);
    if (report->ending == PSDLAB_DIVERGED)
        outcome->status = TRIAL_DIVERGED;
    if (method_has_key(fitting->trial->method, "max_iterations") &&
        settings_find(&report->chosen, "max_iterations")) {
        fitting->capped_fits++;
        fitting->converged_fits += report->ending != PSDLAB_EXHAUSTED;
    }
    fitting->fits++;
    fitting->seconds += report->seconds;
    fitting->iterations += (double)report->iterations;
    fitting->tuning_seconds += report->tuning_seconds;
}

Model *fit_fold(Fitting *fitting, const Fold *fold, GError **error) {
    const Trial *trial = fitting->trial;
    Estimator estimator = trial_estimator(trial, fitting->learner);
    fitting->fold = fold;
    estimator.fold = fold->index;
    estimator.queries = trial->script ? fold->test : NULL;
    if (fitting->fits == 0) {
        estimator.measures_memory = settings_is(trial->problem, "memory", "yes");
        if (!settings_is(trial->problem, "curve", "none"))
            estimator.observer =
                (Observer){show_model, fitting, settings_is(trial->problem, "curve", "all")};
    }
    g_auto(FitReport) report = {0};
    Model *model = estimator_fit(&estimator, fold->train, &report, error);
    if (model && fitting->fits == 0)
        record_first_fit(fitting, &estimator, model, &report);
    if (model)
        record_fit(fitting, model, &report);
    return model;
}

void report_effort(const Fitting *fitting) {
    Outcome *outcome = fitting->outcome;
    double fits = (double)MAX(fitting->fits, 1);
    outcome_add_metric(outcome, "seconds", fitting->seconds / fits);
    outcome_add_metric(outcome, "iterations", fitting->iterations / fits);
    if (fitting->capped_fits)
        outcome_add_metric(outcome, "converged",
                           (double)fitting->converged_fits / (double)fitting->capped_fits);
    if (fitting->tuning_seconds > 0)
        outcome_add_metric(outcome, "tuning_seconds", fitting->tuning_seconds / fits);
}

bool cross_validate(Fitting *fitting, Validation validation, GError **error) {
    const Trial *trial = fitting->trial;
    Outcome *outcome = fitting->outcome;
    double total = 0, tested = 0;
    for (size_t index = 0; index < fold_count(trial); index++) {
        cache_trim(trial_cache());
        const Fold *fold = trial_fold(trial, index, validation.draw_synthetic, error);
        g_autoptr(Model) model = fold ? fit_fold(fitting, fold, error) : NULL;
        if (!model || outcome->status != TRIAL_OK)
            return model != NULL;
        double loss = NAN, rows = (double)fold->test->count;
        if (!validation.score(fitting, model, &loss, error))
            return false;
        /* Claims about new data need the spread between folds. Synthetic data is new each time. */
        if (trial->dataset && isfinite(loss))
            outcome_add_fold_score(outcome, validation.metric, index + 1, loss / rows,
                                   fold->test->count, fold->train->count);
        total += loss;
        tested += rows;
    }
    outcome_add_metric(outcome, validation.metric, total / tested);
    report_effort(fitting);
    return true;
}
