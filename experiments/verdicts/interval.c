/* With x ours and y theirs, each estimate is linearised as the mean of u = x − w y, where w is 0
 * for a value, 1 for a difference, and x̄/ȳ for a ratio (the delta method).
 *
 *   n  repeats      s²  the variance of u      t  Student's quantile      g  the skewness of u */
#include "verdicts/interval.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

Samples samples_new(void) {
    return (Samples){.values = g_array_new(false, false, sizeof(Sample)),
                     .fold_values = g_array_new(false, false, sizeof(Sample))};
}

void samples_clear(Samples *samples) {
    g_array_unref(samples->values);
    g_array_unref(samples->fold_values);
}

typedef struct {
    double count, ours, theirs; /* the finite samples, and the means of their sides */
    double weight, variance, skewness;
    double reference_variance;
    bool has_one_sign;
} Moments;

/* A `weight` of NaN stands for the ratio of the means. */
static Moments moments_of(const GArray *samples, double weight) {
    g_autofree double *x = g_new(double, samples->len);
    g_autofree double *y = g_new(double, samples->len);
    size_t n = 0;
    bool any_negative = false, any_positive = false;
    for (guint i = 0; i < samples->len; i++) {
        Sample sample = g_array_index(samples, Sample, i);
        if (!isfinite(sample.ours) || !isfinite(sample.theirs))
            continue;
        x[n] = sample.ours;
        y[n++] = sample.theirs;
        any_negative |= fmin(sample.ours, sample.theirs) < 0;
        any_positive |= fmax(sample.ours, sample.theirs) > 0;
    }
    Moments m = {(double)n, NAN, NAN, weight, NAN, 0, NAN, !(any_negative && any_positive)};
    if (n == 0)
        return m;
    m.ours = gsl_stats_mean(x, 1, n);
    m.theirs = gsl_stats_mean(y, 1, n);
    m.weight = isnan(weight) ? m.ours / m.theirs : weight;
    if (n == 1)
        return m;
    for (size_t i = 0; i < n; i++)
        x[i] -= m.weight * y[i];
    m.variance = gsl_stats_variance(x, 1, n);
    m.reference_variance = gsl_stats_variance(y, 1, n);
    if (n > 2 && m.variance > 0) /* GSL's is the plain mean of the cubes */
        m.skewness = gsl_stats_skew(x, 1, n) * m.count * m.count / (m.count - 1) / (m.count - 2);
    return m;
}

/* From the mean of u down to its lower limit, and up to its upper one. */
typedef struct {
    double down, up;
} Reach;

/* Student's t s/√n. A skewed mean is further off on the side of its tail, which gains the
 * Cornish-Fisher term g (2t² + 1)/(6√n) in t (Johnson, 1978). The other side is not shortened. */
static Reach over_repeats(Moments m, double repeats, double tail) {
    double t = gsl_cdf_tdist_Qinv(tail, repeats - 1), error = sqrt(m.variance / repeats);
    /* The expansion fails where it would outgrow t itself, as with a few repeats and a far tail. */
    double shift = CLAMP(m.skewness * (2 * t * t + 1) / (6 * sqrt(repeats)), -t, t);
    return (Reach){error * (t + fmax(-shift, 0)), error * (t + fmax(shift, 0))};
}

/* Nadeau and Bengio (2003): J folds that share their rows have a mean of variance
 * (1/J + test rows/training rows) s², which further repeats cannot bring to 0. */
static double corrected_half_width(const Samples *samples, double weight, double tail) {
    Moments m = moments_of(samples->fold_values, weight);
    double count = m.count;
    return count < 2 ? NAN
                     : gsl_cdf_tdist_Qinv(tail, count - 1) *
                           sqrt((1 / count + samples->test_to_train) * m.variance);
}

/* A fixed test part shows nothing of its own luck. But a row's mistakes x, y ∈ [0, 1] have
 * Var(x − w y) ≤ E x + w² E y, which bounds it for a proportion. */
static double fixed_split_half_width(const Samples *samples, Moments m, double tail) {
    if (!samples->is_proportion)
        return NAN;
    return gsl_cdf_ugaussian_Qinv(tail) *
           sqrt((m.ours + m.weight * m.weight * m.theirs) / samples->tested_rows);
}

static Reach on_new_data(const Samples *samples, Moments m, Reach reach, double tail) {
    if (samples->folds == 1) {
        double half = fixed_split_half_width(samples, m, tail);
        return (Reach){hypot(reach.down, half), hypot(reach.up, half)};
    }
    double half = corrected_half_width(samples, m.weight, tail);
    return (Reach){isnan(half) ? NAN : fmax(reach.down, half),
                   isnan(half) ? NAN : fmax(reach.up, half)};
}

/* The spread of a positive mean grows with its size. With a variance in proportion to it, the
 * limits L solve (L − x̄)² = h² L/x̄ for the half-width h, as in a score interval. */
static double score_limit(double mean, double half) {
    return mean * exp(2 * asinh(half / (2 * mean)));
}

static void set_limits(Interval *interval, const Samples *samples, Measure measure, Moments m,
                       Reach reach) {
    double mean = interval->estimate;
    interval->low = mean - reach.down;
    interval->high = mean + reach.up;
    if (!m.has_one_sign || mean == 0 || measure == OF_DIFFERENCE)
        return;
    if (measure == OF_RATIO) { /* the interval of its logarithm */
        interval->low = mean * exp(-reach.down / mean);
        interval->high = mean * exp(reach.up / mean);
        return;
    }
    /* Values that have one sign by chance must not exclude 0 for that. */
    if (mean > 0)
        interval->high = score_limit(mean, reach.up);
    if (mean < 0 || samples->is_positive)
        interval->low = score_limit(mean, -reach.down);
}

/* What has a chance p in each row is missed by all N with the chance e^(−pN). So rows that all
 * agree still leave a proportion open by −log(tail)/N. */
static void allow_for_unseen_rows(Interval *interval, double open) {
    interval->low = fmin(interval->low, interval->estimate - open);
    interval->high = fmax(interval->high, interval->estimate + open);
}

typedef struct {
    double low, high;
} Range;

/* Clopper and Pearson's limits for a mean of values from `least` to 1. Values between the two ends
 * vary less than outcomes at the ends, so the limits suit them too. */
static Range binomial_range(double mean, double least, double repeats, double tail) {
    double hits = repeats * (mean - least) / (1 - least), misses = repeats - hits;
    double low = hits > 1e-6 ? gsl_cdf_beta_Pinv(tail, hits, misses + 1) : 0;
    double high = misses > 1e-6 ? 1 - gsl_cdf_beta_Pinv(tail, misses, hits + 1) : 1;
    /* GSL gives NaN where a limit is too near its end to be found. */
    return (Range){least + (1 - least) * fmax(low, 0), least + (1 - least) * fmin(high, 1)};
}

/* Outcomes that happen to agree have no spread, and still leave their rate open. */
static void allow_for_unseen_outcomes(Interval *interval, const Samples *samples, Measure measure,
                                      Moments m, double tail) {
    double least = samples->is_positive ? 0 : -1;
    tail /= samples->theirs_is_share ? 2 : 1;
    Range ours = binomial_range(m.ours, least, m.count, tail), range = ours;
    Range theirs = samples->theirs_is_share ? binomial_range(m.theirs, least, m.count, tail)
                                            : (Range){m.theirs, m.theirs};
    if (measure == OF_DIFFERENCE)
        range = (Range){ours.low - theirs.high, ours.high - theirs.low};
    else if (measure == OF_RATIO)
        range = (Range){ours.low / theirs.high, ours.high / theirs.low};
    interval->low = fmin(interval->low, range.low);
    interval->high = fmax(interval->high, range.high);
    if (measure == OF_VALUE) {
        interval->low = fmax(interval->low, least);
        interval->high = fmin(interval->high, 1);
    }
}

Interval interval_of(const Samples *samples, Measure measure, Scope scope, double tail) {
    double weight = measure == OF_DIFFERENCE ? 1 : 0;
    Moments m = moments_of(samples->values, measure == OF_RATIO ? NAN : weight);
    double estimate = measure == OF_RATIO ? m.weight : m.ours - m.weight * m.theirs;
    Interval interval = {isfinite(estimate) ? estimate : NAN, NAN, NAN, m.theirs};
    double repeats = m.count;
    if (repeats < 2 || !isfinite(estimate) || !isfinite(m.variance))
        return interval;
    Reach reach = over_repeats(m, repeats, tail);
    bool corrects = scope == ON_NEW_DATA && samples->folds > 0;
    if (corrects) {
        reach = on_new_data(samples, m, reach, tail);
        m.has_one_sign &= moments_of(samples->fold_values, 0).has_one_sign;
    }
    double unit = measure == OF_RATIO ? m.theirs : 1;
    /* A ratio is unbounded if its denominator may be 0. */
    bool is_bounded =
        measure != OF_RATIO || m.has_one_sign ||
        fabs(unit) > gsl_cdf_tdist_Qinv(tail, repeats - 1) * sqrt(m.reference_variance / repeats);
    if (isnan(reach.down) || !is_bounded)
        return interval;
    reach = unit > 0 ? (Reach){reach.down / unit, reach.up / unit}
                     : (Reach){-reach.up / unit, -reach.down / unit};
    set_limits(&interval, samples, measure, m, reach);
    if (corrects && samples->is_proportion)
        allow_for_unseen_rows(&interval, -log(tail) / samples->tested_rows / unit);
    if (samples->is_share)
        allow_for_unseen_outcomes(&interval, samples, measure, m, tail);
    if (samples->is_positive && measure != OF_DIFFERENCE)
        interval.low = fmax(interval.low, 0);
    return interval;
}
