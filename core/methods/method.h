/* A method learns a factor from a task. To add one, write a file that defines a Method, and name it
 * in registry.c. It then works in configs, in `psdlab fit`, from C and from Python. */
#pragma once

#include "preprocess/standardise.h"
#include "settings/settings.h"

/* What the estimator prepares for a method. */
typedef enum {
    INPUT_OBSERVATIONS, /* a start, and scaled rows with their targets or with bounds on pairs */
    INPUT_CLASSES,      /* a start, and scaled rows with their classes */
    INPUT_POINTS,       /* a start, and scaled rows whose labels it does not use */
    INPUT_KERNEL,       /* observations, and the whole kernel between the rows */
    INPUT_ALL,          /* all of these and the queries, for a method that runs elsewhere */
    INPUT_RAW,          /* unscaled rows, dense or sparse, with their classes */
    INPUT_STREAM,       /* standardised samples, a chunk at a time */
    INPUT_NONE          /* nothing, since the principal directions are the result */
} MethodInput;

typedef enum {
    RANK_ANY,
    RANK_FULL,   /* that of the data */
    RANK_NESTED, /* any; a lower one gives the first columns of a higher one, for the same work */
    RANK_CHOSEN, /* by the method, unless it is given */
    RANK_NONE    /* it has no such key */
} RankRule;

/* It holds no label of a test row. */
typedef struct {
    const Settings *settings;
    const Rows *rows;
    psdlab_observations observations;
    const double *kernel; /* centred */
    Standardiser *samples;
    const Rows *queries; /* the test rows, if the method may answer with their embedding */
    const void *context; /* from whoever made the estimator */
    psdlab_random random;
    psdlab_monitor monitor;
} Task;

typedef struct {
    size_t rank;    /* with RANK_CHOSEN, 0 leaves it to the method */
    double *factor; /* holds the start; a method that takes none allocates it */
    psdlab_fit_report report;
    char remarks[192]; /* on what it chose */

    /* From a method that ran elsewhere: its time, and perhaps the embedding of the training rows
     * and then the queries, in place of a factor. */
    double seconds;
    double *embedding;
} Solution;

typedef struct {
    const char *name, *summary;
    const char *kinds; /* "a|b" */
    MethodInput input;
    RankRule rank;
    const Param *tables[6];
    bool (*fit)(const Task *task, Solution *solution, GError **error); /* none for INPUT_NONE */
} Method;

static inline bool method_takes_start(const Method *method) {
    return method->input <= INPUT_ALL;
}

static inline bool method_is_identity(const Method *method) {
    return method->input == INPUT_NONE && method->rank == RANK_NONE;
}

/* Ends with NULL. */
extern const Method *const all_methods[];

/* In any letter case; NULL if there is none. */
const Method *method_find(const char *name);

bool method_has_key(const Method *method, const char *key);
