/* What the preconditioners of the curved geometries share. */
#pragma once

#include "base/dense.h"

/* B ← (B + ridge ‖B‖ I)⁻¹, or I if that fails. Returns whether the ridge made a difference. */
bool psd_invert_with_ridge(psd_matrix b, double ridge, psd_matrix scratch);

/* Preconditions the part K of each tangent, which starts at `offset`. In the eigenvectors of
 * B = RᵀR, the cost along R exp(K/2) has a curvature in Kᵢⱼ that goes as σᵢσⱼ. One power is removed
 * by Kᵢⱼ ← Kᵢⱼ (σᵢ + σⱼ)/2σᵢσⱼ, which is K ← Sym(B⁻¹K). `scratch` holds 2 r² numbers. Returns
 * whether the ridge made a difference. */
bool psd_precondition_shape(double *const *tangents, size_t count, size_t offset, psd_matrix root,
                            double ridge, double *scratch);
