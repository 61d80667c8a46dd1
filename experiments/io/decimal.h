/* Decimal numbers, read quickly and rounded correctly. */
#pragma once

#include <stdbool.h>

/* Reads the finite number at the start of `text` and returns its end, or NULL if there is none.
 * `mark` is set to its decimal mark: '.', ',' (only between two digits) or 0. */
const char *decimal_scan(const char *text, double *value, char *mark);

/* True if all of `text` is such a number. */
static inline bool decimal_parse(const char *text, double *value, char *mark) {
    const char *end = decimal_scan(text, value, mark);
    return end && !*end;
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_mark(const char *c, bool follows_digit) {
    return *c == '.' || (*c == ',' && follows_digit && is_digit(c[1]));
}

static inline bool is_sign(char c) {
    return c == '-' || c == '+';
}

enum { DECIMAL_BYTES = 48 };

/* Writes 17 significant digits, which read back as the same double, without trailing zeros or a
 * NUL. Returns their end. It may use all DECIMAL_BYTES of `text`. */
char *decimal_print(char *text, double value);
