/* A kind of experiment: one trial in, metrics out. It knows neither SQLite nor gnuplot. */
#pragma once

#include "common/outcome.h"
#include "data/dataset.h"
#include "methods/method.h"

/* All that a result depends on. */
typedef struct {
    const Settings *problem; /* the keys of [data], [constraints] and [score] */
    const Dataset *dataset;  /* NULL for synthetic data */
    const Method *method;
    const Settings *settings; /* the method's */
    const Script *script;     /* of an outside method */
    uint64_t seed;
    size_t repeat;      /* from 1 */
    const char *origin; /* of the method's section, for messages */
} Trial;

typedef struct {
    const char *section;
    const Param *params;
    bool for_fitting; /* of [method]: not offered to a method that is its start */
} ParamGroup;

typedef struct {
    const char *name, *summary;
    LabelType (*label_type)(const Settings *problem); /* NULL if labels are always classes */
    ParamGroup groups[16];
    const char *metrics[6];        /* of every trial, the main one first */
    const char *extra_metrics[10]; /* of some */
    const char *shapes[8];
    bool takes_sparse_rows;
    /* Refuses, before any work, settings that do not suit each other or the data. */
    bool (*check)(const Trial *trial, GError **error);
    /* Says why a default makes the trial very slow, or returns NULL. May be NULL itself. */
    char *(*warning)(const Trial *trial);
    bool (*run)(const Trial *trial, Outcome *outcome, GError **error);
    /* In place of `run`, where trials of one problem gain from going together. */
    bool (*run_together)(const Trial *trials, Outcome *outcomes, size_t count, GError **error);
} Kind;

/* Ends with NULL. */
extern const Kind *const all_kinds[];

/* Adds the names of all its metrics to `names`. */
void kind_add_metrics(const Kind *kind, GPtrArray *names);

/* Checks the trial with each candidate of its tuned keys. */
bool kind_check(const Kind *kind, const Trial *trial, GError **error);

/* Runs one trial, or several if the kind runs them together. An error, or a result that is not
 * finite, becomes a status. */
void kind_run(const Kind *kind, const Trial *trials, Outcome *outcomes, size_t count);

/* Methods that share a seed and a repeat draw the same numbers for the same purpose. */
psdlab_random trial_stream(const Trial *trial, const char *purpose, size_t fold);

/* Turns a failed library call into an error. */
bool library_ok(psdlab_status status, GError **error);

/* Refuses a trial whose arrays, of `numbers` doubles in all, cannot fit in memory. */
bool check_memory(const Trial *trial, double numbers, GError **error);

/* How many of the largest trial checked so far fit in memory side by side; at least 1. */
size_t trials_that_fit(void);
