/* The stored verdicts behind the view `claims`. */
#pragma once

#include "store/database.h"

/* From best to worst. */
typedef enum { REPRODUCED, INCONCLUSIVE, NOT_REPRODUCED, NOT_RUN } Verdict;

typedef struct {
    char *experiment, *claim;
    char *text;     /* the claim in words */
    char *note;     /* the config's remark on it, or NULL */
    char *stand_in; /* "digits (stand-in for USPS)"; NULL on the paper's own data */
    Verdict verdict;
    double estimate, ci_low, ci_high; /* of the comparison that decides; NaN if there is none */
    char *wanted;                     /* what the estimate is and should be: "difference < 0" */
    char *detail;                     /* which comparison that is, or why there is none */
} Judgement;

void judgement_free(Judgement *judgement);
const char *verdict_name(Verdict verdict);

/* Replaces the verdicts of the latest runs by these Judgements. */
bool store_verdicts(Database *database, const GPtrArray *judgements, GError **error);
