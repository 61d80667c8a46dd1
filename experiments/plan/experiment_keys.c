#include "plan/experiment_keys.h"

#include "settings/values.h"

const Param experiment_params[] = {
    {"name", PARAM_TEXT, NULL, .help = "in the database; the file's name by default"},
    {"kind", PARAM_TEXT, NULL, .help = "the kind of experiment"},
    {"title", PARAM_TEXT, NULL, .help = "one line on what it shows"},
    {"paper", PARAM_TEXT, NULL,
     .help = "that makes its claims; each paper's verdicts are counted apart"},
    {"seed", PARAM_INTEGER, "1", .help = "of every random stream", .min = 0,
     .max = 999999999999999},
    {"time_limit", PARAM_REAL, NULL, .help = "seconds after which a trial is stopped and fails",
     .min = 1e-3, .max = 1e9},
    {"repeats", PARAM_INTEGER, "1", .help = "independent repeats of each setting", .min = 1,
     .max = MAX_TRIALS},
    {"repeat_budget", PARAM_INTEGER, NULL,
     .help = "the repeats of undecided comparisons are doubled, up to this many", .min = 1,
     .max = MAX_TRIALS},
    {0},
};
