#include "psd/evaluator.h"

typedef struct {
    psd_evaluator base;
    const psd_set *set;
} plain_evaluator;

static double evaluate(psd_evaluator *evaluator, const psd_state *state, psd_matrix g,
                       double limit) {
    return psd_evaluate(state, ((const plain_evaluator *)evaluator)->set, g, limit);
}

static void add_product(psd_matrix out, const psd_evaluator *evaluator, const psd_state *state) {
    psd_add_product(out, 1, ((const plain_evaluator *)evaluator)->set, state);
}

psd_evaluator *psd_take_evaluator(psd_arena *arena, const psd_set *set, size_t rank) {
    psd_evaluator *own =
        set->form->take_evaluator ? set->form->take_evaluator(arena, set, rank) : NULL;
    plain_evaluator plain = {{evaluate, add_product}, set};
    return own ? own : psd_take_copy(arena, &plain, sizeof plain);
}
