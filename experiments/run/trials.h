/* Does jobs on the workers, and stores their outcomes. */
#pragma once

#include "run/jobs.h"

/* Runs that have begun. */
typedef struct {
    const GPtrArray *plans;
    const int64_t *runs; /* of each plan */
    Database *database;
    size_t workers;
    size_t failures; /* trials so far; one that fails does not stop the others */
} Work;

/* The jobs' plans must have their data. */
bool run_trials(Work *work, const GArray *jobs, GError **error);
