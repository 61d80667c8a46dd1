/* All that differs between instruction sets. The kernels beside this file use only these. */
#pragma once

#include "base/kernels.h"

#include <string.h>

#ifndef PSD_VARIANT
#define PSD_VARIANT portable
#endif
#define PSD_PASTE(name, variant) psd_##name##_##variant
#define PSD_NAME(name, variant) PSD_PASTE(name, variant)
#define VARIANT(name) PSD_NAME(name, PSD_VARIANT)

/* NOLINTNEXTLINE(*-parentheses) */
#define PSD_DECLARE(type, name, parameters) type VARIANT(name) parameters;
PSD_KERNELS(PSD_DECLARE)

/* Tile sizes reach these functions as constants, so that their loops unroll into registers. */
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 12")

#ifdef __AVX2__
#include <immintrin.h>
enum { LANES = 4 };
#else
enum { LANES = 2 };
#endif

typedef double lanes __attribute__((vector_size(LANES * sizeof(double))));
typedef long long lane_mask __attribute__((vector_size(sizeof(lanes))));
typedef float float_lanes __attribute__((vector_size(sizeof(lanes))));
typedef double unaligned_lanes __attribute__((vector_size(sizeof(lanes)), aligned(sizeof(double))));

INLINE lanes load(const double *from) {
    return *(const unaligned_lanes *)from;
}

INLINE void store(double *to, lanes value) {
    *(unaligned_lanes *)to = value;
}

#ifdef __AVX2__

/* The first `count` < LANES numbers, then zeros. */
INLINE lanes load_some(const double *from, size_t count) {
    return _mm256_maskload_pd(from, (lane_mask){0, 1, 2, 3} < (long long)count);
}

INLINE lanes load_bytes(const int8_t *from) {
    return _mm256_cvtepi32_pd(_mm_cvtepi8_epi32(_mm_loadu_si32(from)));
}

/* Two numbers, repeated to fill the lanes. */
INLINE lanes load_pair(const double *from) {
    return _mm256_broadcast_pd((const __m128d *)from);
}

/* Reads one number past the last that it uses. */
INLINE lanes load_evens_twice(const double *from) {
    return _mm256_movedup_pd(load(from));
}

/* Each pair of the result holds the sum of that pair of x, and of y. */
INLINE lanes sum_pairs(lanes x, lanes y) {
    /* Not hadd, which AMD's processors run from microcode. */
    return _mm256_shuffle_pd(x, y, 0x5) + _mm256_blend_pd(x, y, 0xa);
}

/* The first pair of the result is the sum of the pairs of x. */
INLINE lanes sum_halves(lanes x) {
    return x + _mm256_permute2f128_pd(x, x, 0x01);
}

/* Lane i of the result is the sum of the lanes of v[i]. */
INLINE lanes sum_each(const lanes v[LANES]) {
    lanes low = sum_pairs(v[0], v[1]), high = sum_pairs(v[2], v[3]);
    return _mm256_permute2f128_pd(low, high, 0x21) + _mm256_blend_pd(low, high, 0xc);
}

INLINE void transpose_lanes(lanes v[LANES]) {
    lanes even_low = _mm256_unpacklo_pd(v[0], v[1]), odd_low = _mm256_unpackhi_pd(v[0], v[1]);
    lanes even_high = _mm256_unpacklo_pd(v[2], v[3]), odd_high = _mm256_unpackhi_pd(v[2], v[3]);
    v[0] = _mm256_permute2f128_pd(even_low, even_high, 0x20);
    v[1] = _mm256_permute2f128_pd(odd_low, odd_high, 0x20);
    v[2] = _mm256_permute2f128_pd(even_low, even_high, 0x31);
    v[3] = _mm256_permute2f128_pd(odd_low, odd_high, 0x31);
}

INLINE bool any(lane_mask mask) {
    return !_mm256_testz_si256(mask, mask);
}

/* Both keep a NaN in x. */
INLINE lanes at_most(lanes x, lanes limit) {
    return _mm256_min_pd(limit, x);
}

INLINE lanes at_least(lanes x, lanes limit) {
    return _mm256_max_pd(limit, x);
}

INLINE lanes square_root(lanes x) {
    return _mm256_sqrt_pd(x);
}

/* Keeps a value in a register, where the compiler would load it again for each use. */
#define IN_REGISTER(value) __asm__("" : "+x"(value))

#else

INLINE lanes load_some(const double *from, size_t count) {
    return (lanes){count ? *from : 0, 0};
}

INLINE lanes load_bytes(const int8_t *from) {
    return (lanes){from[0], from[1]};
}

INLINE lanes load_pair(const double *from) {
    return load(from);
}

INLINE lanes load_evens_twice(const double *from) {
    return (lanes){*from, *from};
}

INLINE lanes sum_pairs(lanes x, lanes y) {
    return (lanes){x[0], y[0]} + (lanes){x[1], y[1]};
}

INLINE lanes sum_halves(lanes x) {
    return x;
}

INLINE lanes sum_each(const lanes v[LANES]) {
    return sum_pairs(v[0], v[1]);
}

INLINE void transpose_lanes(lanes v[LANES]) {
    lanes first = {v[0][0], v[1][0]}, second = {v[0][1], v[1][1]};
    v[0] = first;
    v[1] = second;
}

INLINE bool any(lane_mask mask) {
    return mask[0] | mask[1];
}

INLINE lanes at_most(lanes x, lanes limit) {
    return (lanes){limit[0] < x[0] ? limit[0] : x[0], limit[1] < x[1] ? limit[1] : x[1]};
}

INLINE lanes at_least(lanes x, lanes limit) {
    return -at_most(-x, -limit);
}

INLINE lanes square_root(lanes x) {
    return (lanes){__builtin_sqrt(x[0]), __builtin_sqrt(x[1])};
}

#define IN_REGISTER(value) (void)(value)

#endif

/* Runs `statement` with `length` set to a padded column's. For short columns it is a constant, so
 * that their loops unroll. */
#define WITH_LENGTH(stride, statement)                                                             \
    do {                                                                                           \
        switch ((stride) / PSD_PADDING) {                                                          \
            LENGTH_CASE(case 1, PSD_PADDING, statement)                                            \
            LENGTH_CASE(case 2, 2 * PSD_PADDING, statement)                                        \
            LENGTH_CASE(case 3, 3 * PSD_PADDING, statement)                                        \
            LENGTH_CASE(case 4, 4 * PSD_PADDING, statement)                                        \
            LENGTH_CASE(default, stride, statement)                                                \
        }                                                                                          \
    } while (0)
#define LENGTH_CASE(label, value, statement)                                                       \
    label : {                                                                                      \
        const size_t length = (value);                                                             \
        statement;                                                                                 \
        break;                                                                                     \
    }

INLINE lanes load_up_to(const double *from, size_t count) {
    return count >= LANES ? load(from) : load_some(from, count);
}

INLINE void store_up_to(double *to, lanes value, size_t count) {
    if (count >= LANES) {
        store(to, value);
        return;
    }
    UNROLL for (size_t lane = 0; lane < LANES - 1; lane++) {
        if (lane < count)
            to[lane] = value[lane];
    }
}

INLINE double sum_lanes(lanes value) {
    double sum = value[0];
    UNROLL for (size_t lane = 1; lane < LANES; lane++) {
        sum += value[lane];
    }
    return sum;
}
