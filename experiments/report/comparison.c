#include "report/comparison.h"

#include "common/text.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A failure helps a claim only if that says the failed side is the worse one. */
static bool favours(Demand demand, Sample sample) {
    double gap = sample.ours - sample.theirs;
    return (gap == -INFINITY && demand.low == -INFINITY) ||
           (gap == INFINITY && demand.high == INFINITY);
}

/* The estimate and its standard error; for a ratio of means, by the delta method. */
static double estimate_of(double *standard_error, const GArray *finite, Measure measure) {
    const Sample *samples = &g_array_index(finite, Sample, 0);
    size_t n = finite->len;
    double ours = gsl_stats_mean(&samples->ours, 2, n),
           theirs = gsl_stats_mean(&samples->theirs, 2, n);
    double weight = measure == OF_RATIO ? ours / theirs : measure == OF_DIFFERENCE;
    g_autofree double *gaps = g_new(double, n);
    for (size_t i = 0; i < n; i++)
        gaps[i] = samples[i].ours - weight * samples[i].theirs;
    *standard_error = n > 1 ? gsl_stats_sd(gaps, 1, n) / sqrt((double)n) : NAN;
    if (measure != OF_RATIO)
        return gsl_stats_mean(gaps, 1, n);
    /* Against a negative reference, a smaller ratio would mean a larger value. */
    *standard_error /= theirs;
    return theirs > 0 ? weight : NAN;
}

static Verdict verdict_of(const Comparison *c, Demand demand, double wide_half) {
    double beyond =
        fmax(c->estimate - wide_half - demand.high, demand.low - c->estimate - wide_half);
    if (demand.strict ? c->slack > 0 : c->slack >= 0)
        return REPRODUCED;
    return (demand.strict ? beyond >= 0 : beyond > 0) ? NOT_REPRODUCED : INCONCLUSIVE;
}

Comparison compare_samples(const GArray *samples, Demand demand, size_t family) {
    Comparison c = {INCONCLUSIVE, NAN, NAN, NAN, 0, 0};
    g_autoptr(GArray) finite = g_array_new(false, false, sizeof(Sample));
    for (guint i = 0; i < samples->len; i++) {
        Sample sample = g_array_index(samples, Sample, i);
        if (isfinite(sample.ours) && isfinite(sample.theirs))
            g_array_append_val(finite, sample);
        else
            c.failures += !favours(demand, sample);
    }
    double error = NAN;
    if (finite->len)
        c.estimate = estimate_of(&error, finite, demand.measure);
    if (finite->len > 1 && isfinite(c.estimate) && isfinite(error)) {
        double freedom = finite->len - 1, half = error * gsl_cdf_tdist_Qinv(0.025, freedom);
        c.ci_low = c.estimate - half;
        c.ci_high = c.estimate + half;
        c.slack = fmin(c.ci_low - demand.low, demand.high - c.ci_high);
        c.verdict =
            verdict_of(&c, demand, error * gsl_cdf_tdist_Qinv(0.025 / (double)family, freedom));
    }
    if (c.failures) {
        c.verdict = NOT_REPRODUCED;
        c.slack = -INFINITY;
    } else if (finite->len == 0 && samples->len > 1) {
        c.verdict = REPRODUCED;
        c.slack = INFINITY;
    }
    return c;
}

char *demand_describe(Demand demand, const char *metric) {
    const char *name = demand.measure == OF_VALUE   ? metric
                       : demand.measure == OF_RATIO ? "ratio"
                                                    : "difference";
    NumberText low = number_rounded(demand.low, 4), high = number_rounded(demand.high, 4);
    if (isfinite(demand.low) && isfinite(demand.high))
        return g_strdup_printf("%s in [%s, %s]", name, low.text, high.text);
    if (isfinite(demand.low))
        return g_strdup_printf("%s %s %s", name, demand.strict ? ">" : "≥", low.text);
    return g_strdup_printf("%s %s %s", name, demand.strict ? "<" : "≤", high.text);
}
