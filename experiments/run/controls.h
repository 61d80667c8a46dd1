/* A control: a claim's experiment with overrides under which it must not be reproduced. */
#pragma once

#include "store/verdicts.h"

/* Runs the trials that the judged claim needs under its control, outside the views, and records the
 * verdict with its run. Returns the judgement that is best for the claim: on its own data or, if
 * that is absent, on a stand-in. */
Judgement *control_run(Database *database, const Judgement *claim, size_t workers, GError **error);
