#include "verdicts/table.h"

#include "base/text.h"

#include <math.h>

GPtrArray *claims_of_group(const GPtrArray *judgements, GroupType type, const char *paper) {
    GPtrArray *group = g_ptr_array_new();
    for (guint i = 0; i < judgements->len; i++) {
        Judgement *j = judgements->pdata[i];
        GroupType its = j->stand_in ? GROUP_STAND_INS : j->is_timed ? GROUP_TIMED : GROUP_COUNTED;
        if (its == type && (type != GROUP_COUNTED || g_strcmp0(j->paper, paper) == 0))
            g_ptr_array_add(group, j);
    }
    return group;
}

GPtrArray *claims_papers(const GPtrArray *judgements) {
    GPtrArray *papers = g_ptr_array_new();
    for (guint i = 0; i < judgements->len; i++) {
        const Judgement *j = judgements->pdata[i];
        if (j->paper && !j->stand_in && !j->is_timed && !names_include(papers, j->paper))
            g_ptr_array_add(papers, j->paper);
    }
    return papers;
}

guint claims_with(const GPtrArray *judgements, Verdict verdict) {
    guint count = 0;
    for (guint i = 0; i < judgements->len; i++)
        count += ((Judgement *)judgements->pdata[i])->found.verdict == verdict;
    return count;
}

char *claims_count(const GPtrArray *judgements) {
    return g_strdup_printf("%u reproduced, %u not reproduced, %u inconclusive, %u not run",
                           claims_with(judgements, REPRODUCED),
                           claims_with(judgements, NOT_REPRODUCED),
                           claims_with(judgements, INCONCLUSIVE), claims_with(judgements, NOT_RUN));
}

char *reading_estimate(Reading reading) {
    if (isnan(reading.ci_low))
        return g_strdup(isnan(reading.estimate) ? "" : number_rounded(reading.estimate, 3).text);
    return g_strdup_printf("%s [%s, %s]", number_rounded(reading.estimate, 3).text,
                           number_rounded(reading.ci_low, 3).text,
                           number_rounded(reading.ci_high, 3).text);
}

char *judgement_other_reading(const Judgement *judgement) {
    if (!judgement->other_scope)
        return NULL;
    g_autofree char *estimate = reading_estimate(judgement->other);
    return g_strdup_printf("on %s it is %s%s%s", judgement->other_scope,
                           verdict_name(judgement->other.verdict), *estimate ? ", " : "", estimate);
}

/* The estimate; or else what stands in its way, and what is known in spite of that. */
static char *finding_text(const Judgement *judgement) {
    g_autofree char *estimate = reading_estimate(judgement->found);
    GString *text = g_string_new(judgement->lack);
    if (judgement->lack && judgement->so_far != NOT_RUN)
        g_string_append_printf(text, "; so far %s%s", verdict_name(judgement->so_far),
                               *estimate ? " " : "");
    g_string_append(text, estimate);
    if (judgement->caveat)
        g_string_append_printf(text, "%s%s", text->len ? "; " : "", judgement->caveat);
    return g_string_free(text, false);
}

static char *subject_text(const Judgement *judgement) {
    GString *text = g_string_new(judgement->stand_in);
    if (judgement->scope && (!judgement->stand_in || judgement->other_scope))
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", judgement->scope);
    if (judgement->other_scope)
        g_string_append_printf(text, " (on %s: %s)", judgement->other_scope,
                               verdict_name(judgement->other.verdict));
    return g_string_free(text, false);
}

TextTable *claims_table(const GPtrArray *judgements) {
    bool has_subjects = false;
    for (guint i = 0; i < judgements->len; i++) {
        const Judgement *judgement = judgements->pdata[i];
        has_subjects |= judgement->stand_in || judgement->scope;
    }
    TextTable *table = text_table_with((const char *[]){"experiment", "claim", "verdict",
                                                        "estimate [95% interval]", "wanted",
                                                        has_subjects ? "on" : NULL, NULL});
    for (guint i = 0; i < judgements->len; i++) {
        const Judgement *judgement = judgements->pdata[i];
        g_autofree char *finding = finding_text(judgement), *subject = subject_text(judgement);
        text_table_put(table, judgement->experiment);
        text_table_put(table, judgement->claim);
        text_table_put(table, verdict_name(judgement->found.verdict));
        text_table_put(table, finding);
        text_table_put(table, judgement->wanted);
        if (has_subjects)
            text_table_put(table, subject);
    }
    return table;
}

/* The count follows the table, after `prefix`, unless that is NULL. */
static void print_group(const GPtrArray *group, const char *heading, const char *prefix,
                        FILE *stream) {
    if (group->len == 0)
        return;
    g_autoptr(TextTable) table = claims_table(group);
    g_autofree char *count = claims_count(group);
    fprintf(stream, "\n%s\n", heading);
    text_table_print(table, stream);
    if (prefix)
        fprintf(stream, "%s%s\n", prefix, count);
}

void claims_print(const GPtrArray *judgements, FILE *stream) {
    g_autoptr(GPtrArray) stand_ins = claims_of_group(judgements, GROUP_STAND_INS, NULL);
    g_autoptr(GPtrArray) timed = claims_of_group(judgements, GROUP_TIMED, NULL);
    g_autoptr(GPtrArray) own = claims_of_group(judgements, GROUP_COUNTED, NULL);
    g_autoptr(GPtrArray) papers = claims_papers(judgements);
    print_group(stand_ins, "Claims on stand-in data, which do not count as reproducing the paper",
                "On stand-ins: ", stream);
    print_group(timed, "Claims on time, which compare these implementations on this machine",
                "On this machine: ", stream);
    print_group(own, papers->len ? "Claims that are no paper's" : "Claims",
                papers->len ? "Beyond the papers: " : "", stream);
    g_autoptr(GString) headline = g_string_new(papers->len ? "\n" : "");
    for (guint p = 0; p < papers->len; p++) {
        g_autoptr(GPtrArray) group = claims_of_group(judgements, GROUP_COUNTED, papers->pdata[p]);
        g_autofree char *heading = g_strconcat("Claims of ", papers->pdata[p], NULL);
        g_autofree char *count = claims_count(group);
        print_group(group, heading, NULL, stream);
        g_string_append_printf(headline, "%s: %s\n", (char *)papers->pdata[p], count);
    }
    fputs(headline->str, stream);
}

void claims_explain(const GPtrArray *judgements, FILE *stream) {
    for (guint i = 0; i < judgements->len; i++) {
        const Judgement *j = judgements->pdata[i];
        g_autofree char *other = judgement_other_reading(j);
        fprintf(stream, "%s, %s%s%s: %s\n  %s\n  %s\n", j->experiment, j->claim,
                j->stand_in ? " on " : "", j->stand_in ? j->stand_in : "",
                verdict_name(j->found.verdict), j->text, j->detail);
        if (j->scope)
            fprintf(stream, "  This is about %s%s%s.\n", j->scope, other ? "; " : "",
                    other ? other : "");
        if (j->note && !j->stand_in)
            fprintf(stream, "  %s\n", j->note);
        if (judgement_why_not(j))
            fprintf(stream, "  %s\n", judgement_why_not(j));
    }
}
