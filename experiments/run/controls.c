#include "run/controls.h"

#include "run/repeats.h"
#include "run/replan.h"
#include "store/focus.h"
#include "verdicts/claims.h"

/* A claim that is undecided for want of an interval has not been shown able to fail. */
static void refuse_if_untested(Judgement *judgement) {
    if (judgement->found.verdict == INCONCLUSIVE && !judgement->fell_short)
        judgement->found.verdict = NOT_RUN;
}

static Judgement *take_best(GPtrArray *judgements) {
    for (guint i = 0; i < judgements->len; i++)
        refuse_if_untested(judgements->pdata[i]);
    guint best = 0;
    for (guint i = 1; ((Judgement *)judgements->pdata[0])->lacks_data && i < judgements->len; i++)
        if (((Judgement *)judgements->pdata[i])->found.verdict <
            ((Judgement *)judgements->pdata[best])->found.verdict)
            best = i;
    return g_ptr_array_steal_index(judgements, best);
}

static Judgement *judge_hidden_run(Database *database, Plan *plan, const char *claim,
                                   size_t workers, GError **error) {
    int64_t run = store_begin_run(database, plan, &(RunScope){.is_hidden = true}, error);
    if (!run)
        return NULL;
    focus_on_run(database, run);
    g_autoptr(GPtrArray) plans = g_ptr_array_new();
    g_ptr_array_add(plans, plan);
    g_autoptr(GPtrArray) judgements =
        run_for_claim(&(Work){plans, &run, database, workers, 0}, claim, error) &&
                store_finish_run(database, run, error)
            ? claims_judge_one(database, plan->name, claim, error)
            : NULL;
    return judgements ? take_best(judgements) : NULL;
}

Judgement *control_run(Database *database, const Judgement *claim, size_t workers, GError **error) {
    int64_t shown = database_integer(database, "SELECT id FROM latest_runs WHERE experiment = ?",
                                     "s", claim->experiment);
    g_auto(GStrv) overrides = NULL;
    g_auto(Replanned) again = {0};
    bool ok = g_shell_parse_argv(claim->control, NULL, &overrides, error) &&
              replan(&again, database, shown, NULL, overrides, error) &&
              (g_str_equal(again.plan->name, claim->experiment) ||
               fail_input(error, "it may not rename the experiment"));
    g_autoptr(Judgement) judgement =
        ok ? judge_hidden_run(database, again.plan, claim->claim, workers, error) : NULL;
    focus_on_run(database, shown);
    if (!judgement) {
        g_prefix_error(error, "the control of %s, %s: ", claim->experiment, claim->claim);
        return NULL;
    }
    return store_control(database, shown, judgement, error) ? g_steal_pointer(&judgement) : NULL;
}
