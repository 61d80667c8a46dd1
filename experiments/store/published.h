/* The values that a paper gives for an experiment's cells. */
#pragma once

#include "store/cells.h"

typedef struct {
    int64_t cell; /* 0 if the run has no such setting */
    char *filter; /* "KEY=VALUE, ...": the settings that it is for */
    char *metric;
    double value, error_bar; /* the second is NaN if the paper has none */
} Published;

/* Of Published, from the latest run. database_check() tells whether it is complete. */
GPtrArray *published_read(Database *database, const char *experiment);

/* NULL if there is none. A stand-in has none. */
const Published *published_for(const GPtrArray *published, const StoredCell *cell,
                               const char *metric);
