/* What Bach and Moulines prove about a run, in units of f − f*, to set beside what it did. */
#pragma once

#include "kinds/sgd/problem.h"

/* The curves `theorem1`, `theorem2` and `theorem3`, each where its assumptions hold. */
void add_theorem_curves(Outcome *outcome, const SgdProblem *problem, psdlab_sgd_setting setting,
                        const GArray *checkpoints);

/* The metric `guaranteed_slope`, from Table 1, if it has an entry. */
void add_guaranteed_slope(Outcome *outcome, const SgdProblem *problem, psdlab_sgd_setting setting);
