/* Marks a short fit by the Brier score of its soft neighbours. Unlike a count of right votes it
 * moves with every row, and unlike a logarithm it is not ruled by a few. */
#include "auto/learner.h"
#include "eval/nearest.h"

#include <math.h>

enum { VOTERS = 5, MOST_NEIGHBOURS = 20 };

/* Squaring a chance doubles its distance, so each neighbour takes one exponential. */
static void mark_row(psd_marks *marks, const psdlab_neighbour *near, size_t count,
                     const uint32_t *classes, uint32_t class) {
    const double first_scale = 1.0 / 32, negligible = 1e-100;
    double all[PSD_TEMPERATURES] = {0}, strangers[PSD_TEMPERATURES] = {0};
    for (size_t k = 0; k < count; k++) {
        double chance = exp(first_scale * (near[0].distance - near[k].distance));
        for (size_t t = 0; t < PSD_TEMPERATURES && chance > negligible; t++, chance *= chance) {
            all[t] += chance;
            strangers[t] += classes[near[k].index] == class ? 0 : chance;
        }
    }
    for (size_t t = 0; t < PSD_TEMPERATURES; t++)
        marks->losses[t] += pow(strangers[t] / all[t], 2);
    marks->right += psd_majority(near, VOTERS, classes) == class;
}

psdlab_status psd_rehearse(psd_marks *marks, psd_subset set, size_t known, const psd_recipe *recipe,
                           size_t rank, psdlab_random random) {
    PSD_ARENA(arena);
    psd_learned learned = {0};
    psdlab_status status = psd_follow_recipe(&learned, &arena, psd_some_rows(set, 0, known), recipe,
                                             rank, true, random);
    if (status)
        return status;
    size_t dim = learned.map.rows, held = set.count - known, k = psd_min(known, MOST_NEIGHBOURS);
    psd_matrix points = psd_take_matrix(&arena, dim, set.count);
    uint32_t *classes = psd_take(&arena, uint32_t, set.count);
    psdlab_neighbour *near = psd_take_items(&arena, held, k, sizeof *near);
    if ((status = psd_arena_status(&arena)) ||
        (status = psd_project_doubles(points, learned.map, set)) ||
        (status = psdlab_nearest(points.at, known, psd_column(points, known), held, dim, k, near)))
        return status;
    for (size_t i = 0; i < set.count; i++)
        classes[i] = psd_class_of(set, i);
    *marks = (psd_marks){0};
    for (size_t i = 0; i < held; i++)
        mark_row(marks, near + i * k, k, classes, classes[known + i]);
    return PSDLAB_OK;
}
