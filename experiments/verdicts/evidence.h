/* Reads the samples of a comparison from the database. */
#pragma once

#include "verdicts/selection.h"

/* Why a comparison has no samples to judge. */
typedef struct {
    char *reason;    /* NULL if it has them */
    Verdict verdict; /* not run, or inconclusive if the trials are there and cannot decide */
    bool is_pending; /* running the trials would mend it */
} Lack;

/* From the first `repeats` repeats. The caller frees the reason, and checks the database. */
Lack read_evidence(Samples *samples, const Inquiry *inquiry, const Comparison *comparison,
                   size_t repeats);
