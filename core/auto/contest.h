/* Chooses among the plain distance, whitening and NCA by retrieval on held-out classes or pairs. */
#pragma once

#include "auto/learner.h"
#include "auto/links.h"

typedef struct {
    psd_learned learned;
    const char *name;      /* of the metric in closed form */
    psd_ensemble ensemble; /* of NCA */
    double share;          /* of NCA in the mean of the two */
    double accuracy;       /* on what was held out; NaN if nothing was */
} psd_winner;

/* A `rank` of 0 drops the last axes as long as that costs no held-out score. */
psdlab_status psd_hold_contest(psd_winner *winner, psd_arena *arena, const psd_links *links,
                               size_t rank, psdlab_random random);
