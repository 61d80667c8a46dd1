/* Verdicts on an experiment's [claim] sections, from the database alone. */
#pragma once

#include "store/verdicts.h"

/* Of Judgement, for the shown run of one experiment or, with NULL, of each. Every claim has a
 * judgement on the paper's data, and after it one for each stand-in. */
GPtrArray *claims_judge(Database *database, const char *experiment, GError **error);

/* The same for one claim. A stand-in whose trials are still to run has a judgement too. */
GPtrArray *claims_judge_one(Database *database, const char *experiment, const char *claim,
                            GError **error);

/* Stores, for the view `claims`, the verdicts that are new or may have changed. Whatever adds or
 * removes trials calls this. */
bool claims_refresh(Database *database, GError **error);
