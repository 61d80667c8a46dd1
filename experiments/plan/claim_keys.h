/* Checks [claim] sections against their experiment, so that a typo shows before the work. */
#pragma once

#include "plan/vocabulary.h"

extern const Param claim_params[];

/* Adds each claim's keys to plan->section_keys, always with `text`, `metric` and `scope`. */
bool add_claim_keys(Plan *plan, const Vocabulary *vocabulary, GError **error);
