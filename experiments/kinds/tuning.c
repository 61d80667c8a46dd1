#include "kinds/tuning.h"

#include "kinds/controls.h"
#include "kinds/memo.h"

#include <math.h>

const Param tuning_params[] = {
    {"tune", PARAM_TEXT, NULL,
     .help = "keys whose listed values are chosen among by inner cross-validation, not swept"},
    {"tune_folds", PARAM_INTEGER, "2", .help = "folds of that cross-validation", .min = 2,
     .max = 100, .when = "tune!=none"},
    {0},
};

size_t rows_when_tuning(const Trial *trial, size_t rows) {
    size_t folds = settings_size_or(trial->settings, "tune_folds", 0);
    return folds ? rows - (rows + folds - 1) / folds : rows;
}

static Trial with_candidate(const Trial *trial, const GArray *candidates, size_t index) {
    Trial candidate = *trial;
    candidate.settings = &g_array_index(candidates, Settings, index);
    return candidate;
}

/* The loss is infinite if the candidate diverges. An outside command's time is added to `seconds`.
 */
static bool rehearse(double *loss, double *seconds, const Trial *candidate, Learner learner,
                     GError **error) {
    g_auto(Outcome) outcome = outcome_new();
    Tally tally = {.outcome = &outcome, .is_rehearsal = true};
    size_t parts = settings_size(candidate->settings, "tune_folds");
    for (size_t index = 0; index < parts && outcome.status == TRIAL_OK; index++)
        if (!learner.run(learner.context, candidate, index, parts, &tally, error))
            return false;
    *loss = outcome.status == TRIAL_OK ? tally.loss / tally.weight : INFINITY;
    *seconds += candidate->script ? tally.seconds : 0;
    return true;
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

static void record_choice(const Trial *trial, const Settings *chosen, const Tally *tally) {
    for (size_t i = 0; i < chosen->count; i++) {
        const Value *value = chosen->values[i];
        const GPtrArray *candidates = trial->settings->values[i]->candidates;
        if (!candidates)
            continue;
        g_autofree char *choice = g_strdup_printf("%s = %s", value->param->name, value->text);
        g_autofree char *metric = g_strconcat("tuned_", value->param->name, NULL);
        outcome_add_remark(tally->outcome, choice);
        if (tally->fits == 0)
            outcome_add_metric(tally->outcome, metric, choice_as_number(candidates, value));
    }
}

bool run_tuned(const Trial *trial, Learner learner, Tally *tally, GError **error) {
    g_autoptr(GArray) candidates = settings_candidates(trial->settings);
    size_t best = 0;
    double least = INFINITY, started = processor_seconds();
    for (size_t i = 0; i < candidates->len && candidates->len > 1; i++) {
        Trial candidate = with_candidate(trial, candidates, i);
        double loss = NAN;
        if (!rehearse(&loss, &tally->tuning_seconds, &candidate, learner, error))
            return false;
        if (loss < least) {
            least = loss;
            best = i;
        }
    }
    if (candidates->len > 1)
        tally->tuning_seconds += processor_seconds() - started;
    Trial chosen = with_candidate(trial, candidates, best);
    record_choice(trial, chosen.settings, tally);
    return learner.run(learner.context, &chosen, 0, 0, tally, error);
}

typedef struct {
    FoldLearner learner;
    const Fold *fold;
} FoldContext;

static bool run_on_rows(const void *context, const Trial *trial, size_t index, size_t parts,
                        Tally *tally, GError **error) {
    const FoldContext *on = context;
    return on->learner.run_fold(trial, parts ? inner_fold(on->fold, index, parts) : on->fold, tally,
                                error);
}

bool run_tuned_on_fold(const Trial *trial, FoldLearner learner, const Fold *fold, Tally *tally,
                       GError **error) {
    return run_tuned(trial, (Learner){run_on_rows, &(FoldContext){learner, fold}}, tally, error);
}

static const Fold *outer_fold(const Trial *trial, FoldLearner learner, size_t index,
                              GError **error) {
    g_autofree char *data = memo_key(trial, trial->repeat);
    g_autofree char *key = g_strdup_printf("%s/%sfold %zu", data,
                                           trial->method->fit_unaided ? "unscaled " : "", index);
    if (memo_find(key))
        return memo_find(key);
    Fold *fold =
        trial->dataset ? fold_of_dataset(trial, index) : learner.draw_synthetic(trial, error);
    if (fold && settings_is(trial->problem, "shuffle_labels", "yes"))
        shuffle_labels(&fold->train, trial_stream(trial, "labels", index));
    return fold ? fold_keep(fold, key) : NULL;
}

bool cross_validate(const Trial *trial, FoldLearner learner, const char *metric, Tally *tally,
                    GError **error) {
    size_t folds = fold_shape(trial).folds;
    for (size_t index = 0; index < folds && tally->outcome->status == TRIAL_OK; index++) {
        memo_trim();
        const Fold *fold = outer_fold(trial, learner, index, error);
        double loss = tally->loss;
        if (!fold || !run_tuned_on_fold(trial, learner, fold, tally, error))
            return false;
        /* Claims about new data need the spread between folds. Synthetic data is new each time. */
        double score = (tally->loss - loss) / (double)fold->test.rows;
        if (trial->dataset && isfinite(score))
            outcome_add_fold_score(tally->outcome, metric, index + 1, score, fold->test.rows,
                                   fold->train.rows);
    }
    return true;
}
