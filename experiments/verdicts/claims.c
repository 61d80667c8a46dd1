#include "verdicts/claims.h"

#include "store/cell_labels.h"
#include "store/run_keys.h"
#include "verdicts/decision.h"

#include <math.h>
#include <string.h>

/* What the claims of one experiment share. */
typedef struct {
    Database *database;
    GPtrArray *cells, *published;
    char *paper;
    bool keeps_pending; /* judgements on stand-ins that wait for their trials */
} Experiment;

static Judgement *judgement_new(const Experiment *experiment, const ClaimSpec *spec) {
    Judgement *judgement = g_new(Judgement, 1);
    *judgement = (Judgement){.experiment = g_strdup(spec->experiment),
                             .claim = g_strdup(spec->name),
                             .paper = g_strdup(experiment->paper),
                             .text = g_strdup(spec->text),
                             .note = g_strdup(claim_key(spec, "note")),
                             .why_not = g_strdup(claim_key(spec, "why_not")),
                             .control = g_strdup(claim_key(spec, "control")),
                             .is_timed = claim_is_timed(spec),
                             .found = {NOT_RUN, NAN, NAN, NAN},
                             .so_far = NOT_RUN,
                             .needs = g_array_new(false, false, sizeof(Need))};
    return judgement;
}

#define DATASET "dataset="

/* Whether the filter lets the data set through. With `by_name`, it must also name it. */
static bool admits(char *const *filter, const char *dataset, bool by_name) {
    bool names_any = false;
    for (; *filter; filter++) {
        if (!g_str_has_prefix(*filter, DATASET))
            continue;
        names_any = true;
        if (g_str_equal(*filter + strlen(DATASET), dataset))
            return true;
    }
    return !names_any && !by_name;
}

/* Names the absent data sets that the claim is about; NULL if there are none. */
static char *absent_data(Database *database, const ClaimSpec *spec) {
    static const char sql[] = "SELECT name FROM latest_runs JOIN section_keys ON run = id"
                              " WHERE experiment = ? AND type = 'absent'"
                              " ORDER BY section_keys.rowid";
    g_autoptr(GString) names = g_string_new(NULL);
    for (sqlite3_stmt *row = database_query(database, sql, "s", spec->experiment);
         database_next(database, row);) {
        const char *name = column_text(row, 0);
        if (admits(spec->only, name, false) &&
            (admits(spec->ours, name, false) || admits(spec->theirs, name, true)))
            label_append(names, name);
    }
    return names->len ? g_strdup_printf("not installed: %s", names->str) : NULL;
}

/* The cells of the paper's own data, or of one stand-in. */
static GPtrArray *cells_on(const GPtrArray *cells, const StoredCell *stand_in) {
    GPtrArray *some = g_ptr_array_new();
    for (guint i = 0; i < cells->len; i++)
        if (stand_in ? cells_agree(cells->pdata[i], stand_in, "dataset")
                     : !cell_value(cells->pdata[i], "stands_in_for"))
            g_ptr_array_add(some, cells->pdata[i]);
    return some;
}

/* A filter that names a data set also names the stand-ins for it. */
static GStrv filter_for_stand_in(char **filter, const StoredCell *cell) {
    g_autofree char *original = g_strconcat(DATASET, cell_text(cell, "stands_in_for"), NULL);
    GStrv changed = g_strdupv(filter);
    for (char **condition = changed; *condition; condition++) {
        if (g_ascii_strcasecmp(*condition, original) != 0)
            continue;
        g_free(*condition);
        *condition = g_strconcat(DATASET, cell_text(cell, "dataset"), NULL);
    }
    return changed;
}

static void judge_on_stand_in(GPtrArray *judgements, const Experiment *experiment,
                              const ClaimSpec *spec, const StoredCell *cell) {
    g_autoptr(GPtrArray) cells = cells_on(experiment->cells, cell);
    g_auto(GStrv) only = filter_for_stand_in(spec->only, cell);
    g_auto(GStrv) ours = filter_for_stand_in(spec->ours, cell);
    Judgement *judgement = judgement_new(experiment, spec);
    judgement->stand_in = label_of_dataset(cell);
    decide(judgement,
           &(Inquiry){experiment->database, spec, cells, experiment->published, only, ours}, NULL,
           false);
    if (judgement->found.verdict != NOT_RUN || (experiment->keeps_pending && judgement->needs->len))
        g_ptr_array_add(judgements, judgement);
    else
        judgement_free(judgement);
}

static void judge_claim(GPtrArray *judgements, const Experiment *experiment,
                        const ClaimSpec *spec) {
    const GPtrArray *cells = experiment->cells;
    g_autoptr(GPtrArray) own = cells_on(cells, NULL);
    g_autofree char *absent = absent_data(experiment->database, spec);
    Judgement *judgement = judgement_new(experiment, spec);
    judgement->lacks_data = absent != NULL;
    decide(
        judgement,
        &(Inquiry){experiment->database, spec, own, experiment->published, spec->only, spec->ours},
        absent, true);
    g_ptr_array_add(judgements, judgement);
    for (guint i = 0; i < cells->len; i++)
        if (cell_value(cells->pdata[i], "stands_in_for") &&
            (i == 0 || !cells_agree(cells->pdata[i], cells->pdata[i - 1], "dataset")))
            judge_on_stand_in(judgements, experiment, spec, cells->pdata[i]);
}

static bool needs_published(const GPtrArray *specs) {
    for (guint i = 0; i < specs->len; i++)
        if (((ClaimSpec *)specs->pdata[i])->reference == AGAINST_PUBLISHED)
            return true;
    return false;
}

GPtrArray *claims_judge_one(Database *database, const char *experiment, const char *claim,
                            GError **error) {
    g_autoptr(GPtrArray) judgements =
        g_ptr_array_new_with_free_func((GDestroyNotify)judgement_free);
    g_autoptr(GPtrArray) specs = claim_specs_read(database, experiment);
    for (guint i = 0; i < specs->len;) {
        const char *name = ((ClaimSpec *)specs->pdata[i])->experiment;
        g_autoptr(GPtrArray) cells = cells_read(database, name);
        g_autoptr(GPtrArray) published =
            needs_published(specs) ? published_read(database, name) : g_ptr_array_new();
        g_autofree char *paper = experiment_key(database, name, "paper");
        Experiment shared = {database, cells, published, paper, claim != NULL};
        for (; i < specs->len && g_str_equal(((ClaimSpec *)specs->pdata[i])->experiment, name); i++)
            if (!claim || g_str_equal(((ClaimSpec *)specs->pdata[i])->name, claim))
                judge_claim(judgements, &shared, specs->pdata[i]);
    }
    return database_check(database, error) ? g_steal_pointer(&judgements) : NULL;
}

GPtrArray *claims_judge(Database *database, const char *experiment, GError **error) {
    return claims_judge_one(database, experiment, NULL, error);
}

bool claims_refresh(Database *database, GError **error) {
    g_autoptr(GPtrArray) experiments = experiments_to_judge(database);
    for (guint i = 0; i < experiments->len; i++) {
        g_autoptr(GPtrArray) judgements = claims_judge(database, experiments->pdata[i], error);
        if (!judgements || !store_verdicts(database, experiments->pdata[i], judgements, error))
            return false;
    }
    return database_check(database, error);
}
