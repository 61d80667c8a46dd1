/* Scores a quick fit by the Brier score of its NCA probabilities. Unlike accuracy it changes with
 * every row, and unlike the log loss it is not dominated by a few. */
#include "auto/learner.h"
#include "eval/neighbour_list.h"

#include <math.h>

enum { KNN_NEIGHBOURS = 5, MOST_NEIGHBOURS = 20 };

/* Squaring exp(−d) doubles d, so one exponential for each neighbour serves all temperatures. */
static void score_row(psd_scores *scores, const psdlab_neighbour *near, size_t count,
                      const uint32_t *classes, uint32_t class) {
    const double first_scale = 1.0 / 32, negligible = 1e-100;
    double all[PSD_TEMPERATURES] = {0}, other_classes[PSD_TEMPERATURES] = {0};
    for (size_t k = 0; k < count; k++) {
        double weight = exp(first_scale * (near[0].distance - near[k].distance));
        for (size_t t = 0; t < PSD_TEMPERATURES && weight > negligible; t++, weight *= weight) {
            all[t] += weight;
            other_classes[t] += classes[near[k].index] == class ? 0 : weight;
        }
    }
    for (size_t t = 0; t < PSD_TEMPERATURES; t++)
        scores->losses[t] += pow(other_classes[t] / all[t], 2);
    scores->correct += psd_majority(near, KNN_NEIGHBOURS, classes) == class;
}

psdlab_status psd_validate(psd_scores *scores, psd_subset set, size_t training,
                           const psd_candidate *candidate, size_t rank, psdlab_random random) {
    PSD_ARENA(arena);
    psd_learned learned = {0};
    psdlab_status status = psd_fit_candidate(&learned, &arena, psd_some_rows(set, 0, training),
                                             candidate, rank, true, random);
    if (status)
        return status;
    size_t dim = learned.map.rows, held = set.count - training,
           k = psd_min(training, MOST_NEIGHBOURS);
    psd_matrix points = psd_take_matrix(&arena, dim, set.count);
    uint32_t *classes = psd_take(&arena, uint32_t, set.count);
    psdlab_neighbour *near = psd_take_items(&arena, held, k, sizeof *near);
    if ((status = psd_arena_status(&arena)) ||
        (status = psd_project_doubles(points, learned.map, set)) ||
        (status =
             psdlab_nearest(points.at, training, psd_column(points, training), held, dim, k, near)))
        return status;
    for (size_t i = 0; i < set.count; i++)
        classes[i] = psd_class_of(set, i);
    *scores = (psd_scores){0};
    for (size_t i = 0; i < held; i++)
        score_row(scores, near + i * k, k, classes, classes[training + i]);
    return PSDLAB_OK;
}
