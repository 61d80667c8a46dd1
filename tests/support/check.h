/* cmocka, and comparisons that fail on NaN. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)
#define assert_below(value, limit) assert_between(value, -INFINITY, limit)
#define assert_near(value, expected, tolerance)                                                    \
    assert_between(value, (expected) - (tolerance), (expected) + (tolerance))
/* The Euclidean distance between two arrays, relative to the norm of the expected one. */
#define assert_all_near(values, expected, count, tolerance)                                        \
    assert_below(relative_distance(values, expected, count), tolerance)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

void check_between(double value, double low, double high, const char *what, const char *file,
                   int line);
void check_contains(const char *text, const char *part, const char *file, int line);
double relative_distance(const double *values, const double *expected, size_t count);
