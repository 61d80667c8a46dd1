/* One comparison over paired repeats: a confidence interval, set against what a claim allows. */
#pragma once

#include "store/verdicts.h"

typedef enum { OF_VALUE, OF_DIFFERENCE, OF_RATIO } Measure;

typedef struct {
    Measure measure;
    double low, high; /* the estimate must lie between them; either may be infinite */
    bool strict;      /* and not on them */
} Demand;

/* A failed trial has the worst value there is: infinity, of the sign that is bad for its metric. */
typedef struct {
    double ours, theirs;
} Sample;

typedef struct {
    Verdict verdict;
    double estimate, ci_low, ci_high;
    double slack;    /* from the interval to the nearer limit; negative if it is past it */
    size_t failures; /* repeats that failed, to the claim's cost */
} Comparison;

/* `samples` is of Sample. The interval is Student's, at 95%. A claim that makes `family`
 * comparisons is refuted only by one that is still outside at a level shared among them. */
Comparison compare_samples(const GArray *samples, Demand demand, size_t family);

/* As in "ratio < 0.01". */
char *demand_describe(Demand demand, const char *metric);
