/* The comparisons that a claim makes among an experiment's settings. */
#pragma once

#include "store/published.h"
#include "verdicts/claim_spec.h"

/* A claim on some of the cells: those of the paper's data, or those of one stand-in. */
typedef struct {
    Database *database;
    const ClaimSpec *spec;
    const GPtrArray *cells, *published;
    char *const *only, *const *ours; /* the claim's filters, as they apply to these cells */
} Inquiry;

typedef struct {
    GPtrArray *cells;         /* all whose trials it needs; ours comes first */
    const StoredCell *theirs; /* NULL against a number */
    double number;            /* the published value, or the bound at `step` */
    double target;            /* the value to reach */
    int64_t step;
} Comparison;

typedef struct {
    GPtrArray *comparisons; /* Comparison */
    GPtrArray *unbounded;   /* the cells whose bound says nothing at any step */
    GPtrArray *unmeasured;  /* the cells that are left out for lack of the metric or the bound */
    const StoredCell *unpaired; /* the first selected cell that has no other side, or NULL */
    size_t empty_bounds;        /* comparisons that are left out for that, over all cells */
} Selection;

void selection_clear(Selection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Selection, selection_clear)

/* The caller checks the database. */
Selection select_comparisons(const Inquiry *inquiry);

/* A condition of the claim's filters that no setting meets, or NULL. */
const char *unmet_condition(const Inquiry *inquiry, const Selection *selection);

/* Names a selected setting without its other side, or a published value that the claim is about and
 * no setting has. NULL if there is neither. */
char *describe_unpaired(const Inquiry *inquiry, const Selection *selection);

/* Which comparison this is, in words. */
char *comparison_label(const Inquiry *inquiry, const Comparison *comparison);
