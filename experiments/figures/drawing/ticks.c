#include "figures/drawing/ticks.h"

#include "base/text.h"

#include <math.h>

enum { TICK_DIGITS = 12 }; /* few enough to hide the rounding of a multiple of the step */

static void add_tick(GArray *ticks, const Axis *axis, double value, const char *label) {
    double low = fmin(axis->low, axis->high), high = fmax(axis->low, axis->high);
    double slack = 1e-9 * (axis->log ? value : high - low);
    if (value < low - slack || value > high + slack)
        return;
    g_autoptr(GString) typeset = g_string_new(label);
    g_string_replace(typeset, "-", "−", 0);
    Tick tick = {.value = CLAMP(value, low, high)};
    g_strlcpy(tick.label, typeset->str, sizeof tick.label);
    g_array_append_val(ticks, tick);
}

static char *number_label(double value, double largest) {
    if (value == 0)
        return g_strdup("0");
    bool plain = largest >= 1e-3 && largest < 1e6;
    int exponent = plain ? 0 : (int)floor(log10(fabs(value)) + 1e-9);
    NumberText digits = number_rounded(value / pow(10, exponent), TICK_DIGITS);
    return plain ? g_strdup(digits.text) : g_strdup_printf("%s×10^{%d}", digits.text, exponent);
}

/* The least of 1, 2 and 5 times a power of ten that is at least `length`. */
static double round_step(double length) {
    double power = pow(10, floor(log10(length)));
    double factor = length / power;
    return power * (factor <= 1 ? 1 : factor <= 2 ? 2 : factor <= 5 ? 5 : 10);
}

static void add_even_ticks(GArray *ticks, const Axis *axis, int most) {
    double largest = fmax(fabs(axis->low), fabs(axis->high));
    double step = round_step(fabs(axis->high - axis->low) / most);
    double first = floor(fmin(axis->low, axis->high) / step);
    for (int i = 0; i <= most + 1; i++) {
        g_autofree char *label = number_label((first + i) * step, largest);
        add_tick(ticks, axis, (first + i) * step, label);
    }
}

static void add_log_ticks(GArray *ticks, const Axis *axis, double low, double high, int most) {
    int stride = (int)fmax(1, round_step((high - low) / (most + 1)));
    /* With few powers of ten in sight, 2 and 5 times them get labels too. */
    bool short_axis = high - low < 2;
    for (int exponent = (int)floor(low); exponent <= (int)ceil(high); exponent++) {
        for (int factor = 1; factor <= (stride == 1 ? 9 : 1); factor++) {
            double value = factor * pow(10, exponent);
            g_autofree char *label = NULL;
            if (short_axis && (factor == 1 || factor == 2 || factor == 5))
                label = number_label(value, pow(10, high));
            else if (factor == 1 && exponent % stride == 0)
                label = g_strdup_printf("10^{%d}", exponent);
            if (label || stride <= 5)
                add_tick(ticks, axis, value, label ? label : "");
        }
    }
}

GArray *ticks_of_axis(const Axis *axis, int most) {
    GArray *ticks = g_array_new(false, false, sizeof(Tick));
    double low = fmin(axis->low, axis->high), high = fmax(axis->low, axis->high);
    if (axis->log && high >= 10 * low)
        add_log_ticks(ticks, axis, log10(low), log10(high), most);
    else
        add_even_ticks(ticks, axis, most);
    return ticks;
}
