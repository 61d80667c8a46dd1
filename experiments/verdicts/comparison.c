#include "verdicts/comparison.h"

#include "base/text.h"

#include <math.h>

/* A worst value helps a claim only if that says its side is the worse one. */
static bool favours(Demand demand, Sample sample) {
    double gap = sample.ours - sample.theirs;
    return (gap == -INFINITY && demand.low == -INFINITY) ||
           (gap == INFINITY && demand.high == INFINITY);
}

/* How far the range is inside the demand; negative if it sticks out. */
static double slack_of(double low, double high, Demand demand) {
    return fmin(isinf(demand.low) ? INFINITY : low - demand.low,
                isinf(demand.high) ? INFINITY : demand.high - high);
}

static bool is_inside(double low, double high, Demand demand) {
    double slack = slack_of(low, high, demand);
    return !isnan(low) && (demand.strict ? slack > 0 : slack >= 0);
}

static bool is_outside(Interval interval, Demand demand) {
    double beyond = fmax(interval.low - demand.high, demand.low - interval.high);
    return demand.strict ? beyond >= 0 : beyond > 0;
}

static bool meets(Sample sample, Demand demand) {
    double value = demand.measure == OF_RATIO        ? sample.ours / sample.theirs
                   : demand.measure == OF_DIFFERENCE ? sample.ours - sample.theirs
                                                     : sample.ours;
    return is_inside(value, value, demand);
}

/* Against a negative reference, a lower value is a higher ratio. */
static Demand mirrored(Demand demand) {
    double low = demand.low;
    demand.low = 2 - demand.high;
    demand.high = 2 - low;
    return demand;
}

/* The other repeats cannot refute what the worst values speak for. They need no interval if they
 * are the fewer, and all agree. */
static void weigh_worst_values(Finding *finding, const GArray *samples, Demand demand) {
    bool all_agree = true;
    for (guint i = 0; i < samples->len; i++) {
        Sample sample = g_array_index(samples, Sample, i);
        if (isfinite(sample.ours) && isfinite(sample.theirs))
            all_agree &= meets(sample, finding->demand);
        else if (favours(demand, sample))
            finding->won++;
        else
            finding->lost++;
    }
    if (finding->lost) {
        finding->verdict = NOT_REPRODUCED;
        finding->slack = -INFINITY;
    } else if (finding->won > 1 && 2 * finding->won > samples->len && all_agree) {
        finding->verdict = REPRODUCED;
        finding->slack = INFINITY;
    } else if (finding->won && finding->verdict == NOT_REPRODUCED) {
        finding->verdict = INCONCLUSIVE;
    }
}

/* A claim needs every comparison to hold, so each may use the whole level for that
 * (an intersection-union test). Any one refutes it, so for that they share the level. */
Finding compare_samples(const Samples *samples, Demand demand, Scope scope, Multiplicity shares) {
    double tail = 0.025 / (double)shares.looks;
    Finding finding = {.verdict = INCONCLUSIVE,
                       .interval = interval_of(samples, demand.measure, scope, tail),
                       .demand = demand};
    Interval *interval = &finding.interval;
    if (demand.measure == OF_RATIO && interval->reference < 0) {
        if (demand.is_relative)
            finding.demand = mirrored(demand);
        else
            interval->low = interval->high = NAN;
    }
    if (!isnan(interval->low)) {
        finding.slack = slack_of(interval->low, interval->high, finding.demand);
        if (is_inside(interval->low, interval->high, finding.demand))
            finding.verdict = REPRODUCED;
        else if (is_outside(
                     interval_of(samples, demand.measure, scope, tail / (double)shares.comparisons),
                     finding.demand))
            finding.verdict = NOT_REPRODUCED;
    }
    weigh_worst_values(&finding, samples->values, demand);
    return finding;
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
