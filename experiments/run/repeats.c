#include "run/repeats.h"

#include "base/text.h"
#include "plan/load.h"
#include "store/cells.h"
#include "store/run_keys.h"
#include "verdicts/claims.h"

typedef struct {
    Work *work;
    const RunScope *scope;
    const char *claim;    /* or NULL for all */
    GHashTable *tried;    /* the ids of trials */
    GHashTable *datasets; /* of the plans that had no trial to run before */
} Rounds;

static bool is_added(const Need *need, const GPtrArray *cells) {
    return need->repeats > ((const StoredCell *)cells->pdata[need->cell])->first_repeats;
}

static bool has_budget(Database *database, const char *experiment) {
    g_autofree char *budget = experiment_key(database, experiment, "repeat_budget");
    return budget != NULL;
}

bool lacks_added_repeats(Database *database, const char *experiment) {
    g_autoptr(GPtrArray) judgements =
        has_budget(database, experiment) ? claims_judge(database, experiment, NULL) : NULL;
    g_autoptr(GPtrArray) cells = judgements ? cells_read(database, experiment) : NULL;
    for (guint j = 0; judgements && j < judgements->len; j++) {
        const GArray *needs = ((Judgement *)judgements->pdata[j])->needs;
        for (guint i = 0; i < needs->len; i++)
            if (is_added(&g_array_index(needs, Need, i), cells))
                return true;
    }
    return false;
}

/* Adds to `repeats` what the claims of one plan need of each cell, and gives the cells their slots.
 * Sets `grew` if there are new ones. */
static bool plan_round(GHashTable *repeats, bool *grew, const Rounds *rounds, guint index,
                       GError **error) {
    Database *database = rounds->work->database;
    const Plan *plan = rounds->work->plans->pdata[index];
    if (!rounds->claim && plan->repeat_budget == plan->repeats)
        return true;
    g_autoptr(GPtrArray) judgements = claims_judge_one(database, plan->name, rounds->claim, error);
    if (!judgements)
        return false;
    g_autoptr(GPtrArray) cells = cells_read(database, plan->name);
    g_auto(GStrv) only = split_list(rounds->scope->filter ? rounds->scope->filter : "");
    database_begin(database);
    for (guint j = 0; j < judgements->len; j++) {
        const Judgement *judgement = judgements->pdata[j], *on_own = judgements->pdata[0];
        if (rounds->claim && on_own->lacks_data == (j == 0))
            continue;
        for (guint i = 0; i < judgement->needs->len; i++) {
            const Need *need = &g_array_index(judgement->needs, Need, i);
            if ((!rounds->claim && !is_added(need, cells)) ||
                !cell_meets(cells->pdata[need->cell], only))
                continue;
            Cell *cell = (Cell *)plan_cell(plan, need->cell);
            size_t known = GPOINTER_TO_SIZE(g_hash_table_lookup(repeats, cell));
            g_hash_table_insert(repeats, cell, GSIZE_TO_POINTER(MAX(known, need->repeats)));
            *grew |= store_add_repeats(database, rounds->work->runs[index], plan, need->cell,
                                       need->repeats) < need->repeats;
        }
    }
    return database_commit(database, error);
}

static void note_tried(const Rounds *rounds, const GArray *jobs) {
    for (guint i = 0; jobs && i < jobs->len; i++)
        g_hash_table_add(rounds->tried, g_strdup(g_array_index(jobs, Job, i).id.text));
}

static bool run_jobs(const Rounds *rounds, const GArray *jobs, GError **error) {
    const GPtrArray *plans = rounds->work->plans;
    for (guint p = 0; p < plans->len; p++) {
        Plan *plan = plans->pdata[p];
        size_t count = jobs_count_of(jobs, plan);
        if (count && !plan->is_loaded && !plan_load(plan, rounds->datasets, error))
            return false;
        if (count && !rounds->claim)
            fprintf(stderr, "%s: %zu more trials, for undecided claims\n", plan->name, count);
    }
    note_tried(rounds, jobs);
    return run_trials(rounds->work, jobs, error);
}

static bool run_rounds(Work *work, const RunScope *scope, const char *claim, const GArray *done,
                       GError **error) {
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) datasets = dataset_cache_new();
    Rounds rounds = {work, scope, claim, tried, datasets};
    note_tried(&rounds, done);
    for (;;) {
        g_autoptr(GHashTable) repeats = g_hash_table_new(NULL, NULL);
        bool grew = false;
        for (guint p = 0; p < work->plans->len; p++)
            if (!plan_round(repeats, &grew, &rounds, p, error))
                return false;
        g_autoptr(GArray) jobs = jobs_up_to(work->plans, repeats);
        jobs_keep(jobs, tried, false);
        if (!jobs_drop_finished(jobs, work->database, error))
            return false;
        if (!grew && jobs->len == 0)
            return true;
        if (!run_jobs(&rounds, jobs, error))
            return false;
    }
}

bool add_repeats(Work *work, const RunScope *scope, const GArray *done, GError **error) {
    return run_rounds(work, scope, NULL, done, error);
}

bool run_for_claim(Work *work, const char *claim, GError **error) {
    return run_rounds(work, &(RunScope){0}, claim, NULL, error);
}
