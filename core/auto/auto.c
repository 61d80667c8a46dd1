#include "auto/contest.h"
#include "base/samples.h"
#include "base/threads.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static psdlab_status learn_classes(psd_winner *winner, psd_arena *arena, psd_subset set,
                                   size_t rank, psdlab_random random) {
    psdlab_status status = psd_select_candidates(&winner->ensemble, set, rank, random);
    winner->share = 1;
    winner->accuracy = winner->ensemble.accuracy;
    return status ? status
                  : psd_fit_ensemble(&winner->learned, arena, set, &winner->ensemble, rank, random);
}

static psdlab_status learn_from_labels(psd_winner *winner, psd_arena *arena, const psd_table *table,
                                       size_t rank, psdlab_random random) {
    bool are_small = false;
    psd_subset all = {0};
    psd_links links = {0};
    psdlab_status status = psd_has_small_classes(&are_small, table);
    if (status || (status = are_small ? psd_link_classes(&links, arena, table, &random)
                                      : psd_keep_classes(&all, arena, table, 1)))
        return status;
    return are_small ? psd_hold_contest(winner, arena, &links, rank, random)
                     : learn_classes(winner, arena, all, rank, random);
}

/* Pairs that join the rows into a few large classes are as good as labels. */
static psdlab_status learn_from_pairs(psd_winner *winner, psd_arena *arena, const psd_table *table,
                                      psd_given_pairs given, size_t rank, psdlab_random random) {
    psd_subset large = {0};
    psd_links links = {0};
    psdlab_status status = psd_link_pairs(&links, arena, table, given, &random);
    if (status || (status = psd_find_large_classes(&large, arena, &links)))
        return status;
    return large.count ? learn_classes(winner, arena, large, rank, random)
                       : psd_hold_contest(winner, arena, &links, rank, random);
}

static void describe(char *text, size_t size, const psd_winner *winner) {
    const psd_ensemble *ensemble = &winner->ensemble;
    size_t used = 0, count = winner->share == 1 ? ensemble->count : 0;
    if (winner->share > 0 && winner->share < 1)
        snprintf(text, size, "%.0f%% %s, %.0f%% NCA", 100 * (1 - winner->share), winner->name,
                 100 * winner->share);
    else
        snprintf(text, size, "%s", count ? ensemble->candidates[0]->name : winner->name);
    for (size_t c = 0; count > 1 && c < count && used < size; c++)
        used += (size_t)snprintf(text + used, size - used, "%s%.0f%% %s", c ? ", " : "",
                                 100 * ensemble->weights[c], ensemble->candidates[c]->name);
}

/* `given` is NULL unless the classes are the components of its pairs. */
static psdlab_status learn(psdlab_auto_metric *metric, const psdlab_samples *rows,
                           psd_labels labels, const psd_given_pairs *given,
                           const psdlab_auto_options *options) {
    PSD_ARENA(arena);
    PSD_KEEP_THREADS;
    psdlab_random random = options->random;
    psd_table table = {0};
    psd_winner winner = {.name = "every column is constant", .accuracy = NAN};
    psdlab_status status = psd_check_shape(rows->dim, psd_max(options->rank, 1));
    if (status || (status = psd_make_table(&table, &arena, rows, labels, &random)))
        return status;
    if (table.dim)
        status = given ? learn_from_pairs(&winner, &arena, &table, *given, options->rank, random)
                       : learn_from_labels(&winner, &arena, &table, options->rank, random);
    if (status)
        return status;

    psd_floats map = winner.learned.map;
    size_t rank = options->rank ? options->rank : psd_max(map.rows, 1);
    double *factor = calloc(rows->dim, rank * sizeof(double));
    if (!factor)
        return psd_fail(PSDLAB_NO_MEMORY, "out of memory");
    for (size_t k = 0; k < map.rows; k++)
        for (size_t j = 0; j < table.dim; j++)
            factor[k * rows->dim + table.sources[j]] =
                psd_float_column(map, j)[k] * table.scales[j];
    *metric = (psdlab_auto_metric){rank, factor, winner.learned.steps, winner.accuracy, ""};
    describe(metric->choices, sizeof metric->choices, &winner);
    return PSDLAB_OK;
}

psdlab_status psdlab_auto(const psdlab_samples *rows, const uint32_t *classes,
                          const psdlab_auto_options *options, psdlab_auto_metric *metric) {
    *metric = (psdlab_auto_metric){.accuracy = NAN};
    if (!classes)
        return psd_invalid("classes is NULL");
    psdlab_status status = psd_check_rows(rows);
    return status
               ? status
               : learn(metric, rows, (psd_labels){classes, options->groups, NULL}, NULL, options);
}

static psdlab_status check_pairs(psd_given_pairs given) {
    if (!given.pairs || !given.relations || !given.count || given.count > UINT32_MAX)
        return psd_invalid("there must be from 1 to 2^32 - 1 pairs, with their relations");
    for (size_t p = 0; p < given.count; p++) {
        if (given.pairs[p].first >= given.row_count || given.pairs[p].second >= given.row_count)
            return psd_invalid("a pair names a row that does not exist");
        if (given.relations[p] != PSDLAB_AT_MOST && given.relations[p] != PSDLAB_AT_LEAST)
            return psd_invalid("a relation is neither PSDLAB_AT_MOST nor PSDLAB_AT_LEAST");
    }
    return PSDLAB_OK;
}

psdlab_status psdlab_auto_pairs(const psdlab_samples *rows, const psdlab_pair *pairs,
                                const int8_t *relations, size_t pair_count,
                                const psdlab_auto_options *options, psdlab_auto_metric *metric) {
    *metric = (psdlab_auto_metric){.accuracy = NAN};
    psdlab_status status = psd_check_rows(rows);
    if (status)
        return status;
    PSD_ARENA(arena);
    psd_given_pairs given = {pairs, relations, pair_count, rows->count};
    uint32_t *components = psd_take(&arena, uint32_t, rows->count);
    bool *is_paired = psd_take(&arena, bool, rows->count);
    if ((status = check_pairs(given)) || (status = psd_arena_status(&arena)))
        return status;
    psd_find_components(components, is_paired, given);
    return learn(metric, rows, (psd_labels){components, options->groups, is_paired}, &given,
                 options);
}
