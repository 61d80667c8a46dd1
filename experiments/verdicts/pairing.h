#pragma once

#include "store/cells.h"
#include "verdicts/interval.h"

/* Fills the samples with a metric's values in the repeats that both cells have. */
void read_paired_samples(Samples *samples, Database *database, const StoredCell *ours,
                         const StoredCell *theirs, const char *metric);

/* Whether the two cells are of the same trials. */
bool share_their_trials(Database *database, const StoredCell *first, const StoredCell *second);
