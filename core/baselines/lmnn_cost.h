/* LMNN's cost as a function of L, where A = L Lᵀ:
 *
 *   f = (1 − μ) Σ D(i, j) + μ Σ [1 + D(i, j) − D(i, l)]₊
 *
 *   Z  r × n   the points          Y = LᵀZ          D(i, j) = ‖yᵢ − yⱼ‖²
 *   j  one of point i's k targets: its nearest points of the same class in Z
 *   l  a point of another class; an impostor while its term is positive */
#pragma once

#include "baselines/impostors.h"

typedef struct {
    psd_matrix points; /* Z, padded */
    size_t k;
    double mu;
    psdlab_pair *targets; /* k for each point; where its class is too small, the point itself */
    psd_impostors active;
    bool exact; /* search all pairs and list the active set anew, instead of trusting it */

    psd_matrix mapped, forces; /* Y, and ½ ∂f/∂Y */
    double *margins;           /* 1 + D(i, j) for each target */
    uint32_t *violations;      /* the impostors inside each margin */
    double *pulls;             /* ∂f/∂D(i, j) */
    double *radii;
    double total;
} psd_lmnn_cost;

/* Finds the targets. The active set has room for `capacity` pairs. */
psdlab_status psd_take_lmnn_cost(psd_lmnn_cost *cost, psd_arena *arena, psd_matrix points,
                                 const uint32_t *classes, size_t k, double mu, size_t capacity);

/* A psd_objective: returns f, and sets `product` to ½ ∂f/∂L. */
double psd_lmnn_evaluate(void *context, psd_matrix product, psd_matrix map);
