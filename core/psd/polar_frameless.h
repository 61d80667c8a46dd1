/* Polar steps for a tall factor. They are the steps of polar.c, taken without U where that is
 * accurate: a point's U may be out of date, so only these functions may move it. */
#pragma once

#include "psd/polar.h"

typedef struct psd_frameless psd_frameless;

/* NULL unless the space is polar, and tall enough to gain. `tangent` is working memory. */
psd_frameless *psd_take_frameless(psd_arena *arena, const psd_space *space, double *tangent);

/* As the geometry's gradient(). Both arguments must stay as they are until the last move. */
double psd_frameless_aim(psd_frameless *frameless, double *point, psd_matrix product);
/* As the geometry's retract(), from that point. */
bool psd_frameless_move(psd_frameless *frameless, double *next, double step);
