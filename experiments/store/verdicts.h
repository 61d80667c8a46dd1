/* The stored verdicts behind the view `claims`. */
#pragma once

#include "store/database.h"

/* From best to worst. */
typedef enum { REPRODUCED, INCONCLUSIVE, NOT_REPRODUCED, NOT_RUN } Verdict;

/* A verdict, with the estimate and interval of the comparison that decides; NaN where none does. */
typedef struct {
    Verdict verdict;
    double estimate, ci_low, ci_high;
} Reading;

/* A claim needs this many repeats of a cell, by its index in the plan. */
typedef struct {
    guint cell;
    size_t repeats;
} Need;

typedef struct {
    char *experiment, *claim;
    char *text;                     /* the claim in words */
    char *paper;                    /* that makes it, or NULL */
    char *note, *why_not, *control; /* as the config has them, or NULL */
    char *stand_in;                 /* "digits (stand-in for USPS)"; NULL on the paper's own data */
    bool is_timed;                  /* it is about this machine */

    Reading found;
    bool fell_short;   /* some comparison has an interval, and that does not bear the claim out
                        */
    const char *scope; /* "new data" or "this sample"; NULL unless the data is a file's */
    Reading other;     /* in the other scope, if rows were held out */
    const char *other_scope; /* or NULL */
    size_t repeats;          /* behind the estimate */
    char *wanted;            /* what the estimate is and should be: "difference < 0" */
    char *caveat;            /* what the estimate leaves out, such as diverged repeats; or NULL */
    char *detail;            /* which comparison that is, after any lack */

    char *lack;      /* why it cannot be decided, or NULL */
    bool lacks_data; /* that is a data set */
    Verdict so_far;  /* in spite of that, on the comparisons that can be made */
    GArray *needs;   /* Need: the trials that it waits for */
} Judgement;

void judgement_free(Judgement *judgement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Judgement, judgement_free)

/* The config's reason, if the claim was tried on its own data and fell short; or NULL. */
const char *judgement_why_not(const Judgement *judgement);

const char *verdict_name(Verdict verdict);

/* Those (of char *) whose shown runs have no stored verdicts, or one that waits for trials. */
GPtrArray *experiments_to_judge(Database *database);

/* For a run whose trials have changed. The caller checks the database. */
void store_forget_verdicts(Database *database, int64_t run);

/* Replaces the verdicts of the experiment's shown run by these Judgements. */
bool store_verdicts(Database *database, const char *experiment, const GPtrArray *judgements,
                    GError **error);

/* Keeps, with the claim's own run, its verdict under its control. */
bool store_control(Database *database, int64_t run, const Judgement *control, GError **error);

/* That verdict for a claim of a shown run, as text to free; NULL if its control has not run. */
char *stored_control(Database *database, const Judgement *claim);
