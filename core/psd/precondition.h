/* What the preconditioners of the curved geometries share. */
#pragma once

#include "base/dense.h"

/* B ← (B + ridge ‖B‖ I)⁻¹, or I if that fails. Returns whether the ridge made a difference. */
bool psd_invert_with_ridge(psd_matrix b, double ridge, psd_matrix scratch);

/* In the eigenvectors of B = RᵀR, the cost along R exp(K/2) curves in Kᵢⱼ as σᵢσⱼ. One power is
 * taken out, Kᵢⱼ ← Kᵢⱼ (σᵢ + σⱼ)/2σᵢσⱼ, which is K ← Sym(B⁻¹K). Each tangent has its K at `offset`,
 * and `scratch` holds 2 r² numbers. Returns as above. */
bool psd_precondition_shape(double *const *tangents, size_t count, size_t offset, psd_matrix root,
                            double ridge, double *scratch);
