#include "methods/epochs.h"

const Param epoch_params[] = {
    {"epochs", PARAM_INTEGER, "10", .help = "passes over the pairs", .min = 1, .max = 1e9},
    {0},
};

psdlab_epoch_options epoch_options(const Task *task) {
    return (psdlab_epoch_options){.epochs = settings_size(task->settings, "epochs"),
                                  .random = task->random,
                                  .monitor = task->monitor};
}
