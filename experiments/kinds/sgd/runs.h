/* Advances runs of SGD together, and measures f − f* along the way. */
#pragma once

#include "kinds/sgd/problem.h"

typedef struct {
    const Trial *trial; /* gives the stream: runs of one repeat see the same rows or noise */
    psdlab_sgd_setting setting;
} SgdRun;

typedef struct {
    double *excess;  /* runs to a checkpoint; not finite for a run that has diverged */
    double *seconds; /* to each checkpoint, as one run's share of the group's */
} SgdCurves;

void sgd_curves_clear(SgdCurves *curves);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SgdCurves, sgd_curves_clear)

/* `runs` is of SgdRun, and `checkpoints` of rising size_t. The last one is the horizon. */
bool run_sgd(SgdCurves *curves, const SgdProblem *problem, const GArray *runs,
             const GArray *checkpoints, GError **error);
