#include "auto/learner.h"
#include "base/samples.h"
#include "base/threads.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static psdlab_status learn(psd_learned *learned, psd_ensemble *ensemble, psd_arena *arena,
                           const psd_table *table, size_t rank, psdlab_random random) {
    uint32_t *rows = psd_take(arena, uint32_t, table->count);
    psdlab_status status = psd_arena_status(arena);
    if (status || (status = psd_select_candidates(ensemble, table, rank, random)))
        return status;
    for (uint32_t row = 0; row < table->count; row++)
        rows[row] = row;
    return psd_fit_ensemble(learned, arena, (psd_subset){table, rows, table->count}, ensemble, rank,
                            random);
}

static void describe(char *text, size_t size, const psd_ensemble *ensemble) {
    size_t used = 0;
    snprintf(text, size, "%s",
             ensemble->count ? ensemble->candidates[0]->name : "every column is constant");
    for (size_t c = 0; ensemble->count > 1 && c < ensemble->count && used < size; c++)
        used += (size_t)snprintf(text + used, size - used, "%s%.0f%% %s", c ? ", " : "",
                                 100 * ensemble->weights[c], ensemble->candidates[c]->name);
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
    psd_ensemble ensemble = {.accuracy = NAN};
    psdlab_status status = psd_check_rows(rows);
    if (status || (status = psd_check_shape(rows->dim, psd_max(options->rank, 1))) ||
        (status = psd_make_table(&table, &arena, rows, classes, options->groups, &random)) ||
        (table.dim && (status = learn(&learned, &ensemble, &arena, &table, options->rank, random))))
        return status;

    size_t rank = options->rank ? options->rank : psd_max(learned.map.rows, 1);
    double *factor = calloc(rows->dim, rank * sizeof(double));
    if (!factor)
        return psd_fail(PSDLAB_NO_MEMORY, "out of memory");
    for (size_t k = 0; k < learned.map.rows; k++)
        for (size_t j = 0; j < table.dim; j++)
            factor[k * rows->dim + table.sources[j]] =
                psd_float_column(learned.map, j)[k] * table.scales[j];
    *metric = (psdlab_auto_metric){rank, factor, learned.steps, ensemble.accuracy, ""};
    describe(metric->choices, sizeof metric->choices, &ensemble);
    return PSDLAB_OK;
}
