/* The samples of a claim in SQL. */
#pragma once

#include "verdicts/evidence.h"

/* Fills `samples`, whose repeats and folds are set, with the query's rows. They are refused if the
 * query may have lost sight of a trial. */
Lack read_query(Samples *samples, const Inquiry *inquiry, const Comparison *comparison);
