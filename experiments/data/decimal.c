/* A number is digits * 10^exponent. Where a floating type holds both factors exactly, one
 * multiplication or division rounds correctly (Clinger 1990). The rest is left to strtod. */
#include "data/decimal.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum { MOST_DIGITS = 19, DOUBLE_POWERS = 22, LONG_POWERS = 27 };

static const long double powers[LONG_POWERS + 1] = {
    1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
    1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
    1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};

static bool scale_exactly(uint64_t digits, long exponent, double *value) {
    long size = labs(exponent);
    if (FLT_EVAL_METHOD == 0 && digits <= UINT64_C(1) << DBL_MANT_DIG && size <= DOUBLE_POWERS) {
        double power = (double)powers[size];
        *value = exponent < 0 ? (double)digits / power : (double)digits * power;
        return true;
    }
    if ((LDBL_MANT_DIG != 64 && LDBL_MANT_DIG != 113) || size > LONG_POWERS)
        return false;
    long double wide = exponent < 0 ? digits / powers[size] : digits * powers[size];
    *value = (double)wide;
    /* Rounding twice errs only if the first lands midway between two doubles. The mirror image of
     * one of them is then the other. */
    long double mirrored = wide + (wide - *value);
    return wide == *value || mirrored != (double)mirrored;
}

static double convert_slowly(const char *start, const char *end) {
    g_autofree char *copy = g_strndup(start, (size_t)(end - start));
    return g_ascii_strtod(g_strdelimit(copy, ",", '.'), NULL);
}

/* Wraps round after MOST_DIGITS. */
static const char *scan_digits(const char *c, uint64_t *digits) {
    uint64_t value = *digits;
    for (; is_digit(*c); c++)
        value = 10 * value + (uint64_t)(*c - '0');
    *digits = value;
    return c;
}

static const char *scan_exponent(const char *text, long *exponent) {
    const char *c = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!is_digit(*c))
        return text;
    long size = 0;
    for (; is_digit(*c); c++)
        size = MIN(10 * size + (*c - '0'), 200000000);
    *exponent += text[1] == '-' ? -size : size;
    return c;
}

static long count_leading_zeros(const char *c, const char *end) {
    long zeros = 0;
    for (; c < end && (*c == '0' || !is_digit(*c)); c++)
        zeros += *c == '0';
    return zeros;
}

const char *decimal_scan(const char *text, double *value, char *mark) {
    const char *start = text + (*text == '-' || *text == '+');
    uint64_t digits = 0;
    const char *end = scan_digits(start, &digits);
    long count = end - start, exponent = 0;
    *mark = '\0';
    if (*end == '.' || (*end == ',' && count && is_digit(end[1]))) {
        const char *fraction = end + 1;
        *mark = *end;
        end = scan_digits(fraction, &digits);
        count += end - fraction;
        exponent = fraction - end;
    }
    if (!count)
        return NULL;
    bool fits = count <= MOST_DIGITS || count - count_leading_zeros(start, end) <= MOST_DIGITS;
    if (*end == 'e' || *end == 'E')
        end = scan_exponent(end, &exponent);
    double size = 0;
    if (!fits || !scale_exactly(digits, exponent, &size))
        size = convert_slowly(start, end);
    *value = *text == '-' ? -size : size;
    return isfinite(size) ? end : NULL;
}

/* Several times quicker than printf. The product errs by a hundredth of the last digit at most,
 * which 17 digits have to spare. */
char *decimal_print(char *text, double value) {
    enum { DIGITS = 17 };
    double size = fabs(value);
    if (LDBL_MANT_DIG < 64 || !(size >= 1e-5 && size < 1e15))
        return text + strlen(g_ascii_formatd(text, DECIMAL_BYTES, "%.17g", value));
    int places = DIGITS - 1;
    while (size * powers[places] >= powers[DIGITS])
        places--;
    while (size * powers[places] < powers[DIGITS - 1])
        places++;
    uint64_t digits = (uint64_t)llrintl(size * powers[places]);
    for (; places && digits % 10 == 0; places--)
        digits /= 10;
    char backwards[DECIMAL_BYTES], *c = backwards;
    for (; digits || places >= 0; digits /= 10) {
        *c++ = (char)('0' + digits % 10);
        if (--places == 0)
            *c++ = '.';
    }
    if (value < 0)
        *text++ = '-';
    while (c > backwards)
        *text++ = *--c;
    return text;
}
