/* Decides a claim on some cells, in one look at their repeats or in several. */
#pragma once

#include "verdicts/selection.h"

/* Fills in the judgement's verdict, estimates, detail and needs. `absent` says which of the claim's
 * data is missing, or is NULL. With `is_exact`, every condition of its filters must be met. */
void decide(Judgement *judgement, const Inquiry *inquiry, const char *absent, bool is_exact);
