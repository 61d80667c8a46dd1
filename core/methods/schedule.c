#include "methods/schedule.h"

const Param decay_params[] = {
    {"alpha", PARAM_REAL, "0.5", .help = "step n is c n^-alpha", .min = 0, .max = 1,
     .when = "c!=search"},
    {"t0", PARAM_REAL, NULL, .help = "delays the decay: the step is c (1 + epochs/t0)^-alpha",
     .min = 1e-12, .max = 1e12, .when = "c!=search"},
    {0},
};

psdlab_schedule read_schedule(const Settings *settings, double steps_per_epoch) {
    double t0 = settings_real_or(settings, "t0", 0);
    return (psdlab_schedule){.c = settings_real_or(settings, "c", 1),
                             .alpha = settings_real(settings, "alpha"),
                             .delay = t0 > 0 ? t0 * fmax(steps_per_epoch, 1) : 1};
}

psdlab_average read_average(const Settings *settings, psdlab_average otherwise) {
    static const char *const words[] = {"none", "all", "tail"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (settings_is(settings, "average", words[i]))
            return (psdlab_average)i;
    return otherwise;
}
