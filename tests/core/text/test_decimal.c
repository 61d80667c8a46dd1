#include "support/check.h"
#include "text/decimal_padded.h"

#include <glib.h>

/* What follows the text's end must make no difference. */
static void check_padded_reads_alike(const char *text) {
    char padded[128 + PADDING_BYTES], mark = '\0', padded_mark = '\0';
    memset(padded, '7', sizeof padded);
    g_strlcpy(padded, text, 128);
    double value = 0, padded_value = 0;
    const char *end = decimal_scan(padded, &value, &mark);
    if (decimal_scan_padded(padded, &padded_value, &padded_mark) != end ||
        (end &&
         (padded_value != value || signbit(padded_value) != signbit(value) || padded_mark != mark)))
        fail_msg("%s was read as %a when padded, not %a", text, padded_value, value);
}

static void check_against_strtod(const char *text) {
    check_padded_reads_alike(text);
    double value = NAN, expected = g_ascii_strtod(text, NULL);
    if (!decimal_parse(text, &value, &(char){0}) || value != expected ||
        signbit(value) != signbit(expected))
        fail_msg("%s was read as %a, not %a", text, value, expected);
}

static void hard_cases_round_correctly(void **state) {
    g_auto(GStrv) texts = g_strsplit(
        "0 -0.0 -0 +.5 5. 999999999999999 -99999999999999 .99999999999999 1e22 1e23 "
        "9007199254740993 9007199254740995 9999999999999999999 "
        "18446744073709551616 4.9e-324 2.2250738585072011e-308 1.7976931348623157e308 1e-999 "
        "0e99999999999999999999 0.000000000000000000000012345 00000000000000000000001.5 "
        "1.00000000000000011102230246251565404236316680908203126",
        " ", -1);
    for (char **text = texts; *text; text++)
        check_against_strtod(*text);
}

/* Digits printed from midway between two doubles are where rounding twice goes wrong. */
static void random_numbers_round_correctly(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 200000; i++) {
        double value =
            g_rand_double_range(random, -1, 1) * pow(10, g_rand_int_range(random, -15, 35));
        long double midway = ((long double)value + nextafter(value, INFINITY)) / 2;
        char text[64];
        g_snprintf(text, sizeof text, "%.*Lg", i % 2 ? 19 : g_rand_int_range(random, 1, 22),
                   midway);
        check_against_strtod(text);
    }
}

static void padding_changes_nothing(void **state) {
    static const char characters[] = "0123456789012345678901234567899999..,,-+eE /:\xff";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 200000; i++) {
        char text[24] = "";
        for (int k = 0; k < i % 23; k++)
            text[k] = characters[g_rand_int_range(random, 0, sizeof characters - 1)];
        check_padded_reads_alike(text);
    }
}

static void only_whole_finite_numbers_pass(void **state) {
    const char *refused[] = {"", "-", ".", "e5", "1e", "1e+", "1,", ",5", "1,2,3", "--1", "1e309"};
    double value = NAN;
    char mark = '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        assert_false(decimal_parse(refused[i], &value, &mark));
    assert_true(decimal_parse("-1,5e-40", &value, &mark));
    assert_near(value, -1.5e-40, 0);
    assert_int_equal(mark, ',');
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hard_cases_round_correctly),
        cmocka_unit_test(random_numbers_round_correctly),
        cmocka_unit_test(padding_changes_nothing),
        cmocka_unit_test(only_whole_finite_numbers_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
