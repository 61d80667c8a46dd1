/* Verdicts as text. */
#include "common/text.h"
#include "common/text_table.h"
#include "report/claims.h"

#include <math.h>

char *claims_count(const GPtrArray *judgements, bool on_stand_ins) {
    unsigned counts[NOT_RUN + 1] = {0};
    for (guint i = 0; i < judgements->len; i++) {
        const Judgement *judgement = judgements->pdata[i];
        counts[judgement->verdict] += (judgement->stand_in != NULL) == on_stand_ins;
    }
    return g_strdup_printf("%u reproduced, %u not reproduced, %u inconclusive, %u not run",
                           counts[REPRODUCED], counts[NOT_REPRODUCED], counts[INCONCLUSIVE],
                           counts[NOT_RUN]);
}

char *judgement_estimate(const Judgement *judgement) {
    if (isnan(judgement->ci_low))
        return g_strdup(isnan(judgement->estimate) ? ""
                                                   : number_rounded(judgement->estimate, 3).text);
    return g_strdup_printf("%s [%s, %s]", number_rounded(judgement->estimate, 3).text,
                           number_rounded(judgement->ci_low, 3).text,
                           number_rounded(judgement->ci_high, 3).text);
}

static void print_group(const GPtrArray *judgements, bool on_stand_ins, FILE *stream) {
    g_autoptr(TextTable) table = text_table_with(
        (const char *[]){"experiment", "claim", "verdict", "estimate [95% interval]", "wanted",
                         on_stand_ins ? "on" : NULL, NULL});
    bool any = false;
    for (guint i = 0; i < judgements->len; i++) {
        const Judgement *judgement = judgements->pdata[i];
        if ((judgement->stand_in != NULL) != on_stand_ins)
            continue;
        g_autofree char *estimate = judgement_estimate(judgement);
        text_table_put(table, judgement->experiment);
        text_table_put(table, judgement->claim);
        text_table_put(table, verdict_name(judgement->verdict));
        text_table_put(table, *estimate ? estimate : judgement->detail);
        text_table_put(table, judgement->wanted);
        if (on_stand_ins)
            text_table_put(table, judgement->stand_in);
        any = true;
    }
    if (!any)
        return;
    g_autofree char *count = claims_count(judgements, on_stand_ins);
    fputs(on_stand_ins ? "\nClaims on stand-in data, which do not count as reproducing the paper\n"
                       : "\nClaims\n",
          stream);
    text_table_print(table, stream);
    fprintf(stream, "%s%s\n", on_stand_ins ? "On stand-ins: " : "", count);
}

void claims_print(const GPtrArray *judgements, FILE *stream) {
    print_group(judgements, true, stream);
    print_group(judgements, false, stream);
}

void claims_explain(const GPtrArray *judgements, FILE *stream) {
    for (guint i = 0; i < judgements->len; i++) {
        const Judgement *j = judgements->pdata[i];
        fprintf(stream, "%s, %s%s%s: %s\n  %s\n  %s\n", j->experiment, j->claim,
                j->stand_in ? " on " : "", j->stand_in ? j->stand_in : "", verdict_name(j->verdict),
                j->text, j->detail);
        if (j->note && !j->stand_in)
            fprintf(stream, "  %s\n", j->note);
    }
}
