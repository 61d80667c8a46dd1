/* What a [claim NAME] section asks for. docs/claims.md describes the keys. */
#pragma once

#include "report/comparison.h"

typedef enum {
    AGAINST_NUMBER,
    AGAINST_CELLS,
    AGAINST_METRIC, /* another metric of the same trials */
    AGAINST_PUBLISHED,
    AGAINST_CURVE
} Reference;

typedef struct {
    char *experiment, *name;
    const char *text, *metric, *sql, *slope_over; /* the last two may be NULL */
    GStrv only, ours, theirs;                     /* filters; `theirs` only against cells */
    Reference reference;
    const char *other; /* the name of the other metric or curve */
    double number;
    Demand demand;
    GHashTable *keys; /* owns the plain strings above */
} ClaimSpec;

/* Of ClaimSpec, in the config's order; with a NULL experiment, those of every latest run. */
GPtrArray *claim_specs_read(Database *database, const char *experiment);
