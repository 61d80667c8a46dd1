/* What the preconditioners of the curved geometries share. */
#pragma once

#include "base/dense.h"

/* B ← (B + ridge ‖B‖ I)⁻¹, or I if that fails. Returns whether the ridge made a difference. */
bool psd_invert_with_ridge(psd_matrix b, double ridge, psd_matrix scratch);

/* In the eigenvectors of B = RᵀR, the cost along R exp(K/2) curves in Kᵢⱼ as σᵢσⱼ. One power is
 * taken out, Kᵢⱼ ← Kᵢⱼ (σᵢ + σⱼ)/2σᵢσⱼ, which is K ← Sym(B⁻¹K). */
void psd_even_out_shape(psd_matrix k, psd_matrix inverse, psd_matrix scratch);
