#include "methods/sgd.h"

#include "methods/schedule.h"

static const Param params[] = {
    {"c", PARAM_REAL, "auto",
     .help = "the first step; auto is one over a typical curvature; search picks it on trial runs",
     .min = DBL_MIN, .max = INFINITY, .words = "auto|search"},
    {"alpha", PARAM_REAL, "0.5", .help = "step n is c n^-alpha", .min = 0, .max = 1},
    {"t0", PARAM_REAL, NULL, .help = "delays the decay by this many passes over the rows",
     .min = 1e-12, .max = 1e12},
    {"average", PARAM_WORD, "none", .help = "of the iterates; tail is their second half",
     .words = AVERAGE_WORDS},
    {"radius", PARAM_REAL, NULL, .help = "of a ball to project each iterate on", .min = DBL_MIN,
     .max = INFINITY},
    {0},
};

psdlab_sgd_setting read_sgd_setting(const Settings *settings, double automatic_c, size_t rows) {
    psdlab_sgd_setting setting = {read_schedule(settings, (double)rows),
                                  read_average(settings, PSDLAB_AVERAGE_NONE),
                                  settings_real_or(settings, "radius", 0)};
    setting.schedule.c = settings_real_or(settings, "c", automatic_c);
    return setting;
}

const Method sgd_method = {
    .name = "sgd",
    .summary = "stochastic gradient descent, with Polyak-Ruppert averaging",
    .kinds = "sgd|metric",
    .input = INPUT_STREAM,
    .rank = RANK_NONE,
    .tables = {params},
    .fit = fit_linear_model,
};
