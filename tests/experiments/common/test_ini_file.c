#include "base/text.h"
#include "common/ini_file.h"
#include "support/check.h"

static const char *value_of(const IniFile *file, const char *type, const char *name,
                            const char *key) {
    const IniEntry *entry = ini_section_find(ini_file_find(file, type, name), key);
    return entry ? entry->value : "(absent)";
}

static void long_lines_and_names_stay_whole(void **state) {
    g_autofree char *name = g_strnfill(120, 'n');
    g_autofree char *value = g_strnfill(5000, 'v');
    g_autofree char *text = g_strdup_printf("[method %s]\na = %s\nb = 2\n", name, value);
    g_autoptr(IniFile) file = ini_file_parse("f.ini", text, NULL);
    assert_string_equal(value_of(file, "method", name, "a"), value);
    assert_string_equal(value_of(file, "method", name, "b"), "2");
}

static void layout_does_not_change_the_meaning(void **state) {
    g_autoptr(IniFile) file = ini_file_parse("f.ini",
                                             "\xEF\xBB\xBF# top\r\n[ Data ] ; note\r\n"
                                             "A = 1 # note\r\n    b: x=y ; note\r\n\r\n"
                                             "c = 1, \\\n  2\nd = run #3\n[method flat]",
                                             NULL);
    assert_string_equal(value_of(file, "data", "", "a"), "1");
    assert_string_equal(value_of(file, "data", "", "b"), "x=y");
    assert_string_equal(value_of(file, "data", "", "c"), "1, 2");
    assert_string_equal(value_of(file, "data", "", "d"), "run #3");
    assert_string_equal(ini_file_find(file, "method", "flat")->origin, "f.ini:9");
}

static void faults_name_their_line(void **state) {
    const char *cases[][2] = {
        {"[a]\nx = 1\nX = 2\n", "f.ini:3: duplicate key 'X'; the first is at f.ini:2"},
        {"[a b]\n\n[A B]\n", "f.ini:3: duplicate section"},
        {"x = 1\n", "f.ini:1: key 'x' comes before"},
        {"[a]\nwords\nx = 1\n", "f.ini:2: expected 'key = value'"},
        {"[a]\nwords", "f.ini:2: expected 'key = value'"},
        {"[a\n", "f.ini:1: a section's line must end"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(ini_file_parse("f.ini", cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
}

static void numbers_survive_text(void **state) {
    const double values[] = {0.1, 1.0 / 3, 1e-300, 0.1 + 0.2, -123456789.125};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        double back = NAN;
        assert_true(number_parse(number_exact(values[i]).text, &back));
        assert_near(back, values[i], 0);
    }
    assert_string_equal(number_exact(0.1).text, "0.1");
    const char *refused[] = {"", "nan", "inf", "1e999", "1x", "0x10", "1,5"};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        assert_false(number_parse(refused[i], &(double){0}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_lines_and_names_stay_whole),
        cmocka_unit_test(layout_does_not_change_the_meaning),
        cmocka_unit_test(faults_name_their_line),
        cmocka_unit_test(numbers_survive_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
