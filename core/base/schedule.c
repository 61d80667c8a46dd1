#include "base/schedule.h"

#include "base/kernels.h"

#include <math.h>

psdlab_status psd_check_schedule(psdlab_schedule schedule) {
    if (!(schedule.c > 0 && isfinite(schedule.c)))
        return psd_invalid("the schedule's c must be positive");
    if (!(schedule.alpha >= 0 && schedule.alpha <= 1))
        return psd_invalid("the schedule's alpha must be between 0 and 1");
    return schedule.delay > 1e-100 ? PSDLAB_OK
                                   : psd_invalid("the schedule's delay must be positive");
}

void psd_decays(double *out, psdlab_schedule schedule, size_t steps_before, size_t count) {
    psd_kernels->decays(out, schedule.alpha, schedule.delay, steps_before, count);
}

double psd_step_size(psdlab_schedule schedule, size_t n) {
    double decay = 1;
    psd_decays(&decay, schedule, n - 1, 1);
    return schedule.c * decay;
}

size_t psd_iterates_skipped(psdlab_average average, size_t total) {
    return average == PSDLAB_AVERAGE_ALL ? 0 : average == PSDLAB_AVERAGE_TAIL ? total / 2 : total;
}
