#include "report/claims.h"

#include "report/evidence.h"
#include "report/labels.h"

#include <math.h>
#include <string.h>

/* The comparison with the worst verdict decides and, among those, the one nearest to failing. */
static void decide(Judgement *judgement, const GPtrArray *items, Demand demand) {
    Comparison worst = {0};
    const Evidence *deciding = NULL;
    guint held = 0;
    for (guint i = 0; i < items->len; i++) {
        const Evidence *evidence = items->pdata[i];
        Comparison c = compare_samples(evidence->samples, demand, items->len);
        held += c.verdict == REPRODUCED;
        if (!deciding || c.verdict > worst.verdict ||
            (c.verdict == worst.verdict && c.slack < worst.slack)) {
            worst = c;
            deciding = evidence;
        }
    }
    if (!deciding)
        return;
    GString *detail = g_string_new(NULL);
    if (items->len > 1)
        g_string_printf(detail, "holds in %u of %u comparisons; the weakest is ", held, items->len);
    g_string_append(detail, deciding->label);
    if (worst.failures)
        g_string_append_printf(detail, "; %zu of %u repeats failed", worst.failures,
                               deciding->samples->len);
    else if (deciding->samples->len < 2)
        g_string_append(detail, "; one repeat gives no interval");
    judgement->verdict = worst.verdict;
    judgement->estimate = worst.estimate;
    judgement->ci_low = worst.ci_low;
    judgement->ci_high = worst.ci_high;
    judgement->detail = g_string_free(detail, false);
}

static Judgement *judge(Database *database, const ClaimSpec *spec, const GPtrArray *cells,
                        const GPtrArray *published) {
    Judgement *judgement = g_new(Judgement, 1);
    *judgement =
        (Judgement){.experiment = g_strdup(spec->experiment),
                    .claim = g_strdup(spec->name),
                    .text = g_strdup(spec->text),
                    .note = g_strdup(g_hash_table_lookup(spec->keys, "note")),
                    .verdict = NOT_RUN,
                    .estimate = NAN,
                    .ci_low = NAN,
                    .ci_high = NAN,
                    .wanted = demand_describe(spec->demand, spec->sql          ? "mean"
                                                            : spec->slope_over ? "slope"
                                                                               : spec->metric)};
    g_auto(Case) gathered = gather_evidence(database, spec, cells, published);
    if (gathered.lacking)
        judgement->detail = g_steal_pointer(&gathered.lacking);
    else
        decide(judgement, gathered.items, spec->demand);
    return judgement;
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

static void judge_claim(GPtrArray *judgements, Database *database, const ClaimSpec *spec,
                        const GPtrArray *cells, const GPtrArray *published) {
    g_autoptr(GPtrArray) own = cells_on(cells, NULL);
    /* A query that does not ask for one data set at a time may mix the stand-ins in. */
    bool mixes = spec->sql && !strstr(spec->sql, ":dataset") && own->len < cells->len;
    Judgement *on_own = judge(database, spec, mixes ? cells : own, published);
    on_own->stand_in = mixes ? g_strdup("data that includes a stand-in") : NULL;
    g_ptr_array_add(judgements, on_own);
    for (guint i = 0; i < cells->len && !mixes; i++) {
        const StoredCell *cell = cells->pdata[i];
        if (!cell_value(cell, "stands_in_for") ||
            (i && cells_agree(cell, cells->pdata[i - 1], "dataset")))
            continue;
        g_autoptr(GPtrArray) some = cells_on(cells, cell);
        Judgement *judgement = judge(database, spec, some, published);
        judgement->stand_in = label_of_dataset(cell);
        if (judgement->verdict == NOT_RUN)
            judgement_free(judgement);
        else
            g_ptr_array_add(judgements, judgement);
    }
}

GPtrArray *claims_judge(Database *database, const char *experiment, GError **error) {
    g_autoptr(GPtrArray) judgements =
        g_ptr_array_new_with_free_func((GDestroyNotify)judgement_free);
    g_autoptr(GPtrArray) specs = claim_specs_read(database, experiment);
    for (guint i = 0; i < specs->len;) {
        const char *name = ((ClaimSpec *)specs->pdata[i])->experiment;
        g_autoptr(GPtrArray) cells = cells_read(database, name);
        g_autoptr(GPtrArray) published = published_read(database, name);
        for (; i < specs->len && g_str_equal(((ClaimSpec *)specs->pdata[i])->experiment, name); i++)
            judge_claim(judgements, database, specs->pdata[i], cells, published);
    }
    return database_check(database, error) ? g_steal_pointer(&judgements) : NULL;
}

bool claims_refresh(Database *database, GError **error) {
    g_autoptr(GPtrArray) judgements = claims_judge(database, NULL, error);
    return judgements && store_verdicts(database, judgements, error);
}
