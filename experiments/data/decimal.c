/* A number is digits * 10^exponent. Where a floating type holds both factors exactly, one
 * multiplication or division rounds correctly (Clinger 1990). The rest is left to strtod. */
#include "data/decimal.h"

#include "data/decimal_padded.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum { MOST_DIGITS = 19, DOUBLE_POWERS = 22, LONG_POWERS = 27 };

#define DOUBLE_POWERS_OF_TEN                                                                       \
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,    \
        1e17, 1e18, 1e19, 1e20, 1e21, 1e22

static const double double_powers[DOUBLE_POWERS + 1] = {DOUBLE_POWERS_OF_TEN};
static const long double powers[LONG_POWERS + 1] = {
    DOUBLE_POWERS_OF_TEN, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};

static inline bool scale_exactly(uint64_t digits, long exponent, double *value) {
    if (FLT_EVAL_METHOD != 0 || digits > UINT64_C(1) << DBL_MANT_DIG ||
        labs(exponent) > DOUBLE_POWERS)
        return false;
    *value = exponent <= 0 ? (double)digits / double_powers[-exponent]
                           : (double)digits * double_powers[exponent];
    return true;
}

static bool scale_widely(uint64_t digits, long exponent, double *value) {
    long size = labs(exponent);
    if ((LDBL_MANT_DIG != 64 && LDBL_MANT_DIG != 113) || size > LONG_POWERS)
        return false;
    long double wide = exponent < 0 ? digits / powers[size] : digits * powers[size];
    *value = (double)wide;
    /* Rounding twice errs only if the first lands midway between two doubles. The mirror image of
     * one of them is then the other. */
    long double mirrored = wide + (wide - *value);
    return wide == *value || mirrored != (double)mirrored;
}

/* Signs come at random, so a branch would often be guessed wrong. */
static inline double with_sign_of(const char *text, double size) {
    static const double signs[] = {1, -1};
    return size * signs[*text == '-'];
}

static double convert_slowly(const char *start, const char *end) {
    g_autofree char *copy = g_strndup(start, (size_t)(end - start));
    return g_ascii_strtod(g_strdelimit(copy, ",", '.'), NULL);
}

/* Appends the digits among the next eight bytes, of which the first is one, and counts them. */
static inline int take_digits(const char *c, uint64_t *digits) {
    static const uint32_t shifts[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    uint64_t bytes = bytes_as_word(c) ^ '0' * EACH_BYTE;
    uint64_t over_nine = (bytes | (bytes + 6 * EACH_BYTE)) & 0xF0 * EACH_BYTE;
    int count = 1 + __builtin_ctzll(over_nine >> 8 | UINT64_C(1) << 56) / 8;
    *digits = *digits * shifts[count] + join_digits(bytes << (64 - 8 * count));
    return count;
}

/* Wraps round after MOST_DIGITS. */
static inline const char *scan_digits(const char *c, bool padded, uint64_t *digits) {
    while (is_digit(*c))
        if (padded)
            c += take_digits(c, digits);
        else
            *digits = 10 * *digits + (uint64_t)(*c++ - '0');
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

static const char *scan(const char *text, bool padded, double *value, char *mark) {
    const char *start = text + is_sign(*text);
    uint64_t digits = 0;
    const char *end = scan_digits(start, false, &digits);
    long count = end - start, exponent = 0;
    *mark = '\0';
    if (is_mark(end, count)) {
        const char *fraction = end + 1;
        *mark = *end;
        end = scan_digits(fraction, padded, &digits);
        count += end - fraction;
        exponent = fraction - end;
    }
    if (!count)
        return NULL;
    bool fits = count <= MOST_DIGITS || count - count_leading_zeros(start, end) <= MOST_DIGITS;
    if (*end == 'e' || *end == 'E')
        end = scan_exponent(end, &exponent);
    double size = 0;
    if (!fits || !(scale_exactly(digits, exponent, &size) || scale_widely(digits, exponent, &size)))
        size = convert_slowly(start, end);
    *value = with_sign_of(text, size);
    return isfinite(size) ? end : NULL;
}

const char *decimal_scan(const char *text, double *value, char *mark) {
    return scan(text, false, value, mark);
}

const char *decimal_scan_long(const char *text, double *value, char *mark) {
    return scan(text, true, value, mark);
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
