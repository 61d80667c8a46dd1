/* A kind of experiment: one trial in, metrics out. It knows neither SQLite nor gnuplot. */
#pragma once

#include "kinds/source_keys.h"
#include "kinds/trial.h"

typedef struct {
    const char *section;
    const Param *params;
} ParamGroup;

typedef struct {
    const char *name, *summary;
    LabelType (*label_type)(const Settings *problem); /* NULL if labels are always classes */
    ParamGroup groups[16];
    const char *metrics[6];        /* of every trial, the main one first */
    const char *extra_metrics[10]; /* of some */
    const char *shapes[8];
    /* What its trials' estimators learn, and the sizes of the rows that they are given. */
    const Learner *learner;
    Rows (*shape)(const Trial *trial);
    /* Refuses, before any work, settings that do not suit each other or the data. */
    bool (*check)(const Trial *trial, GError **error);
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

/* Adds to `notes` what will be lossy or very slow in the trial. */
void kind_warn(const Kind *kind, const Trial *trial, GPtrArray *notes);

/* Runs one trial, or several if the kind runs them together. An error, or a result that is not
 * finite, becomes a status. */
void kind_run(const Kind *kind, const Trial *trials, Outcome *outcomes, size_t count);
