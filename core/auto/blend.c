/* The recipes' errors differ, so the mean of their metrics beats the one that looked best. A mean
 * of metrics has all their factors side by side; its principal axes bring the rank down again. */
#include "auto/attempts.h"
#include "auto/learner.h"
#include "base/eigen.h"

#include <math.h>

enum { MOST_AXIS_ROWS = 4096 };

typedef struct {
    psd_subset set;
    const psd_choice *choice;
    size_t rank;
    psdlab_random random;
    psd_learned parts[PSD_RECIPES];
    psd_arena arenas[PSD_RECIPES];
} fits;

static void free_fits(fits *f) {
    for (size_t r = 0; r < PSD_RECIPES; r++)
        psd_arena_free(f->arenas + r);
}

static psdlab_status fit_part(void *context, size_t r) {
    fits *f = context;
    return psd_follow_recipe(f->parts + r, f->arenas + r, f->set, f->choice->recipes[r], f->rank,
                             false, f->random);
}

static void stack_parts(psd_floats stack, const fits *f) {
    for (size_t r = 0, first = 0; r < f->choice->count; first += f->parts[r++].map.rows) {
        psd_floats map = f->parts[r].map;
        float scale = (float)sqrt(f->choice->shares[r]);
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

/* A squared distance of 1 changes a neighbour's chance by a factor e, so axes whose variances sum
 * to far less change no neighbours. */
static size_t needed_rank(const double *variances, size_t count) {
    double total = 0, dropped = 0;
    for (size_t k = 0; k < count; k++)
        total += variances[k];
    while (count > 1 && (dropped += variances[count - 1]) <= fmin(0.08, 0.02 * total))
        count--;
    return count;
}

psdlab_status psd_blend_recipes(psd_learned *learned, psd_arena *arena, psd_subset set,
                                const psd_choice *choice, size_t rank, psdlab_random random) {
    PSD_ARENA(scratch);
    __attribute__((cleanup(free_fits)))
    fits f = {.set = set, .choice = choice, .rank = rank, .random = random};
    psdlab_status status = psd_attempt_all(fit_part, &f, choice->count);
    if (status)
        return status;
    size_t stacked = 0, widest = 0, steps = 0;
    for (size_t r = 0; r < choice->count; r++) {
        stacked += f.parts[r].map.rows;
        widest = psd_max(widest, f.parts[r].map.rows);
        steps += f.parts[r].steps;
    }
    psd_floats stack = psd_take_floats(&scratch, stacked, set.table->dim);
    psd_matrix axes = psd_take_matrix(&scratch, stacked, widest);
    psd_floats kept = psd_take_floats(&scratch, stacked, widest);
    double *variances = psd_take(&scratch, double, widest);
    if ((status = psd_arena_status(&scratch)))
        return status;
    stack_parts(stack, &f);
    if ((status = find_axes(axes, variances, stack, psd_some_rows(set, 0, MOST_AXIS_ROWS))))
        return status;
    kept.cols = rank ? widest : needed_rank(variances, widest);
    psd_narrow(kept.at, axes.at, stacked * kept.cols);
    *learned = (psd_learned){psd_take_floats(arena, kept.cols, stack.cols), steps};
    if (learned->map.at)
        psd_float_product(learned->map, PSD_SET, 1, kept, stack, PSD_TN);
    return psd_arena_status(arena);
}
