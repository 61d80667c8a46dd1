#include "model/calibration.h"

#include "base/matrix.h"

enum { FLOORS = 7, POWERS = 25, MOST_SHARES = 1 << 15 };

HeldOutVotes held_out_votes_new(void) {
    return (HeldOutVotes){g_array_new(false, false, sizeof(double)),
                          g_array_new(false, false, sizeof(guint))};
}

void held_out_votes_clear(HeldOutVotes *kept) {
    g_array_unref(kept->shares);
    g_array_unref(kept->ends);
}

void held_out_votes_add(HeldOutVotes *kept, const Votes *votes, uint32_t truth) {
    if (kept->shares->len > MOST_SHARES)
        return;
    g_array_append_val(kept->shares, votes->shares[truth]);
    for (size_t c = 0; c < votes->count; c++)
        if (votes->classes[c] != truth && votes->shares[votes->classes[c]] > 1e-8)
            g_array_append_val(kept->shares, votes->shares[votes->classes[c]]);
    g_array_append_val(kept->ends, kept->shares->len);
}

static double floor_at(size_t index) {
    return pow(10, -(double)index);
}

/* From 1/16 to 4. */
static double power_at(size_t index) {
    return exp2((double)index / 4 - 4);
}

/* As in Platt's scaling, the target gives the true class only (n + 1)/(n + 2), so that rows without
 * a mistake do not call for certainty. `logs` has log(share + floor). */
static double log_loss(const HeldOutVotes *kept, const double *logs, double log_floor, double power,
                       double classes) {
    double doubt = 1 / (kept->ends->len + 2.0), unvoted = exp(power * log_floor), loss = 0;
    for (guint row = 0, first = 0; row < kept->ends->len; row++) {
        guint end = g_array_index(kept->ends, guint, row);
        double unlisted = classes - (end - first), total = unlisted * unvoted;
        double others = unlisted * log_floor - logs[first];
        for (guint at = first; at < end; at++) {
            total += exp(power * logs[at]);
            others += logs[at];
        }
        loss += log(total) - power * ((1 - doubt) * logs[first] + doubt * others / (classes - 1));
        first = end;
    }
    return loss;
}

Calibration calibrate(const HeldOutVotes *kept, size_t class_count) {
    g_autofree double *logs = g_new0(double, kept->shares->len + 1);
    double losses[FLOORS * POWERS];
    for (size_t f = 0; f < FLOORS; f++) {
        for (guint at = 0; at < kept->shares->len; at++)
            logs[at] = log(g_array_index(kept->shares, double, at) + floor_at(f));
        /* The loss is convex in the power, so the search ends where it rises. */
        double *row = losses + f * POWERS;
        for (size_t p = POWERS; p-- > 0;)
            row[p] = p + 2 < POWERS && !(row[p + 1] <= row[p + 2])
                         ? NAN
                         : log_loss(kept, logs, log(floor_at(f)), power_at(p), (double)class_count);
    }
    size_t best = psd_argmin(losses, G_N_ELEMENTS(losses));
    return (Calibration){power_at(best % POWERS), floor_at(best / POWERS)};
}
