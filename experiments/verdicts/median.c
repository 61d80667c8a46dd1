#include "verdicts/median.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

Infinities infinities_of(const Samples *samples) {
    Infinities count = {0};
    for (guint i = 0; i < samples->values->len; i++) {
        Sample sample = g_array_index(samples->values, Sample, i);
        count.ours += isinf(sample.ours) != 0;
        count.theirs += isinf(sample.theirs) != 0;
        count.both += isinf(sample.ours) && sample.ours == sample.theirs;
    }
    return count;
}

/* An infinity is beyond every ratio, on the side to which the reference's sign turns it. */
static double ratio_of(Sample sample, double sign, bool is_positive) {
    if (isfinite(sample.ours) && isfinite(sample.theirs))
        return sample.ours == sample.theirs ? 1 : sign * sample.ours / fabs(sample.theirs);
    double ratio = sign * (sample.ours - sample.theirs);
    return is_positive ? fmax(ratio, 0) : ratio;
}

/* The k-th lowest of n values is above their median if fewer than k fall below it. This is the
 * highest k for which that has at most the probability `tail`, or 0. */
static size_t outer_rank(size_t count, double tail) {
    unsigned rank = 0;
    while (count && gsl_cdf_binomial_P(rank, 0.5, (unsigned)count) <= tail)
        rank++;
    return rank;
}

/* Repeats on the same rows share their luck, which only the finite ones can show. So a limit that
 * comes from such a repeat is at least as far out as their own interval's. */
static void allow_for_new_data(Interval *interval, Interval of_finite, double least) {
    if (interval->low > least && isfinite(interval->low))
        interval->low = isnan(of_finite.low) ? least : fmin(interval->low, of_finite.low);
    if (interval->high > least && isfinite(interval->high))
        interval->high = isnan(of_finite.high) ? INFINITY : fmax(interval->high, of_finite.high);
}

Interval median_interval(const Samples *samples, Measure measure, Scope scope, double tail) {
    Interval of_finite = interval_of(samples, measure, scope, tail);
    double sign = of_finite.reference < 0 ? -1 : 1;
    g_autofree double *values = g_new(double, samples->values->len);
    size_t count = 0;
    for (guint i = 0; i < samples->values->len; i++) {
        Sample sample = g_array_index(samples->values, Sample, i);
        if (isinf(sample.ours) && sample.ours == sample.theirs)
            continue;
        values[count++] = measure == OF_RATIO        ? ratio_of(sample, sign, samples->is_positive)
                          : measure == OF_DIFFERENCE ? sample.ours - sample.theirs
                                                     : sample.ours;
    }
    Interval interval = {NAN, NAN, NAN, of_finite.reference};
    if (!count)
        return interval;
    gsl_sort(values, 1, count);
    interval.estimate = (values[(count - 1) / 2] + values[count / 2]) / 2;
    size_t rank = outer_rank(count, tail);
    if (!rank)
        return interval;
    interval.low = values[rank - 1];
    interval.high = values[count - rank];
    if (scope == ON_NEW_DATA && samples->folds)
        allow_for_new_data(&interval, of_finite,
                           measure == OF_RATIO && samples->is_positive ? 0 : -INFINITY);
    return interval;
}
