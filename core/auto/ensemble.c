/* The candidates make different errors, so the mean of their metrics beats the one that scored
 * best. The factor of that mean is all their factors side by side, and PCA brings its rank down
 * again. */
#include "auto/learner.h"
#include "auto/tasks.h"
#include "base/eigen.h"

#include <math.h>

enum { MOST_AXIS_ROWS = 4096 };

typedef struct {
    psd_subset set;
    const psd_ensemble *ensemble;
    size_t rank;
    psdlab_random random;
    psd_learned members[PSD_CANDIDATES];
    psd_arena arenas[PSD_CANDIDATES];
} fits;

static void free_fits(fits *f) {
    for (size_t c = 0; c < PSD_CANDIDATES; c++)
        psd_arena_free(f->arenas + c);
}

static psdlab_status fit_member(void *context, size_t c) {
    fits *f = context;
    return psd_fit_candidate(f->members + c, f->arenas + c, f->set, f->ensemble->candidates[c],
                             f->rank, false, f->random);
}

static void stack_members(psd_floats stack, const fits *f) {
    for (size_t c = 0, first = 0; c < f->ensemble->count; first += f->members[c++].map.rows) {
        psd_floats map = f->members[c].map;
        float scale = (float)sqrt(f->ensemble->weights[c]);
        for (size_t j = 0; j < map.cols; j++)
            for (size_t k = 0; k < map.rows; k++)
                psd_float_column(stack, j)[first + k] = scale * psd_float_column(map, j)[k];
    }
}

/* The top principal axes of the embedded rows, and their variances. */
static psdlab_status find_axes(psd_matrix axes, double *variances, psd_floats map, psd_subset set) {
    PSD_ARENA(arena);
    psd_matrix points = psd_take_matrix(&arena, map.rows, set.count);
    psd_matrix covariance = psd_take_matrix(&arena, map.rows, map.rows);
    double *mean = psd_take(&arena, double, map.rows);
    psdlab_status status = psd_arena_status(&arena);
    if (status || (status = psd_project_doubles(points, map, set)))
        return status;
    psd_centre(points, mean);
    psd_multiply_nt(covariance, PSD_SET, 1 / (double)set.count, points, points);
    status = psd_top_eigen(axes, variances, covariance);
    psd_fix_signs(axes);
    return status;
}

/* A squared distance of 1 changes a neighbour's probability by a factor e, so axes whose variances
 * sum to far less change no neighbours. */
static size_t needed_rank(const double *variances, size_t count) {
    double total = 0, dropped = 0;
    for (size_t k = 0; k < count; k++)
        total += variances[k];
    while (count > 1 && (dropped += variances[count - 1]) <= fmin(0.08, 0.02 * total))
        count--;
    return count;
}

psdlab_status psd_fit_ensemble(psd_learned *learned, psd_arena *arena, psd_subset set,
                               const psd_ensemble *ensemble, size_t rank, psdlab_random random) {
    PSD_ARENA(scratch);
    __attribute__((cleanup(free_fits)))
    fits f = {.set = set, .ensemble = ensemble, .rank = rank, .random = random};
    psdlab_status status = psd_run_tasks(fit_member, &f, ensemble->count);
    if (status)
        return status;
    size_t stacked = 0, widest = 0, steps = 0;
    for (size_t c = 0; c < ensemble->count; c++) {
        stacked += f.members[c].map.rows;
        widest = psd_max(widest, f.members[c].map.rows);
        steps += f.members[c].steps;
    }
    psd_floats stack = psd_take_floats(&scratch, stacked, set.table->dim);
    psd_matrix axes = psd_take_matrix(&scratch, stacked, widest);
    psd_floats kept = psd_take_floats(&scratch, stacked, widest);
    double *variances = psd_take(&scratch, double, widest);
    if ((status = psd_arena_status(&scratch)))
        return status;
    stack_members(stack, &f);
    if ((status = find_axes(axes, variances, stack, psd_some_rows(set, 0, MOST_AXIS_ROWS))))
        return status;
    kept.cols = rank ? widest : needed_rank(variances, widest);
    psd_narrow(kept.at, axes.at, stacked * kept.cols);
    *learned = (psd_learned){psd_take_floats(arena, kept.cols, stack.cols), steps};
    if (learned->map.at)
        psd_float_product(learned->map, PSD_SET, 1, kept, stack, PSD_TN);
    return psd_arena_status(arena);
}
