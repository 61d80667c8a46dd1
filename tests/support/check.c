#include "support/check.h"

#include <string.h>

void check_between(double value, double low, double high, const char *what, const char *file,
                   int line) {
    if (value >= low && value <= high)
        return;
    print_error("%s is %.17g, outside [%.17g, %.17g]\n", what, value, low, high);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text ? text : "(null)", part);
    _fail(file, line);
}

double relative_distance(const double *values, const double *expected, size_t count) {
    double difference = 0, size = 0;
    for (size_t i = 0; i < count; i++) {
        difference += (values[i] - expected[i]) * (values[i] - expected[i]);
        size += expected[i] * expected[i];
    }
    return sqrt(size > 0 ? difference / size : difference);
}
