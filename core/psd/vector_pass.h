/* Σ e² and Σ e x (Gᵀx)ᵀ for X = x xᵀ, in one reading of the inputs. */
#pragma once

#include "base/threads.h"
#include "psd/form.h"

typedef struct {
    psd_cut cut;           /* of all observations but the last one or two */
    psd_matrix factor;     /* interleaved */
    psd_matrix products;   /* likewise, one for each part */
    double *squares;       /* for each part */
    psd_matrix embeddings; /* a block for each part, since each may have a thread */
    double *last_inputs;
} psd_vector_pass;

psd_vector_pass psd_take_vector_pass(psd_arena *arena, const psdlab_observations *data,
                                     size_t rank);

/* Returns Σ e², and sets `product` to scale · Σ e x (Gᵀx)ᵀ unless product.at is NULL. */
double psd_pass_vectors(psd_matrix product, double scale, const psd_vector_pass *pass,
                        const psdlab_observations *data, psd_matrix g);
