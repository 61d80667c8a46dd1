#include "sgd/schedule.h"

#include <math.h>

psdlab_status psd_check_schedule(psdlab_schedule schedule) {
    if (!(schedule.c > 0 && isfinite(schedule.c)))
        return psd_invalid("the schedule's c must be positive");
    if (!(schedule.alpha >= 0 && schedule.alpha <= 1))
        return psd_invalid("the schedule's alpha must be between 0 and 1");
    return schedule.delay > 0 ? PSDLAB_OK : psd_invalid("the schedule's delay must be positive");
}

double psd_step_size(psdlab_schedule schedule, size_t n) {
    double time = 1 + (double)(n - 1) / schedule.delay;
    if (schedule.alpha == 0.5)
        return schedule.c / sqrt(time);
    return schedule.alpha == 1 ? schedule.c / time : schedule.c * pow(time, -schedule.alpha);
}

size_t psd_iterates_skipped(psdlab_average average, size_t total) {
    return average == PSDLAB_AVERAGE_ALL ? 0 : average == PSDLAB_AVERAGE_TAIL ? total / 2 : total;
}
