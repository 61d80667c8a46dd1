#include "auto/learner.h"
#include "base/threads.h"
#include "sgd/samples.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static psdlab_status learn(psd_learned *learned, psd_choice *choice, psd_arena *arena,
                           const psd_table *table, size_t rank, psdlab_random random) {
    uint32_t *rows = psd_take(arena, uint32_t, table->count);
    psdlab_status status = psd_arena_status(arena);
    if (status || (status = psd_choose_recipe(choice, table, rank, random)))
        return status;
    for (uint32_t row = 0; row < table->count; row++)
        rows[row] = row;
    return psd_follow_recipe(learned, arena, (psd_subset){table, rows, table->count},
                             choice->recipe, rank, false, random);
}

psdlab_status psdlab_auto(const psdlab_samples *rows, const uint32_t *classes,
                          const psdlab_auto_options *options, psdlab_auto_metric *metric) {
    *metric = (psdlab_auto_metric){.accuracy = NAN};
    if (!classes)
        return psd_invalid("classes is NULL");
    PSD_ARENA(arena);
    PSD_KEEP_THREADS;
    psdlab_random random = options->random;
    psd_table table = {0};
    psd_learned learned = {0};
    psd_choice choice = {NULL, NAN};
    psdlab_status status = psd_check_rows(rows);
    if (status || (status = psd_check_shape(rows->dim, psd_max(options->rank, 1))) ||
        (status = psd_make_table(&table, &arena, rows, classes, &random)) ||
        (table.dim && (status = learn(&learned, &choice, &arena, &table, options->rank, random))))
        return status;

    size_t rank = options->rank ? options->rank : psd_max(learned.map.rows, 1);
    double *factor = calloc(rows->dim, rank * sizeof(double));
    if (!factor)
        return psd_fail(PSDLAB_NO_MEMORY, "out of memory");
    for (size_t k = 0; k < learned.map.rows; k++)
        for (size_t j = 0; j < table.dim; j++)
            factor[k * rows->dim + table.sources[j]] =
                psd_float_column(learned.map, j)[k] * table.scales[j];
    *metric = (psdlab_auto_metric){rank, factor, learned.steps, choice.accuracy, ""};
    snprintf(metric->choices, sizeof metric->choices, "%s",
             choice.recipe ? choice.recipe->name : "every column is constant");
    return PSDLAB_OK;
}
