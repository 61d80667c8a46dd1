/* A method learns a factor from a task. To add one, write a file that defines a Method, and name
 * it in registry.c. */
#pragma once

#include "outside/script.h"
#include "psdlab.h"
#include "settings/settings.h"

/* What a kind hands to a method. It holds no label of a test row. */
typedef struct {
    const Settings *settings;
    psdlab_observations observations;
    const uint32_t *classes; /* of the observations' points; NULL in regression */
    psdlab_samples rows;     /* in place of the observations, for `fit_unaided` */
    const double *kernel;    /* the given one, centred, if the method needs it */
    size_t rank;
    psdlab_random random;
    psdlab_monitor monitor;
    /* For an outside method: its command, and the test rows, in case it answers with an embedding.
     */
    const Script *script;
    const double *queries;
    size_t query_count;
} Task;

typedef struct {
    double seconds;
    double *embedding; /* of the training rows and then the queries; NULL if a factor was learned */
} Answer;

typedef struct {
    const char *name, *summary;
    const char *colour; /* in every figure; from Okabe and Ito's or Tol's colour-blind-safe sets */
    const char *kinds;  /* "a|b" */
    const Param *tables[6];
    bool is_identity; /* it has no rank, start or other keys */
    bool needs_full_rank, needs_kernel, needs_classes;
    bool nests_ranks; /* it uses no pairs or start, and a lower rank is its first columns */
    /* Refuses keys that do not suit each other; may be NULL. */
    bool (*check)(const Settings *settings, GError **error);
    /* `factor` holds the start. Without this function the principal directions are the result. */
    psdlab_status (*fit)(const Task *task, double *factor, psdlab_fit_report *report);
    /* In place of `fit`, for a method that takes unscaled points and classes, and needs no start or
     * pairs. It chooses the rank if the task's is 0. */
    psdlab_status (*fit_unaided)(const Task *task, psdlab_auto_metric *metric);
    /* In place of `fit`, for a method that runs elsewhere and takes any key. */
    bool (*delegate)(const Task *task, double *factor, Answer *answer, GError **error);
} Method;

/* Ends with NULL. */
extern const Method *const all_methods[];

/* In any letter case; NULL if there is none. */
const Method *method_find(const char *name);
