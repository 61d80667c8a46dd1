/* The comparisons that a claim makes, each with its samples. */
#pragma once

#include "report/claim_spec.h"
#include "report/published.h"

typedef struct {
    char *label;     /* which comparison this is */
    GArray *samples; /* Sample, one for each repeat */
} Evidence;

typedef struct {
    GPtrArray *items; /* Evidence */
    char *lacking;    /* why the claim cannot be judged yet; or NULL */
} Case;

void case_clear(Case *gathered);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Case, case_clear)

/* On `cells`: those of the paper's data, or those of the stand-ins. The caller checks the database.
 */
Case gather_evidence(Database *database, const ClaimSpec *spec, const GPtrArray *cells,
                     const GPtrArray *published);
