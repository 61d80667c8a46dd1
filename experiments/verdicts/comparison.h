/* The verdict on one comparison: its confidence interval, set against what a claim allows. */
#pragma once

#include "store/verdicts.h"
#include "verdicts/median.h"

typedef struct {
    Measure measure;
    double low, high; /* the estimate must lie between them; either may be infinite */
    bool strict;      /* and not on them */
    bool is_relative; /* they come from a margin in percent, which suits a negative reference too */
} Demand;

/* How the 5% of error is shared out (Bonferroni). */
typedef struct {
    size_t looks;       /* at growing numbers of repeats, each of which may decide */
    size_t comparisons; /* of the claim, each of which may refute it */
} Multiplicity;

typedef struct {
    Verdict verdict;
    Interval interval; /* at 95% over all the looks */
    Demand demand;     /* as it applies to these samples */
    double slack;      /* from the interval to the nearer limit; negative if it is past it */
    Infinities worst;  /* if there are any, the interval is for the median */
} Finding;

Finding compare_samples(const Samples *samples, Demand demand, Scope scope, Multiplicity shares);

/* As in "ratio < 0.01". */
char *demand_describe(Demand demand, const char *metric);
