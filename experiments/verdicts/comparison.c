#include "verdicts/comparison.h"

#include "base/text.h"

#include <math.h>

/* How far the range is inside the demand; negative if it sticks out. */
static double slack_of(double low, double high, Demand demand) {
    return fmin(isinf(demand.low) ? INFINITY : low - demand.low,
                isinf(demand.high) ? INFINITY : demand.high - high);
}

static bool is_inside(double low, double high, Demand demand) {
    double slack = slack_of(low, high, demand);
    return !isnan(low) && (demand.strict ? slack > 0 : slack >= 0);
}

/* An open end of the demand excludes nothing, not even an infinity. */
static bool is_outside(Interval interval, Demand demand) {
    double beyond = fmax(isinf(demand.high) ? NAN : interval.low - demand.high,
                         isinf(demand.low) ? NAN : demand.low - interval.high);
    return demand.strict ? beyond >= 0 : beyond > 0;
}

/* Against a negative reference, a lower value is a higher ratio. */
static Demand mirrored(Demand demand) {
    double low = demand.low;
    demand.low = 2 - demand.high;
    demand.high = 2 - low;
    return demand;
}

/* A claim needs every comparison to hold, so each may use the whole level for that
 * (an intersection-union test). Any one refutes it, so for that they share the level. */
Finding compare_samples(const Samples *samples, Demand demand, Scope scope, Multiplicity shares) {
    double tail = 0.025 / (double)shares.looks;
    Infinities worst = infinities_of(samples);
    Interval (*estimate)(const Samples *, Measure, Scope, double) =
        worst.ours || worst.theirs ? median_interval : interval_of;
    Finding finding = {.verdict = INCONCLUSIVE,
                       .interval = estimate(samples, demand.measure, scope, tail),
                       .demand = demand,
                       .worst = worst};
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
                     estimate(samples, demand.measure, scope, tail / (double)shares.comparisons),
                     finding.demand))
            finding.verdict = NOT_REPRODUCED;
    }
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
