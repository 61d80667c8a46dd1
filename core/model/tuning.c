/* Picks the values of a method's tuned keys by cross-validation within the training data. */
#include "base/clock.h"
#include "base/matrix.h"
#include "model/learner.h"
#include "model/score.h"
#include "preprocess/folds.h"

const Param tuning_params[] = {
    {"tune", PARAM_TEXT, NULL,
     .help = "keys whose listed values are chosen among by inner cross-validation, not swept"},
    {"tune_folds", PARAM_INTEGER, "2", .help = "folds of that cross-validation", .min = 2,
     .max = 100, .when = "tune!=none"},
    {0},
};

size_t rows_when_tuning(const Settings *settings, size_t count) {
    size_t folds = settings_size_or(settings, "tune_folds", 0);
    return folds ? count - (count + folds - 1) / folds : count;
}

/* The cache owns the result. */
static const Rows *inner_rows(const Fit *fit, size_t index, size_t parts, bool is_held_out,
                              GError **error) {
    const Rows *all = fit->rows;
    g_autofree char *name =
        g_strdup_printf("/%s %zu of %zu", is_held_out ? "part" : "without", index, parts);
    g_autofree char *key = g_strconcat(all->key, name, NULL);
    Cache *cache = fit->estimator->cache;
    if (cache_find(cache, key))
        return cache_find(cache, key);
    g_autoptr(Rows) picked = rows_of_fold(all, index, parts, is_held_out, name, error);
    Rows *rows = picked ? rows_gathered(picked, NULL, "", error) : NULL;
    if (!rows)
        return NULL;
    rows_adopt(rows, g_steal_pointer(&picked)); /* which has the labels */
    return cache_keep(cache, key, rows, (GDestroyNotify)rows_free,
                      (size_t)rows_stored_numbers(rows));
}

bool validate_on_rows(Fit *fit, size_t index, size_t parts, Loss *loss, GError **error) {
    const Rows *training = inner_rows(fit, index, parts, false, error);
    const Rows *held_out = training ? inner_rows(fit, index, parts, true, error) : NULL;
    if (!held_out)
        return false;
    Estimator estimator = *fit->estimator;
    estimator.queries = estimator.queries ? held_out : NULL;
    Fit inner = {&estimator, training, training, fit->model, fit->report, .stream = fit->stream};
    double sum = 0;
    if (!estimator.learner->fit(&inner, error) ||
        (fit->report->ending != PSDLAB_DIVERGED && !model_loss(fit->model, held_out, &sum, error)))
        return false;
    loss->sum += sum;
    loss->weight += (double)held_out->count;
    return true;
}

/* The loss is infinite if the candidate diverges. */
static bool cross_validate(const Fit *outer, const Settings *candidate, double *mean_loss,
                           GError **error) {
    Estimator estimator = *outer->estimator;
    estimator.settings = candidate;
    estimator.observer = (Observer){0};
    estimator.measures_memory = false;
    size_t parts = settings_size(candidate, "tune_folds");
    Loss loss = {0};
    for (size_t index = 0; index < parts && isfinite(loss.sum); index++) {
        g_autoptr(Model) model = empty_model(&estimator, outer->rows);
        FitReport report = {0};
        Fit fit = {&estimator, outer->rows, outer->rows, model, &report, .stream = index};
        if (!estimator.learner->validate(&fit, index, parts, &loss, error))
            return false;
        if (report.ending == PSDLAB_DIVERGED)
            loss.sum = INFINITY;
        if (estimator.method->input == INPUT_ALL) /* Its time is not on this thread's clock. */
            outer->report->tuning_seconds += report.seconds;
    }
    *mean_loss = loss.sum / loss.weight;
    return true;
}

bool tune(const Fit *fit, GError **error) {
    const Settings *settings = fit->estimator->settings;
    g_autoptr(GArray) candidates = settings_candidates(settings);
    g_autofree double *losses = g_new0(double, candidates->len);
    if (candidates->len > 1) {
        if (group_count(fit->rows) <
            settings_size(&g_array_index(candidates, Settings, 0), "tune_folds"))
            return fail_input(error, "%s has too few rows or groups for tuning",
                              fit->estimator->name);
        double started = processor_seconds();
        for (guint i = 0; i < candidates->len; i++)
            if (!cross_validate(fit, &g_array_index(candidates, Settings, i), &losses[i], error))
                return false;
        fit->report->tuning_seconds += processor_seconds() - started;
    }
    Settings *best = &g_array_index(candidates, Settings, psd_argmin(losses, candidates->len));
    fit->report->chosen = (Settings){g_steal_pointer(&best->values), best->count};
    for (size_t i = 0; i < settings->count; i++) {
        if (!settings->values[i]->candidates)
            continue;
        const Value *value = fit->report->chosen.values[i];
        g_autofree char *choice = g_strdup_printf("%s = %s", value->param->name, value->text);
        model_remark(fit->model, choice);
    }
    return true;
}
