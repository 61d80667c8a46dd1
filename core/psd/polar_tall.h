/* Polar steps for a tall factor. They are the steps of polar.c, but U is not formed while it is
 * accurate to do without. A point's U may therefore be out of date. */
#pragma once

#include "psd/curve.h"

/* NULL unless the polar space is tall enough for this to be quicker. */
psd_curve *psd_take_polar_tall(psd_arena *arena, const psd_space *space);
