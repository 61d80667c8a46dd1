/* A number is digits * 10^exponent. Where a double holds both factors exactly, one multiplication
 * or division rounds correctly (Clinger 1990). Where 64 bits hold the digits and 5^exponent, whole
 * numbers of 128 bits do. The rest is left to strtod. With strtod for all, a whole `fit` of a large
 * table takes twice as long. */
#include "text/decimal.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum { MOST_DIGITS = 19, MOST_TENS = 22, MOST_FIVES = 27 };

static const double tens[MOST_TENS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                           1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                           1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool scale_exactly(uint64_t digits, long exponent, double *value) {
    if (FLT_EVAL_METHOD != 0 || digits > UINT64_C(1) << DBL_MANT_DIG || labs(exponent) > MOST_TENS)
        return false;
    *value = exponent <= 0 ? (double)digits / tens[-exponent] : (double)digits * tens[exponent];
    return true;
}

#ifdef __SIZEOF_INT128__
/* As ldexp(1, exponent), without a call. */
static double power_of_two(long exponent) {
    uint64_t bits = (uint64_t)(exponent + DBL_MAX_EXP - 1) << (DBL_MANT_DIG - 1);
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    return power;
}

static uint64_t power_of_five(long exponent) {
    return (uint64_t)(int64_t)tens[exponent] >> exponent;
}

static bool scale_widely(uint64_t digits, long exponent, double *value) {
    if (!digits || labs(exponent) > MOST_FIVES)
        return false;
    long half = labs(exponent) / 2;
    uint64_t power = power_of_five(half) * power_of_five(labs(exponent) - half);
    if (exponent >= 0) {
        *value = (double)((__uint128_t)digits * power) * power_of_two(exponent);
        return true;
    }
    /* The quotient has 62 or 63 bits. A 1 in the last stands for any remainder, and breaks ties. */
    int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(power);
    __uint128_t shifted = (__uint128_t)digits << shift;
    uint64_t quotient = (uint64_t)(shifted / power);
    quotient |= quotient * power != (uint64_t)shifted;
    *value = (double)(int64_t)quotient * power_of_two(exponent - shift);
    return true;
}
#else
#define scale_widely(digits, exponent, value) false
#endif

/* Signs come at random, so a branch would often be guessed wrong. */
static inline double with_sign_of(const char *text, double size) {
    static const double signs[] = {1, -1};
    return size * signs[*text == '-'];
}

static double convert_slowly(const char *start, const char *end) {
    g_autofree char *copy = g_strndup(start, (size_t)(end - start));
    return g_ascii_strtod(g_strdelimit(copy, ",", '.'), NULL);
}

/* Wraps round after MOST_DIGITS. */
static inline const char *scan_digits(const char *c, uint64_t *digits) {
    uint64_t number = *digits;
    while (is_digit(*c))
        number = 10 * number + (uint64_t)(*c++ - '0');
    *digits = number;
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
    const char *start = text + is_sign(*text);
    uint64_t digits = 0;
    const char *end = scan_digits(start, &digits);
    long count = end - start, exponent = 0;
    *mark = '\0';
    if (is_mark(end, count)) {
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
    if (!fits || !(scale_exactly(digits, exponent, &size) || scale_widely(digits, exponent, &size)))
        size = convert_slowly(start, end);
    *value = with_sign_of(text, size);
    return isfinite(size) ? end : NULL;
}

/* The number splits into fours, pairs and digits, each within its own bytes of one word. */
static void write_eight_digits(char *text, uint64_t number) {
    uint64_t fours = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007F0000007F);
    uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t firsts = (pairs * 103 >> 10) & UINT64_C(0x000F000F000F000F);
    uint64_t bytes =
        GUINT64_TO_LE((firsts | (pairs - 10 * firsts) << 8) + UINT64_C(0x3030303030303030));
    memcpy(text, &bytes, sizeof bytes);
}

/* With printf, a whole `fit` that stores many neighbours takes three times as long. The product
 * errs by a hundredth of the last digit at most, which 17 digits have to spare. */
char *decimal_print(char *text, double value) {
    enum { DIGITS = 17, WIDTH = 24, EIGHT_DIGITS = 100000000 };
    double size = fabs(value);
    if (LDBL_MANT_DIG < 64 || !(size >= 1e-5 && size < 1e15))
        return text + strlen(g_ascii_formatd(text, DECIMAL_BYTES, "%.17g", value));
    /* The binary exponent gives the decimal one, or one less: log10(2) is near 1233 / 2^12. */
    int places = DIGITS - 1 - (ilogb(size) * 1233 >> 12);
    places -= (long double)size * tens[places] >= tens[DIGITS];
    uint64_t number = (uint64_t)llrintl((long double)size * tens[places]);
    char digits[2 * WIDTH] = "";
    write_eight_digits(digits, number / EIGHT_DIGITS / EIGHT_DIGITS);
    write_eight_digits(digits + 8, number / EIGHT_DIGITS % EIGHT_DIGITS);
    write_eight_digits(digits + 16, number % EIGHT_DIGITS);
    int point = WIDTH - places,
        first = MIN(WIDTH - DIGITS - (digits[WIDTH - DIGITS - 1] != '0'), point - 1);
    while (places && digits[point + places - 1] == '0')
        places--;
    /* Copies of a fixed size need no branches. */
    *text = '-';
    text += value < 0;
    memcpy(text, digits + first, DIGITS - 1);
    text += point - first;
    *text = '.';
    memcpy(text + 1, digits + point, WIDTH);
    return text + (places > 0) + places;
}
