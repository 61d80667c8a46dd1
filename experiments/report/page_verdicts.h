/* The part of the report that answers "did it reproduce?". */
#pragma once

#include "report/html.h"

/* Adds nothing if there are no claims. `experiments` (of char *) gives their order and anchors. */
void page_verdicts(Report *report, const GPtrArray *judgements, const GPtrArray *experiments);

/* A small mark for each verdict that counts in the experiment. */
void page_verdict_marks(Report *report, const GPtrArray *judgements, const char *experiment);
