/* The range within which a column's values are believed. */
#pragma once

#include "preprocess/rows.h"

/* One that is all zeros believes every value. */
typedef struct {
    double *low, *high;
    bool drops;     /* a value beyond them counts as missing, and is not moved to the limit */
    bool has_codes; /* over 2% of some column lay far beyond them when they were learnt */
} Limits;

bool limits_init(Limits *limits, size_t dim, GError **error);
void limits_clear(Limits *limits);

/* With `drops` they are wide, and spare any tail that thins out gradually. Without it they are
 * some 7 standard deviations of a normal column. Very wide sparse rows get none. */
bool limits_learn(Limits *limits, const Rows *rows, bool drops, GError **error);

/* NaN stays as it is. A value that is ten times the range beyond it is missing in any case. */
static inline double limited(const Limits *limits, size_t j, double x) {
    if (!limits->low)
        return x;
    double inside = x < limits->low[j] ? limits->low[j] : x > limits->high[j] ? limits->high[j] : x;
    double margin = limits->drops ? 0 : 10 * (limits->high[j] - limits->low[j]);
    return fabs(x - inside) > margin ? NAN : inside;
}
