/* What the methods that keep the start's range share: W = G₀ A G₀ᵀ.
 *
 *   G₀ d × r   the start          Z  r × n   the points, embedded by G₀
 *   A  r × r   what is learned */
#pragma once

#include "base/dense.h"

typedef struct {
    psd_matrix start;  /* G₀: the caller's factor, untouched until psd_range_finish() */
    psd_matrix points; /* Z, padded */
    psd_matrix metric; /* A, padded */
    psdlab_monitor monitor;
    psd_matrix factor, vectors, root; /* room to form G₀ A^½ */
    double *values, *work;
} psd_range;

/* Checks the arguments, embeds the points and sets A = I. */
psdlab_status psd_take_range(psd_range *range, psd_arena *arena, const psdlab_observations *data,
                             size_t rank, double *factor, psdlab_monitor monitor);

/* Shows G₀ A^½ to the monitor, if there is one. False if the caller wants to stop. */
bool psd_range_call_monitor(const psd_range *range, size_t step);

/* Overwrites the caller's factor with G₀ A^½. If that is not finite, the fit has diverged. */
void psd_range_finish(const psd_range *range, psdlab_fit_report *report);
