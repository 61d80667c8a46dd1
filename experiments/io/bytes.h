/* Looks at many bytes of text at once, which spares a guess of a branch at each. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* Text is "padded" if so many bytes past its end can be read. */
enum { PADDING_BYTES = 64 };

#define EACH_BYTE UINT64_C(0x0101010101010101)

typedef uint8_t ByteVector __attribute__((vector_size(16)));
typedef uint64_t WordVector __attribute__((vector_size(16)));

/* The first of the eight bytes is the lowest. */
static inline uint64_t bytes_as_word(const void *text) {
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return GUINT64_FROM_LE(word);
}

static inline ByteVector bytes_as_vector(const void *text) {
    ByteVector some;
    memcpy(&some, text, sizeof some);
    return some;
}

/* Bit i is set if a comparison of vectors holds at byte i. */
static inline unsigned bits_of_comparison(ByteVector holds) {
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)holds);
#else
    static const ByteVector bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    WordVector sums = (WordVector)(holds & bits) * EACH_BYTE >> 56;
    return (unsigned)(sums[0] | sums[1] << 8);
#endif
}

/* Bit i is set if text[i] is `wanted`, for i below 64 and below `length`. The text is padded. */
static inline uint64_t bytes_matching(const char *text, size_t length, char wanted) {
    uint64_t found = 0;
#pragma GCC unroll 4
    for (int at = 0; at < PADDING_BYTES; at += 16)
        found |= (uint64_t)bits_of_comparison(
                     (ByteVector)(bytes_as_vector(text + at) == (uint8_t)wanted))
                 << at;
    return length < PADDING_BYTES ? found & ((UINT64_C(1) << length) - 1) : found;
}

/* How often `wanted` occurs in padded text. */
static inline size_t bytes_count(const char *text, size_t length, char wanted) {
    size_t count = 0;
    const char *first = memchr(text, wanted, length);
    for (size_t at = first ? (size_t)(first - text) : length; at < length; at += PADDING_BYTES)
        count += (size_t)__builtin_popcountll(bytes_matching(text + at, length - at, wanted));
    return count;
}
