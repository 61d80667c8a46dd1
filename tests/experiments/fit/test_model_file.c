#include "base/pipeline.h"
#include "fit/apply.h"
#include "model/model_file.h"
#include "support/check.h"
#include "support/data_files.h"
#include "text/decimal.h"

#include <math.h>

/* A file of format 1, which every later version must read. */
static const char FORMAT_1[] = "psdlab model 1\n"
                               "type metric\n"
                               "method \"flat\"\n"
                               "remarks \"\"\n"
                               "columns 4\n"
                               "unused \"id\"\n"
                               "number \"größe \\\"x\\\"\\n\"\n"
                               "category \"k\"\n"
                               "values 2\n"
                               "name \"u\"\n"
                               "name \"v\"\n"
                               "label \"c\"\n"
                               "classes 2\n"
                               "name \"a\"\n"
                               "name \"b\"\n"
                               "rank 1\n"
                               "factor given\n"
                               "features 3\n"
                               "3 1 0.5 2\n"
                               "0.5 0 1 0\n"
                               "0.5 0 1 10\n"
                               "intercept 0\n"
                               "neighbours 2\n"
                               "1 0.10000000000000001\n"
                               "2 12\n"
                               "voters 1\n"
                               "end\n";

/* The same model as it is written today. */
static GString *as_format_2(void) {
    GString *text = g_string_new(FORMAT_1);
    g_string_replace(text, "model 1", "model 2", 1);
    g_string_replace(text, "columns", "missing \"?,-9\"\ndecimal\nspellings \"exact\"\ncolumns", 1);
    g_string_replace(
        text, "neighbours 2\n1 0.10000000000000001\n2 12\nvoters 1\n",
        "limits clip\n-1000 1000\n0 1\n0 1\nneighbours 2\n1 7 0.10000000000000001\n2 3 12\n"
        "voters 1\nweights 0.25 0.125\ncalibration 2 0.125\nheld_out 9 0.25 0.5 1 0.75 0\n",
        1);
    return text;
}

static Model *read_text(const char *text, size_t size, GError **error) {
    g_autofree char *path = scratch_file("m", text, size);
    return model_read(path, error);
}

static char *results_of(Model *model, bool predict) {
    const char rows[] = "1,5,v\n2,?,u\n";
    g_autofree char *path = scratch_file("rows", rows, strlen(rows));
    g_autoptr(DataSource) source = data_source_of_file(path, NULL);
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    apply_model(model, source, (ReadOptions){0},
                (Printout){predict ? PRINT_PREDICTIONS : PRINT_EMBEDDING}, out, NULL);
    fclose(out);
    return text;
}

static char *text_of(const Model *model) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    model_write(model, out);
    fclose(out);
    return text;
}

static void both_formats_give_the_same_results(void **state) {
    g_autoptr(GString) format_2 = as_format_2();
    const char *texts[] = {FORMAT_1, format_2->str};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Model) model = read_text(texts[i], strlen(texts[i]), NULL);
        g_autofree char *z = results_of(model, false), *classes = results_of(model, true);
        assert_string_equal(z, "z1\n14\n2\n");
        assert_string_equal(classes, "b\na\n");
    }
}

static void format_2_is_written_as_it_was_read(void **state) {
    g_autoptr(GString) text = as_format_2();
    g_autoptr(Model) model = read_text(text->str, text->len, NULL);
    g_autofree char *written = text_of(model);
    assert_string_equal(written, text->str);
    g_string_replace(text, "exact", "loose", 1);
    g_autoptr(GError) error = NULL;
    assert_null(read_text(text->str, text->len, &error));
    assert_contains(error->message, "m:7: 'spellings' takes auto|exact|join");
}

/* Neighbour i is on line 31 + i. */
static void large_models_are_the_same_on_any_threads(void **state) {
    g_autoptr(GString) text = as_format_2();
    g_string_truncate(text, (size_t)(strstr(text->str, "neighbours") - text->str));
    g_string_append(text, "neighbours 30000\n");
    for (int i = 0; i < 30000; i++)
        g_string_append_printf(text, "%d 1 %d.25\n", 1 + i % 2, i);
    g_string_append(text, "voters 1\nweights 0 0\ncalibration 0 0\nheld_out 0 0 0 0 0 0\nend\n");
    g_autoptr(GString) damaged = g_string_new_len(text->str, (gssize)text->len - 1000);
    g_string_replace(damaged, "1 1 20000.25", "3 1 20000.25", 1);
    g_string_replace(damaged, "1 1 21000.25", "1 1 x", 1);
    for (size_t threads = 1; threads <= 4; threads += 3) {
        psdlab_set_threads(threads);
        g_autoptr(Model) model = read_text(text->str, text->len, NULL);
        g_autofree char *written = text_of(model);
        assert_true(g_str_equal(written, text->str));
        g_autoptr(GError) error = NULL;
        assert_null(read_text(damaged->str, damaged->len, &error));
        assert_contains(error->message, "m:20031: a neighbour's class");
    }
}

static void every_truncation_is_refused(void **state) {
    for (size_t size = 0; size + 1 < strlen(FORMAT_1); size++) {
        g_autoptr(GError) error = NULL;
        assert_null(read_text(FORMAT_1, size, &error));
        assert_int_equal(error->code, ERROR_INPUT);
    }
}

static void faults_name_their_line(void **state) {
    const char *cases[][3] = {
        {"model 1", "model 3", "m:1: the model has format 3"},
        {"psdlab", "x,y", "m:1: this is not a model file"},
        {"metric", "tree", "m:2: 'tree' is no type"},
        {"metric", "squared", "m:13: 'classes' must be between 0 and 0"},
        {"columns 4", "columns 99999999999999999999", "m:5: 'columns' must be between"},
        {"unused \"id\"", "unused", "m:7: either all columns"},
        {"unused", "label", "m:12: a second label"},
        {"\"u\"", "\"u\\\"", "m:10: expected text in double quotes"},
        {"rank 1", "rank 90000000", "m:18: the model file is truncated or damaged"},
        {"features 3", "features 4", "m:18: 'features' must be between 3 and 3"},
        {"3 1 0.5", "3 nan 0.5", "m:19: expected 4 finite numbers; number 2"},
        {"neighbours 2", "neighbours 2000000000", "m:23: the model file is truncated or damaged"},
        {"2 12", "3 12", "m:25: a neighbour's class"},
        {"voters 1", "voters 3", "m:26: 'voters'"},
        {"end\n", "end\nmore\n", "m:28: text follows"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = g_string_new(FORMAT_1);
        g_autoptr(GError) error = NULL;
        g_string_replace(text, cases[i][0], cases[i][1], 1);
        assert_null(read_text(text->str, text->len, &error));
        assert_contains(error->message, cases[i][2]);
    }
}

static void mutated_models_are_refused_or_usable(void **state) {
    const char alphabet[] = "0123459 \n\"\\-.e\xC3";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 3000; i++) {
        g_autofree char *text = g_strdup(FORMAT_1);
        for (int changes = 1 + i % 2; changes--;)
            text[g_rand_int_range(random, 0, sizeof FORMAT_1 - 1)] =
                alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
        g_autoptr(GError) error = NULL;
        g_autoptr(Model) model = read_text(text, strlen(text), &error);
        g_autofree char *outcome = model ? results_of(model, true) : g_strdup(error->message);
        assert_true(!model != !error && g_utf8_validate(outcome, -1, NULL));
    }
}

static void printed_numbers_read_back_exactly(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 300000; i++) {
        double power = pow(10, i % 29 - 9);
        double value = i < 29   ? power
                       : i < 58 ? nextafter(power, 0)
                                : g_rand_double_range(random, -1, 1) * power;
        char text[DECIMAL_BYTES + 1];
        *decimal_print(text, value) = '\0';
        if (g_ascii_strtod(text, NULL) != value)
            fail_msg("%.17g was printed as %s", value, text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_formats_give_the_same_results),
        cmocka_unit_test(format_2_is_written_as_it_was_read),
        cmocka_unit_test(large_models_are_the_same_on_any_threads),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(faults_name_their_line),
        cmocka_unit_test(mutated_models_are_refused_or_usable),
        cmocka_unit_test(printed_numbers_read_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
