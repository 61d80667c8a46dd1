/* [published NAME] sections: a paper's values for some cells, along one key. */
#pragma once

#include "plan/vocabulary.h"

extern const Param published_params[];

/* Adds each value to plan->section_keys, under the filter that selects its cells. */
bool add_published_keys(Plan *plan, const Vocabulary *vocabulary, GError **error);
