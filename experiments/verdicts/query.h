/* The samples of a claim in SQL. */
#pragma once

#include "verdicts/evidence.h"

/* Runs the query on each repeat alone, and fills `samples`, whose repeats and folds are set. They
 * are refused unless the query counts each trial of the comparison and no other. */
Lack read_query(Samples *samples, const Inquiry *inquiry, const Comparison *comparison);
