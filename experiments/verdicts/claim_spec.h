/* What a [claim NAME] section asks for. docs/claims.md describes the keys. */
#pragma once

#include "verdicts/comparison.h"

typedef enum {
    AGAINST_NUMBER,
    AGAINST_CELLS,
    AGAINST_METRIC, /* another metric of the same trials */
    AGAINST_PUBLISHED,
    AGAINST_CURVE
} Reference;

typedef struct {
    char *experiment, *name;
    const char *text, *metric;
    const char *sql, *slope_over; /* or NULL */
    GStrv only, ours, theirs;     /* filters; `theirs` only against cells */
    GStrv reach;                  /* values of the metric; the claim is on the cost to each */
    const char *reach_in;         /* that cost: seconds, passes or steps */
    Scope scope;
    bool needs_new_data; /* the config itself asks for that scope */
    Reference reference;
    const char *other; /* the name of the other metric or curve */
    double number;
    Demand demand;
    GHashTable *keys; /* owns the plain strings above */
} ClaimSpec;

/* NULL if the claim lacks the key. */
const char *claim_key(const ClaimSpec *spec, const char *key);

/* Whether it rests on measured times, which differ between machines and runs. */
bool claim_is_timed(const ClaimSpec *spec);

/* Of ClaimSpec, in the config's order; with a NULL experiment, those of every latest run. */
GPtrArray *claim_specs_read(Database *database, const char *experiment);
