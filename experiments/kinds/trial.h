/* A trial, and the estimator that it stands for. */
#pragma once

#include "common/outcome.h"
#include "data/dataset.h"
#include "model/estimator.h"

/* All that a result depends on. */
typedef struct {
    const Settings *problem; /* the keys of [data], [constraints] and [score] */
    const Dataset *dataset;  /* NULL for synthetic data */
    const Method *method;
    const Settings *settings; /* the method's */
    const void *script;       /* of an outside method */
    uint64_t seed;
    size_t repeat;      /* from 1 */
    const char *origin; /* of the method's section, for messages */
} Trial;

/* Methods that share a seed and a repeat draw the same numbers for the same purpose. */
psdlab_random trial_stream(const Trial *trial, const char *purpose, size_t index);

/* What this process's trials have prepared. */
Cache *trial_cache(void);

/* Names the trial's data in that cache. It may be the same in all repeats. */
char *trial_data_key(const Trial *trial, bool is_for_all_repeats);

/* The `rank` key of synthetic data, resolved. */
size_t synthetic_rank(const Trial *trial);

Estimator trial_estimator(const Trial *trial, const Learner *learner);

/* Refuses a trial whose arrays, of `numbers` doubles in all, cannot fit in memory. */
bool check_memory(const Trial *trial, double numbers, GError **error);

/* How many of the largest trial checked so far fit in memory side by side; at least 1. */
size_t trials_that_fit(void);
