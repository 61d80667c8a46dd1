#include "psd/active_set.h"

#include "psd/pair_list.h"

#include <math.h>

/* These affect only the speed. */
enum { LEAST_PAIRS_TO_A_POINT = 4, PASSES_BEFORE_REBUILDING = 8 };

typedef struct {
    psd_evaluator base;
    psd_pair_list list;
    psd_matrix anchors; /* the embedding when the list was built */
    double *slacks;     /* of each pair, as a distance; infinite once it is listed */
    double *moves;      /* of each point, from its anchor */
    uint32_t *chosen;
    size_t accepted;  /* the list's length at the last cost that was within its limit */
    size_t work_left; /* pairs to evaluate before the list is rebuilt */
} active_set;

/* Rebuilds the list from a state of the whole set, which becomes a state of the list. */
static void rebuild(active_set *s, const psd_state *state) {
    const psdlab_observations *all = &s->list.whole->data;
    size_t count = 0;
    for (size_t p = 0; p < all->count; p++) {
        double bound = all->targets[p] > 0 ? sqrt(all->targets[p]) : 0;
        double slack = all->relations[p] * (bound - sqrt(state->predictions[p]));
        bool is_listed = !(slack > 0) | (state->residuals[p] != 0);
        s->slacks[p] = slack;
        s->chosen[count] = (uint32_t)p;
        state->residuals[count] = state->residuals[p];
        count += is_listed;
    }
    for (size_t i = 0; i < count; i++)
        s->slacks[s->chosen[i]] = INFINITY;
    psd_pair_list_fill(&s->list, 0, s->chosen, count);
    psd_copy(s->anchors, state->embedding);
    s->work_left = PASSES_BEFORE_REBUILDING * all->count;
}

/* Lists the pairs whose slack may be used up. False if a point is not finite. */
static bool extend(active_set *s, psd_matrix z) {
    const psdlab_observations *all = &s->list.whole->data;
    double *moves = s->moves, *slacks = s->slacks;
    for (size_t i = 0; i < z.cols; i++)
        moves[i] = sqrt(
            psd_kernels->squared_distance(psd_column(z, i), psd_column(s->anchors, i), z.stride));
    if (!psd_all_finite(moves, z.cols))
        return false;
    size_t count = 0;
    for (size_t p = 0; p < all->count; p++)
        if (moves[all->pairs[p].first] + moves[all->pairs[p].second] >= slacks[p]) {
            slacks[p] = INFINITY;
            s->chosen[count++] = (uint32_t)p;
        }
    psd_pair_list_fill(&s->list, s->list.set.data.count, s->chosen, count);
    return true;
}

static double share_of_whole(const active_set *s, const psd_set *part) {
    return (double)part->data.count / (double)s->list.whole->data.count;
}

/* What the list's pairs from `first` on add to f. */
static double cost_from(active_set *s, const psd_state *state, size_t first, double limit) {
    psd_set part = psd_slice(&s->list.set, first, SIZE_MAX);
    psd_state rest = {state->embedding, state->predictions + first, state->residuals + first};
    double share = share_of_whole(s, &part);
    s->work_left -= psd_min(s->work_left, part.data.count);
    return share > 0 ? share * psd_evaluate_embedded(&rest, &part, limit / share) : 0;
}

static double evaluate(psd_evaluator *evaluator, const psd_state *state, psd_matrix g,
                       double limit) {
    active_set *s = (active_set *)evaluator;
    const psd_set *whole = s->list.whole;
    size_t listed = s->list.set.data.count;
    double cost;
    whole->form->embed(state->embedding, whole, g);
    if (s->work_left == 0) {
        if ((cost = psd_evaluate_embedded(state, whole, limit)) <= limit)
            rebuild(s, state);
    } else if ((cost = cost_from(s, state, 0, limit)) <= limit) {
        /* A part of f is enough to refuse a step, but not to accept one. */
        cost += extend(s, state->embedding) ? cost_from(s, state, listed, INFINITY) : INFINITY;
    }
    if (cost <= limit)
        s->accepted = s->list.set.data.count;
    return cost;
}

static void add_product(psd_matrix out, const psd_evaluator *evaluator, const psd_state *state) {
    const active_set *s = (const active_set *)evaluator;
    psd_set part = psd_slice(&s->list.set, 0, s->accepted);
    psd_add_product(out, share_of_whole(s, &part), &part, state);
}

psd_evaluator *psd_take_active_set(psd_arena *arena, const psd_set *whole, size_t rank) {
    if (!whole->data.relations)
        return NULL;
    size_t points = whole->form->point_count(&whole->data), count = whole->data.count;
    if (count <= LEAST_PAIRS_TO_A_POINT * points)
        return NULL;
    active_set room = {
        .base = {evaluate, add_product},
        .list = psd_take_pair_list(arena, whole, count),
        .anchors = psd_take_padded(arena, rank, points),
        .slacks = psd_take(arena, double, count),
        .moves = psd_take(arena, double, points),
        .chosen = psd_take(arena, uint32_t, count),
    };
    return psd_take_copy(arena, &room, sizeof room);
}
