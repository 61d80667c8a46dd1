/* Verdicts on an experiment's [claim] sections, from the database alone. */
#pragma once

#include "store/verdicts.h"

#include <stdio.h>

/* Of Judgement, for the latest run of one experiment or, with NULL, of each. Every claim has a
 * judgement on the paper's data, and another if there are stand-ins. */
GPtrArray *claims_judge(Database *database, const char *experiment, GError **error);

/* Judges every experiment again and stores that for the view `claims`. Whatever adds or removes
 * trials calls this. */
bool claims_refresh(Database *database, GError **error);

/* A line such as "12 reproduced, 1 not reproduced, 2 inconclusive, 3 not run". */
char *claims_count(const GPtrArray *judgements, bool on_stand_ins);

/* As in "0.31 [0.28, 0.34]"; empty if there is no estimate. */
char *judgement_estimate(const Judgement *judgement);

/* As tables, and at length. */
void claims_print(const GPtrArray *judgements, FILE *stream);
void claims_explain(const GPtrArray *judgements, FILE *stream);
