/* A group sequential test. The first look is at the config's repeats. While the claim is undecided,
 * each further look doubles the repeats of the comparisons that are undecided, up to the budget.
 * A look reads exactly its own repeats, so the verdict does not depend on what else has run. */
#include "verdicts/decision.h"

#include "store/cell_labels.h"
#include "verdicts/evidence.h"

#include <math.h>

typedef struct {
    const Comparison *comparison;
    size_t first, budget, repeats; /* `repeats` is 0 until a look has had samples */
    Multiplicity shares;
    Finding finding, in_other_scope;
    bool has_folds;
} Sequence;

typedef struct {
    const Inquiry *inquiry;
    Sequence *all;
    guint count;
    Lack lack; /* the first, of the worst verdict */
    GArray *needs;
} Test;

static Sequence sequence_of(const Comparison *comparison, const ClaimSpec *spec, guint count) {
    Sequence sequence = {comparison, G_MAXSIZE, G_MAXSIZE, .shares = {1, count}};
    for (guint c = 0; c < comparison->cells->len; c++) {
        const StoredCell *cell = comparison->cells->pdata[c];
        sequence.first = MIN(sequence.first, cell->first_repeats);
        sequence.budget = MIN(sequence.budget, cell->repeat_budget);
    }
    /* Times differ from run to run, and must not decide which trials there are. */
    if (claim_is_timed(spec))
        sequence.budget = sequence.first;
    for (size_t repeats = sequence.first; repeats < sequence.budget; repeats *= 2)
        sequence.shares.looks++;
    return sequence;
}

static void note_lack(Test *test, Lack lack) {
    if (test->lack.reason && test->lack.verdict >= lack.verdict) {
        g_free(lack.reason);
        return;
    }
    g_free(test->lack.reason);
    test->lack = lack;
}

static void look_at(Test *test, Sequence *sequence, size_t repeats) {
    const ClaimSpec *spec = test->inquiry->spec;
    const GPtrArray *cells = sequence->comparison->cells;
    g_auto(Samples) samples = samples_new();
    Lack lack = read_evidence(&samples, test->inquiry, sequence->comparison, repeats);
    for (guint c = 0; lack.is_pending && c < cells->len; c++)
        g_array_append_vals(test->needs, &(Need){((StoredCell *)cells->pdata[c])->index, repeats},
                            1);
    if (lack.reason) {
        note_lack(test, lack);
        return;
    }
    sequence->repeats = repeats;
    sequence->has_folds = samples.folds > 0;
    sequence->finding = compare_samples(&samples, spec->demand, spec->scope, sequence->shares);
    sequence->in_other_scope =
        samples.folds
            ? compare_samples(&samples, spec->demand,
                              spec->scope == ON_SAMPLE ? ON_NEW_DATA : ON_SAMPLE, sequence->shares)
            : sequence->finding;
}

static const Finding *finding_of(const Sequence *sequence, bool in_other_scope) {
    return in_other_scope ? &sequence->in_other_scope : &sequence->finding;
}

/* The comparison with the worst verdict decides and, among those, the one nearest to failing. */
static const Sequence *weakest(const Test *test, bool in_other_scope) {
    const Sequence *found = NULL;
    for (const Sequence *p = test->all; p < test->all + test->count; p++) {
        const Finding *f = finding_of(p, in_other_scope);
        const Finding *worst = found ? finding_of(found, in_other_scope) : NULL;
        if (p->repeats && (!worst || f->verdict > worst->verdict ||
                           (f->verdict == worst->verdict && f->slack < worst->slack)))
            found = p;
    }
    return found;
}

/* A file has the same rows in every repeat, and so do the synthetic problems of kind sgd. */
static bool has_fixed_rows(const Comparison *comparison) {
    const StoredCell *cell = comparison->cells->pdata[0];
    return g_strcmp0(cell_text(cell, "data_digest"), "synthetic") != 0 ||
           (cell_value(cell, "problem") && cell_value(cell, "train"));
}

/* Without held-out rows, repeats on fixed rows tell about those rows alone. */
static void check_scope(Test *test) {
    if (!test->inquiry->spec->needs_new_data)
        return;
    for (const Sequence *p = test->all; p < test->all + test->count; p++)
        if (p->repeats && !p->has_folds && has_fixed_rows(p->comparison))
            note_lack(test, (Lack){g_strdup("it asks about new data, but all repeats have the same "
                                            "rows and hold none out for this"),
                                   INCONCLUSIVE, false});
}

static void take_looks(Test *test) {
    for (Sequence *p = test->all; p < test->all + test->count; p++)
        look_at(test, p, p->first);
    check_scope(test);
    for (bool looked = test->count > 0;
         looked && !test->lack.reason && weakest(test, false)->finding.verdict == INCONCLUSIVE;) {
        looked = false;
        for (Sequence *p = test->all; p < test->all + test->count; p++) {
            if (p->finding.verdict != INCONCLUSIVE || p->repeats >= p->budget)
                continue;
            look_at(test, p, MIN(2 * p->repeats, p->budget));
            looked = true;
        }
    }
}

static char *describe_worst(const Sequence *deciding, const ClaimSpec *spec) {
    Infinities worst = deciding->finding.worst;
    const char *fate = *spec->reach ? "never get there" : spec->sql ? "are infinite" : "diverged";
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%zu of %zu repeats %s", worst.ours, deciding->repeats, fate);
    if (spec->reference == AGAINST_CELLS)
        g_string_append_printf(text, ", against %zu on the other side", worst.theirs);
    if (worst.both)
        g_string_append_printf(text, ", with %zu on both left out", worst.both);
    g_string_append(text, isnan(deciding->finding.interval.low)
                              ? "; the repeats are too few for an interval of the median"
                              : "; the estimate is the median");
    return g_string_free(text, false);
}

/* What the interval alone does not tell, or NULL. */
static char *caveat_of(const Sequence *deciding, const ClaimSpec *spec) {
    const Finding *finding = &deciding->finding;
    if (finding->worst.ours || finding->worst.theirs)
        return describe_worst(deciding, spec);
    if (!isnan(finding->interval.low))
        return NULL;
    return g_strdup(deciding->repeats < 2 ? "one repeat gives no interval"
                                          : "these values give no interval");
}

/* Whether a comparison had an interval, and that did not bear the claim out. */
static bool has_fallen_short(const Test *test) {
    for (const Sequence *p = test->all; p < test->all + test->count; p++)
        if (p->repeats && p->finding.verdict != REPRODUCED && !isnan(p->finding.interval.low))
            return true;
    return false;
}

static void describe_weakest(GString *detail, const Test *test, const Sequence *deciding) {
    guint held = 0, known = 0;
    for (const Sequence *p = test->all; p < test->all + test->count; p++) {
        known += p->repeats > 0;
        held += p->repeats && p->finding.verdict == REPRODUCED;
    }
    if (known > 1)
        g_string_append_printf(detail, "holds in %u of %u comparisons; the weakest is ", held,
                               known);
    g_autofree char *label = comparison_label(test->inquiry, deciding->comparison);
    g_string_append(detail, label);
    if (deciding->repeats > deciding->first)
        g_string_append_printf(detail, ", after %zu repeats", deciding->repeats);
}

static void describe_empty_bounds(GString *detail, const Inquiry *inquiry,
                                  const Selection *selection) {
    if (!selection->empty_bounds)
        return;
    g_string_append_printf(detail,
                           "%sat %zu steps the bound is above the curve's first value, says "
                           "nothing and is not counted",
                           detail->len ? "; " : "", selection->empty_bounds);
    for (guint i = 0; i < selection->unbounded->len; i++) {
        g_autofree char *label = label_of_cell(selection->unbounded->pdata[i], inquiry->cells);
        g_string_append_printf(detail, "%s(%s)", i ? " and " : ", as at every step of ", label);
    }
}

static void describe_unmeasured(GString *detail, const Inquiry *inquiry, const GPtrArray *cells) {
    if (!cells->len)
        return;
    g_autofree char *label = label_of_cell(cells->pdata[0], inquiry->cells);
    g_string_append_printf(detail,
                           "%s%u of the settings have no such %s and are not counted, first (%s)",
                           detail->len ? "; " : "", cells->len,
                           inquiry->spec->reference == AGAINST_CURVE ? "curve" : "metric", label);
}

static Reading reading_of(const Finding *finding) {
    Interval interval = finding->interval;
    return (Reading){finding->verdict, interval.estimate, interval.low, interval.high};
}

static const char *quantity_of(const ClaimSpec *spec) {
    return spec->sql          ? "mean"
           : spec->slope_over ? "slope"
           : *spec->reach     ? spec->reach_in
                              : spec->metric;
}

static void name_scopes(Judgement *judgement, const Test *test) {
    bool has_folds = false, on_fixed_rows = false;
    for (const Sequence *p = test->all; p < test->all + test->count; p++) {
        has_folds |= p->has_folds;
        on_fixed_rows |= has_fixed_rows(p->comparison);
    }
    bool on_new_data = has_folds && test->inquiry->spec->scope == ON_NEW_DATA;
    if (on_fixed_rows && !judgement->is_timed)
        judgement->scope = on_new_data ? "new data" : "this sample";
    if (!has_folds || test->lack.reason)
        return;
    judgement->other_scope = on_new_data ? "this sample" : "new data";
    judgement->other = reading_of(&weakest(test, true)->in_other_scope);
}

static Lack lack_before_looking(const Inquiry *inquiry, const Selection *selection,
                                const char *absent, bool is_exact) {
    if (absent)
        return (Lack){g_strdup(absent), NOT_RUN, false};
    const char *unmet = is_exact ? unmet_condition(inquiry, selection) : NULL;
    if (unmet)
        return (Lack){g_strdup_printf("the run has no setting to compare with %s", unmet), NOT_RUN,
                      false};
    char *unpaired = describe_unpaired(inquiry, selection);
    if (unpaired)
        return (Lack){unpaired, NOT_RUN, false};
    if (selection->comparisons->len)
        return (Lack){0};
    return selection->empty_bounds
               ? (Lack){g_strdup("there is nothing to test"), INCONCLUSIVE, false}
               : (Lack){g_strdup("the run has no trials to compare"), NOT_RUN, false};
}

void decide(Judgement *judgement, const Inquiry *inquiry, const char *absent, bool is_exact) {
    const ClaimSpec *spec = inquiry->spec;
    g_auto(Selection) selection = select_comparisons(inquiry);
    guint count = selection.comparisons->len;
    g_autofree Sequence *all = g_new0(Sequence, count + 1);
    for (guint i = 0; i < count; i++)
        all[i] = sequence_of(selection.comparisons->pdata[i], spec, count);
    Test test = {inquiry, all, count, lack_before_looking(inquiry, &selection, absent, is_exact),
                 judgement->needs};
    take_looks(&test);

    const Sequence *deciding = weakest(&test, false);
    GString *detail = g_string_new(test.lack.reason);
    if (deciding) {
        judgement->found = reading_of(&deciding->finding);
        judgement->repeats = deciding->repeats;
        if (test.lack.reason)
            g_string_append_printf(detail,
                                   "; so far it is %s: ", verdict_name(deciding->finding.verdict));
        describe_weakest(detail, &test, deciding);
        if ((judgement->caveat = caveat_of(deciding, spec)))
            g_string_append_printf(detail, "; %s", judgement->caveat);
        name_scopes(judgement, &test);
    }
    describe_empty_bounds(detail, inquiry, &selection);
    describe_unmeasured(detail, inquiry, selection.unmeasured);
    if (test.lack.reason) {
        judgement->so_far = deciding ? deciding->finding.verdict : NOT_RUN;
        judgement->found.verdict = test.lack.verdict;
    }
    judgement->fell_short = !test.lack.reason && has_fallen_short(&test);
    judgement->lack = test.lack.reason;
    judgement->detail = g_string_free(detail, false);
    judgement->wanted =
        demand_describe(deciding ? deciding->finding.demand : spec->demand, quantity_of(spec));
}
