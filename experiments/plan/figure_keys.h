/* Checks [figure] sections against their experiment, so that a typo shows before the work. */
#pragma once

#include "plan/vocabulary.h"

extern const Param figure_params[];

/* Adds each figure's keys, and its `type` if that is left out, to plan->section_keys. */
bool add_figure_keys(Plan *plan, const Vocabulary *vocabulary, GError **error);
