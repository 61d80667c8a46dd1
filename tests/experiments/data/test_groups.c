/* The numbers that rows get: their groups, and their places in the file. */
#include "support/check.h"
#include "support/data_files.h"

#define TEXT "who,x,c\n011,1,a\nbo,2,\n11,3,b\n,,\n,,\n?,4,a\n\"011\",5,b\n,6,a\n?,7,b\n11,8,a\n"

static void check_groups(const char *text, const ReadOptions *options, size_t dim,
                         const char *expected) {
    g_autoptr(Dataset) dataset = read_bytes(text, strlen(text), options, NULL);
    assert_non_null(dataset);
    assert_true(dataset->has_groups);
    assert_int_equal(dataset->dim, dim);
    assert_int_equal(dataset->rows, strlen(expected));
    for (size_t row = 0; row < dataset->rows; row++)
        assert_int_equal(dataset_rows(dataset).groups[row], expected[row] - '0');
}

static void a_group_is_its_text_and_a_missing_one_is_alone(void **state) {
    check_groups(TEXT, &(ReadOptions){.group = "who"}, 1, "0120341");
    check_groups("@relation r\n@attribute g real\n@attribute x real\n@attribute c {a,b}\n@data\n"
                 "{0 7,1 1}\n{1 2,2 b}\n{0 7,1 3}\n",
                 &(ReadOptions){.group = "g"}, 1, "010");
}

static void the_label_may_be_the_group(void **state) {
    check_groups(TEXT, &(ReadOptions){.group = "c", .label = "c", .ignore = "who"}, 1, "0101010");
    check_groups("7 1:1\n5 1:2\n7 2:1\n", &(ReadOptions){.group = "label"}, 2, "010");
    check_refuses(TEXT, &(ReadOptions){.group = "c"}, "is the group; choose the label");
    check_refuses(TEXT, &(ReadOptions){.group = "x", .include = "x"},
                  "both the group and a feature");
}

static void the_columns_alone_show_that_there_are_groups(void **state) {
    const ReadOptions options = {.group = "who", .columns_only = true};
    g_autoptr(Dataset) dataset = read_bytes(TEXT, strlen(TEXT), &options, NULL);
    assert_true(dataset->has_groups);
    assert_null(dataset->groups);
    assert_int_equal(dataset->schema.columns[0].role, COLUMN_LEFT_OUT);
}

static void a_row_knows_its_place_in_the_file(void **state) {
    const size_t places[] = {0, 2, 5, 6, 7, 8, 9};
    g_autoptr(Dataset) dataset =
        read_bytes(TEXT, strlen(TEXT), &(ReadOptions){.ignore = "who"}, NULL);
    assert_int_equal(dataset->rows, G_N_ELEMENTS(places));
    for (size_t row = 0; row < dataset->rows; row++)
        assert_int_equal(dataset_file_row(dataset, row), places[row]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_group_is_its_text_and_a_missing_one_is_alone),
        cmocka_unit_test(the_label_may_be_the_group),
        cmocka_unit_test(the_columns_alone_show_that_there_are_groups),
        cmocka_unit_test(a_row_knows_its_place_in_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
