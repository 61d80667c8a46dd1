#include "kinds/controls.h"

const Param shuffle_params[] = {
    {"shuffle_labels", PARAM_WORD, "no",
     .help = "of the training rows, so that there is nothing to learn", .words = "no|yes"},
    {0},
};

void shuffle_labels(const Part *part, psdlab_random random) {
    g_autofree uint32_t *order = g_new(uint32_t, part->rows);
    psdlab_random_order(&random, (uint32_t)part->rows, order);
    g_autofree uint32_t *classes = g_memdup2(part->classes, part->rows * sizeof *classes);
    g_autofree double *targets = g_memdup2(part->targets, part->rows * sizeof *targets);
    for (size_t i = 0; i < part->rows; i++) {
        if (classes)
            part->classes[i] = classes[order[i]];
        else
            part->targets[i] = targets[order[i]];
    }
}
