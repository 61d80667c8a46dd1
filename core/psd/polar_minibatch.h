/* Polar steps on mini-batches of vectors. They are the steps of polar.c, but neither G nor S̄G is
 * formed. */
#pragma once

#include "psd/fused_step.h"

/* NULL unless the mini-batch holds vectors. `tangent` is working memory. */
psd_fused_step *psd_take_polar_minibatch(psd_arena *arena, const psd_space *space,
                                         const psd_minibatch *batch, double *tangent);
