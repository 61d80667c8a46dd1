/* One form of X: how it turns a factor into predictions, and residuals into S̄G.
 *
 *   G  d × r   the factor          Z  r × m   its embedding: all that predictions need, linear in G
 *   Sᵢ d × d   Sym(Xᵢ), unbuilt    ŷᵢ = Tr(Gᵀ Sᵢ G) */
#pragma once

#include "base/dense.h"

typedef struct psd_form psd_form;
typedef struct psd_evaluator psd_evaluator;

/* Observations, with the form that reads them and its working memory. */
typedef struct {
    psdlab_observations data;
    const psd_form *form;
    psd_matrix scratch;
} psd_set;

/* Room for a copy of some observations. */
typedef struct {
    double *inputs;
    psdlab_pair *pairs;
} psd_gathered;

struct psd_form {
    /* If true, column i of Z belongs to observation i, so a pass can go a block at a time. */
    bool column_per_observation;
    /* Otherwise Z has a column per point, and this many points. */
    size_t (*point_count)(const psdlab_observations *data);
    /* Numbers in `inputs` for each observation; NULL if they are pairs. */
    size_t (*input_size)(const psdlab_observations *data);
    psd_matrix (*take_scratch)(psd_arena *arena, const psdlab_observations *data, size_t rank);

    void (*embed)(psd_matrix z, const psd_set *set, psd_matrix g);
    void (*predict)(double *predictions, const psd_set *set, psd_matrix z);
    /* For V, the embedding of a direction D: crossᵢ = Tr(Gᵀ Sᵢ D), squareᵢ = Tr(Dᵀ Sᵢ D). */
    void (*expand)(double *cross, double *square, const psd_set *set, psd_matrix z, psd_matrix v);
    /* out += scale Σ weightsᵢ Sᵢ G */
    void (*pull_back)(psd_matrix out, double scale, const psd_set *set, psd_matrix z,
                      const double *weights);

    /* For a mini-batch that touches few rows of G, ‖Σ weightsᵢ Sᵢ G‖² if none is touched twice. */
    double (*sparse_norm)(const psd_set *set, psd_matrix z, const double *weights);

    /* Copies the chosen observations' X into a mini-batch, which has the form `gathered_as`. */
    void (*gather)(psd_gathered to, const psdlab_observations *data, const uint32_t *chosen,
                   size_t count);
    const psd_form *gathered_as;

    /* A quicker way to evaluate the set again and again. It may be NULL, or return NULL where it
     * does not apply. */
    psd_evaluator *(*take_evaluator)(psd_arena *arena, const psd_set *set, size_t rank);
};

extern const psd_form psd_matrices, psd_vectors, psd_point_pairs, psd_index_pairs;

/* Shared by the forms. */
void psd_embed_inputs(psd_matrix z, const psd_set *set, psd_matrix g); /* Z = Gᵀ [x₁ x₂ …] */
void psd_embed_rows(psd_matrix z, const psd_set *set, psd_matrix g);   /* Z = Gᵀ */
size_t psd_dim_of(const psdlab_observations *data);
void psd_gather_columns(double *to, psd_matrix from, const uint32_t *chosen, size_t count);
