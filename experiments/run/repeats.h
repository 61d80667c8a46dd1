/* Runs the trials that claims wait for, until none does. */
#pragma once

#include "run/trials.h"
#include "store/runs.h"

/* For undecided claims, adds repeats beyond the configs' own to the runs, which the views must
 * show. The jobs in `done`, which may be NULL, are not tried again. */
bool add_repeats(Work *work, const RunScope *scope, const GArray *done, GError **error);

/* Whether a claim of the experiment's shown run waits for such repeats. */
bool lacks_added_repeats(Database *database, const char *experiment);

/* Runs all that one claim needs, and nothing else: on its own data or, if that is absent, on the
 * stand-ins. */
bool run_for_claim(Work *work, const char *claim, GError **error);
