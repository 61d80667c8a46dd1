#include "kinds/sgd/theory.h"

#include <math.h>

static void add_if_known(Outcome *outcome, const char *curve, size_t step, double value) {
    if (isfinite(value))
        outcome_add_curve_point(outcome, curve, step, 0, value);
}

void add_theorem_curves(Outcome *outcome, const SgdProblem *problem, psdlab_sgd_setting setting,
                        const GArray *checkpoints) {
    const psdlab_sgd_constants *constants = &problem->constants;
    psdlab_schedule schedule = setting.schedule;
    bool last_iterate = setting.average == PSDLAB_AVERAGE_NONE;
    bool has_limit = setting.average == PSDLAB_AVERAGE_ALL && schedule.alpha > 0 &&
                     schedule.alpha < 1 &&
                     (setting.radius == 0 || setting.radius > constants->optimum_norm);
    /* f − f* ≤ (L/2) ‖θ − θ*‖², with equality for θ²/2. */
    double to_excess = constants->smoothness / 2, recursion = constants->start_distance;
    for (size_t c = 0, before = 0; c < checkpoints->len; c++) {
        size_t n = g_array_index(checkpoints, size_t, c);
        if (last_iterate && setting.radius == 0)
            add_if_known(outcome, "theorem1", n,
                         to_excess * psdlab_theorem1(constants, schedule, n));
        if (last_iterate && setting.radius > 0) {
            recursion = psdlab_theorem2(constants, schedule, setting.radius, before, recursion, n);
            add_if_known(outcome, "theorem2", n, to_excess * recursion);
        }
        if (has_limit)
            add_if_known(outcome, "theorem3", n, constants->trace / (2 * (double)n));
        before = n;
    }
}

void add_guaranteed_slope(Outcome *outcome, const SgdProblem *problem, psdlab_sgd_setting setting) {
    double rate = psdlab_guaranteed_rate(&problem->constants, setting.schedule.alpha,
                                         setting.average == PSDLAB_AVERAGE_ALL);
    if (!isnan(rate) && setting.average != PSDLAB_AVERAGE_TAIL)
        outcome_add_metric(outcome, "guaranteed_slope", -rate);
}
