/* decimal_scan() for padded text (bytes.h), whose digits can be taken many at a time.
 * Without it, a whole `fit` of a large table takes a fifth longer. */
#pragma once

#include "text/bytes.h"
#include "text/decimal.h"

#include <float.h>

/* The number whose eight digits are the bytes: neighbours join into pairs, fours and eight. */
static inline uint64_t join_digits(uint64_t bytes) {
    bytes = (bytes * (10 << 8 | 1) >> 8) & UINT64_C(0x00FF00FF00FF00FF);
    bytes = (bytes * (100 << 16 | 1) >> 16) & UINT64_C(0x0000FFFF0000FFFF);
    return bytes * (UINT64_C(10000) << 32 | 1) >> 32;
}

static inline double join_sixteen_digits(ByteVector bytes) {
#ifdef __SSE2__
    __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16((__m128i)bytes, _mm_set1_epi16(10 << 8 | 1)), 8);
    __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
    __m128d eights = _mm_cvtepi32_pd(
        _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000)));
    return eights[0] * 1e8 + eights[1];
#else
    return (double)join_digits(bytes_as_word(&bytes)) * 1e8 +
           (double)join_digits(bytes_as_word((char *)&bytes + 8));
#endif
}

static inline ByteVector first_bytes(unsigned count) {
    static const uint64_t ones_then_zeros[4] = {UINT64_MAX, UINT64_MAX};
    return bytes_as_vector((const char *)ones_then_zeros + 16 - count);
}

/* Most numbers have no exponent and under 16 bytes, and need no loop. With a 0 for the sign, the
 * mark taken out and zeros after them, they make 16 digits. That number is even and below 2^54, so
 * a double holds it, and one division rounds correctly. */
__attribute__((always_inline)) static inline const char *
decimal_scan_padded(const char *text, double *value, char *mark) {
    static const double divisors[2][16] = {
        {1e16, 1e15, 1e14, 1e13, 1e12, 1e11, 1e10, 1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1},
        {-1e16, -1e15, -1e14, -1e13, -1e12, -1e11, -1e10, -1e9, -1e8, -1e7, -1e6, -1e5, -1e4, -1e3,
         -1e2, -1e1}};
    ByteVector bytes = bytes_as_vector(text) - '0', are_digits = (ByteVector)(bytes <= 9);
    unsigned sign = is_sign(*text), others = ~(bits_of_comparison(are_digits) | sign);
    unsigned whole = (unsigned)__builtin_ctz(others), marks = is_mark(text + whole, whole > sign);
    unsigned end = (unsigned)__builtin_ctz(others & (others - marks));
    if (end == sign + marks)
        return NULL;
    if (FLT_EVAL_METHOD != 0 || end >= 16 || text[end] == 'e' || text[end] == 'E')
        return decimal_scan(text, value, mark);
    bytes &= are_digits;
    if (marks)
        bytes = (bytes & first_bytes(whole)) |
                ((bytes_as_vector(text + 1) - '0') & ~first_bytes(whole));
    *mark = (char)(marks ? text[whole] : '\0');
    *value = join_sixteen_digits(bytes & first_bytes(end - marks)) / divisors[*text == '-'][whole];
    return text + end;
}
