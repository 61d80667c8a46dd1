/* SGD steps for several runs at once; base/sgd_run.h has the representation. A lane holds one run's
 * margin, loss, step and scale. Each run's own vectors are swept in a way that does not depend on
 * the other runs, so neither does its result. */
#include "base/vector/functions.h"

#include <math.h>

typedef enum { DENSE, SPARSE, SCALAR } storage;

/* Shuffled rows come from memory. A move asks for a later row a cache line at a time, between its
 * arithmetic: a burst of requests would fill the processor's queue and stall it. */
enum { ROWS_AHEAD = 8, DOUBLES_IN_LINE = 8 };

typedef struct {
    psd_sgd_run *runs[LANES]; /* a lane without a run repeats the last one */
    size_t count;
    const psdlab_samples *samples;
    lanes scale, weight;
    lanes v, u; /* of a function of one variable */
} group;

#define EACH_LANE(expression)                                                                      \
    __extension__({                                                                                \
        lanes gathered;                                                                            \
        UNROLL for (size_t lane = 0; lane < LANES; lane++) {                                       \
            const psd_sgd_run *run = g->runs[lane];                                                \
            gathered[lane] = (expression);                                                         \
        }                                                                                          \
        gathered;                                                                                  \
    })

INLINE lanes dense_part(double *v, double *u, lanes delta, lanes weighted, const double *x,
                        const double *next, size_t available) {
    lanes along = load_up_to(x, available), moved = load(v) + delta * along;
    store(v, moved);
    store(u, load(u) + weighted * along);
    return moved * load_up_to(next, available);
}

/* Moves v and u along one row, and returns the parts of v's product with the next. */
INLINE lanes dense_move(const psd_sgd_run *run, const psdlab_samples *samples, double delta,
                        double weighted, size_t row, size_t next_row, size_t later_row) {
    size_t dim = samples->dim, j = 0;
    const double *x = samples->values + row * dim, *next = samples->values + next_row * dim;
    const double *later = samples->values + later_row * dim;
    double *v = run->v, *u = run->u;
    lanes a = every(delta), b = every(weighted), sums[2] = {0};
    for (; j + 2 * LANES <= dim; j += 2 * LANES) {
        __builtin_prefetch(later + j);
        UNROLL for (size_t s = 0; s < 2; s++) {
            size_t at = j + s * LANES;
            sums[s] += dense_part(v + at, u + at, a, b, x + at, next + at, LANES);
        }
    }
    __builtin_prefetch(later + j);
    __builtin_prefetch(later + dim - 1);
    if (j + LANES <= dim) {
        sums[0] += dense_part(v + j, u + j, a, b, x + j, next + j, LANES);
        j += LANES;
    }
    if (dim % LANES)
        sums[1] += dense_part(v + j, u + j, a, b, x + j, next + j, dim % LANES);
    return sums[0] + sums[1];
}

INLINE void fetch_entry(const psdlab_samples *samples, size_t at) {
    __builtin_prefetch(samples->values + at);
    __builtin_prefetch(samples->columns + at);
}

INLINE lanes sparse_move(const psd_sgd_run *run, const psdlab_samples *samples, double delta,
                         double weighted, size_t row, size_t next_row, size_t later_row) {
    typedef double both __attribute__((vector_size(2 * sizeof(double))));
    both *parts = (both *)run->v, change = {delta, weighted};
    const uint32_t *columns = samples->columns;
    const double *values = samples->values;
    size_t at = samples->row_starts[row], end = samples->row_starts[row + 1];
    size_t later = samples->row_starts[later_row], later_end = samples->row_starts[later_row + 1];
    for (; at + DOUBLES_IN_LINE <= end; at += DOUBLES_IN_LINE, later += DOUBLES_IN_LINE) {
        fetch_entry(samples, psd_min(later, later_end));
        UNROLL for (size_t s = 0; s < DOUBLES_IN_LINE; s++) {
            parts[columns[at + s]] += change * values[at + s];
        }
    }
    for (; at < end; at++)
        parts[columns[at]] += change * values[at];
    for (; later < later_end; later += DOUBLES_IN_LINE)
        fetch_entry(samples, later);
    if (later_end)
        fetch_entry(samples, later_end - 1);
    double sums[4] = {0};
    for (at = samples->row_starts[next_row], end = samples->row_starts[next_row + 1]; at + 4 <= end;
         at += 4) {
        UNROLL for (size_t s = 0; s < 4; s++) {
            sums[s] += parts[columns[at + s]][0] * values[at + s];
        }
    }
    for (; at < end; at++)
        sums[0] += parts[columns[at]][0] * values[at];
    return (lanes){sums[0] + sums[1], sums[2] + sums[3]};
}

/* v += δ xᵢ and u += weight · δ xᵢ for each run; returns v · x_next. */
INLINE lanes move(group *g, storage kind, lanes delta, size_t i, size_t next) {
    lanes weighted = g->weight * delta, parts[LANES] = {0};
    if (kind == SCALAR) {
        g->u += weighted;
        return g->v += delta;
    }
    size_t ahead = i + 2 * ROWS_AHEAD < g->runs[0]->picks_known ? ROWS_AHEAD : 0;
    UNROLL for (size_t lane = 0; lane < LANES; lane++) {
        const psd_sgd_run *run = g->runs[lane];
        if (lane >= g->count)
            break;
        size_t later = run->picks[i + ahead];
        __builtin_prefetch(g->samples->labels + later);
        if (kind == SPARSE)
            __builtin_prefetch(g->samples->row_starts + run->picks[i + 2 * ahead]);
        parts[lane] = (kind == DENSE ? dense_move : sparse_move)(
            run, g->samples, delta[lane], weighted[lane], run->picks[i], run->picks[next], later);
    }
    return sum_each(parts);
}

static double squared_length(const psdlab_samples *samples, size_t row) {
    const size_t *starts = samples->row_starts;
    const double *x = samples->values + (starts ? starts[row] : row * samples->dim);
    return VARIANT(dot)(x, x, starts ? starts[row + 1] - starts[row] : samples->dim);
}

static void fold_vectors(const psd_sgd_run *run, const psdlab_samples *samples, double scale,
                         double weight) {
    size_t step = samples->row_starts ? 2 : 1;
    for (size_t j = 0; j < samples->dim * step; j += step) {
        run->u[j] -= weight * run->v[j];
        run->v[j] *= scale;
    }
}

/* Multiplies out a scale that has gone so far from 1 that the sum would lose digits. */
INLINE void keep_scale_near_one(group *g, storage kind) {
    lanes size = magnitude(g->scale);
    lane_mask far = (size < 1e-4) | (size > 1e4);
    if (__builtin_expect(!any(far), 1))
        return;
    if (kind == SCALAR) {
        g->u = choose(far, g->u - g->weight * g->v, g->u);
        g->v = choose(far, g->scale * g->v, g->v);
    }
    UNROLL for (size_t lane = 0; lane < LANES; lane++) {
        if (kind != SCALAR && lane < g->count && far[lane])
            fold_vectors(g->runs[lane], g->samples, g->scale[lane], g->weight[lane]);
    }
    g->scale = choose(far, every(1), g->scale);
    g->weight = choose(far, every(0), g->weight);
}

/* For θ′ = ρ θ − a x and the margin m: ‖θ′‖² = ρ²‖θ‖² − 2 ρ a m + a²‖x‖². Returns it after
 * projecting. */
INLINE lanes project(group *g, storage kind, lanes norm, lanes radius, lanes rho, lanes a, lanes m,
                     size_t i) {
    if (kind == SCALAR)
        norm = (g->scale * g->v) * (g->scale * g->v);
    else
        norm = rho * rho * norm - 2 * rho * a * m +
               a * a * EACH_LANE(lane < g->count ? squared_length(g->samples, run->picks[i]) : 0);
    lane_mask outside = norm > radius * radius;
    if (any(outside))
        g->scale *= choose(outside, radius / square_root(norm), every(1));
    return choose(outside, radius * radius, norm);
}

INLINE void advance(group *g, storage kind, psdlab_loss loss, size_t steps) {
    lanes c = EACH_LANE(run->c), skipped = EACH_LANE((double)run->skipped);
    lanes norm = EACH_LANE(run->norm), radius = EACH_LANE(run->radius);
    bool projects = any(radius < INFINITY);
    g->scale = EACH_LANE(run->scale);
    g->weight = EACH_LANE(run->weight);
    g->v = EACH_LANE(run->v[0]);
    g->u = EACH_LANE(run->u[0]);

    lanes product = move(g, kind, every(0), 0, 0);
    for (size_t i = 0; i < steps; i++) {
        lanes gamma = c * EACH_LANE(run->decays[i]), rho = 1 - gamma * loss.l2;
        lanes y = EACH_LANE(kind == SCALAR ? run->noise[i] : g->samples->labels[run->picks[i]]);
        lanes margin = g->scale * product, slope = loss_slope(&loss, margin, y);
        g->weight += choose((double)i >= skipped, g->scale, every(0));
        g->scale *= rho;
        keep_scale_near_one(g, kind);
        product = move(g, kind, slope * (-gamma / g->scale), i, psd_min(i + 1, steps - 1));
        if (projects)
            norm = project(g, kind, norm, radius, rho, gamma * slope, margin, i);
    }

    for (size_t lane = 0; lane < g->count; lane++) {
        psd_sgd_run *run = g->runs[lane];
        run->scale = g->scale[lane];
        run->weight = g->weight[lane];
        run->norm = norm[lane];
        if (kind == SCALAR) {
            run->v[0] = g->v[lane];
            run->u[0] = g->u[lane];
        }
    }
}

void VARIANT(sgd_steps)(psd_sgd_run *runs, size_t run_count, const psdlab_loss *loss,
                        const psdlab_samples *samples, size_t steps) {
    for (size_t first = 0; first < run_count; first += LANES) {
        group g = {.count = psd_min(LANES, run_count - first), .samples = samples};
        UNROLL for (size_t lane = 0; lane < LANES; lane++) {
            g.runs[lane] = runs + first + psd_min(lane, g.count - 1);
        }
        if (!samples)
            advance(&g, SCALAR, *loss, steps);
        else if (samples->row_starts)
            advance(&g, SPARSE, *loss, steps);
        else
            advance(&g, DENSE, *loss, steps);
    }
}
