/* What solvers see of the data, whatever the form of X.
 *
 *   e  n       residuals ŷ − y, zero for an inequality that holds
 *   f  = Σ e²/2n        S̄ = Σ eᵢ Sᵢ / n */
#pragma once

#include "psd/vector_pass.h"

/* Checks shapes, indices and relations. Costs no pass over the inputs. */
psdlab_status psd_check_observations(const psdlab_observations *data, size_t rank);
bool psd_observations_finite(const psdlab_observations *data);

/* Without working memory, a set can only be gathered from. */
psd_set psd_view_set(const psdlab_observations *data);
psd_set psd_take_set(psd_arena *arena, const psdlab_observations *data, size_t rank);
/* Up to `most` observations, from `first` on. */
psd_set psd_slice(const psd_set *set, size_t first, size_t most);

/* ---- A factor's fit to a set, kept between the cost and the gradient ---- */

typedef struct {
    psd_matrix embedding;
    double *predictions, *residuals;
} psd_state;

psd_state psd_take_state(psd_arena *arena, const psd_set *set, size_t rank);

/* Returns f. Once f is sure to exceed `limit` it stops, and leaves the state unusable. */
double psd_evaluate(const psd_state *state, const psd_set *set, psd_matrix g, double limit);
/* The same, for a state that already holds the embedding. */
double psd_evaluate_embedded(const psd_state *state, const psd_set *set, double limit);

/* out += scale · S̄G, for the G last evaluated. `out` may be that G. */
void psd_add_product(psd_matrix out, double scale, const psd_set *set, const psd_state *state);

/* ---- Cost and S̄G together ---- */

typedef union {
    psd_vector_pass vectors;
    psd_state state; /* otherwise */
} psd_pass_memory;

psd_pass_memory psd_take_pass(psd_arena *arena, const psd_set *set, size_t rank);

/* Returns f and sets `product` to S̄G, unless product.at is NULL. */
double psd_pass(psd_matrix product, const psd_pass_memory *pass, const psd_set *set, psd_matrix g);

/* ---- The line G − s D, along which ŷ(s) = ŷ − 2 s cross + s² square ---- */

typedef struct {
    psd_matrix embedding; /* of D */
    double *cross, *square;
} psd_line;

psd_line psd_take_line(psd_arena *arena, const psd_set *set, size_t rank);
void psd_line_start(const psd_line *line, const psd_set *set, const psd_state *state, psd_matrix d);
/* f(G − s D) in O(n), stopping early as psd_evaluate() does. */
double psd_line_cost(const psd_line *line, const psd_set *set, const psd_state *state, double step,
                     double limit);
/* Moves the state to G − s D. */
void psd_line_advance(const psd_state *state, const psd_line *line, const psd_set *set,
                      double step);
