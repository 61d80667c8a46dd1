#include "support/check.h"
#include "support/data_files.h"

#define HEAD "% notes\n@RELATION r\n@attribute 'the x' REAL\n@Attribute y integer\n"
#define CLASS "@attribute c {a, 'b c', NA}\n"

static void dense_rows_follow_their_attributes(void **state) {
    check_reads(HEAD CLASS "@DATA\n1.5, 2, a % note\n\n%\n3\t4\t\"b c\"\n{1 6, 2 NA}\n", NULL,
                "1.5 2 a; 3 4 b c; 0 6 NA", NULL);
    check_reads(HEAD "@attribute k {7,9}\n" CLASS "@data\n1,2,9,a\n3,?,7,a\n", NULL,
                "1 2 1 0 a; 3 nan 0 1 a", "column 3 (k) is categorical");
    check_reads(HEAD "@attribute c {'it\\'s',x}\n@data\n1,2,'it\\'s'\n", NULL, "1 2 it's", NULL);
}

static void strings_may_look_like_numbers(void **state) {
    check_reads(HEAD "@attribute s string\n" CLASS "@data\n1,2,17,a\n3,4,'PC 5',a\n", NULL,
                "1 2 1 0 a; 3 4 0 1 a", "column 3 (s) is categorical");
}

static void the_class_may_come_first(void **state) {
    const char *text = "@relation r\n" CLASS "@attribute x numeric\n@data\na,1\nNA,2\n";
    check_reads(text, NULL, "1 a; 2 NA", "the label is column 1 (c)");
    check_reads(text, &(ReadOptions){.label_type = LABEL_NUMBER}, "1 0 1; 0 1 2", "categorical");
}

static void a_comment_may_start_anywhere(void **state) {
    check_reads(
        "@relation r%c\n@attribute x real%c\n@attribute c {a,'5%'}%c\n@data%c\n1,a%c\n2,'5%'", NULL,
        "1 a; 2 5%", NULL);
}

static void a_numeric_attribute_named_class_is_the_target(void **state) {
    check_reads("@relation r\n@attribute k {u,v}\n@attribute class real\n@data\nu,7\nv,9\nu,12\n",
                &(ReadOptions){.label_type = LABEL_EITHER}, "1 0 7; 0 1 9; 1 0 12", "categorical");
}

static void an_attribute_of_one_value_is_present_or_absent(void **state) {
    check_reads("@relation r\n@attribute milk {t}\n" CLASS "@data\nt,a\n?,NA\n", NULL, "1 a; 0 NA",
                "is 1 where that is present");
}

static void sparse_rows_stay_sparse(void **state) {
    const char *text =
        HEAD CLASS "@attribute w {0,1}\n@data\n{0 2.5, 2 'b c'}\n{}\n{1 3,3 1}\n{2 ?}\n";
    const ReadOptions options = {.label = "c"};
    check_reads(text, &options, "2.5 0 0 b c; 0 0 0 a; 0 3 1 a", "left out 1 row");
    g_autoptr(Dataset) dataset = read_bytes(text, strlen(text), &options, NULL);
    assert_null(dataset->features);
    assert_int_equal(dataset->row_starts[3], 3);
    check_reads(text, &(ReadOptions){.ignore = "y,c"}, "2.5 0; 0 0; 0 1; 0 0", NULL);
    check_reads(text, NULL, "2.5 0 1 0 0; 0 0 0 1 0; 0 3 0 1 1; 0 0 nan nan 0", "categorical");
    check_reads(HEAD CLASS "@data\n{0 ?}\n{1 2}\n", NULL, "nan 0 a; 0 2 a", "1 value is missing");
}

static void faults_name_their_line(void **state) {
    const char *cases[][2] = {
        {"@data\n1,2,z", "f:7: column 3 (c): 'z' is not among the values"},
        {"@data\n1,two,a", "f:7: column 2 (y): 'two' is not a plain"},
        {"@data\n1,2", "f:7: the row has 2 values"},
        {"@data\n1,,a", "f:7: expected a value"},
        {"@data\n1,2,a,4", "f:7: the row has more values"},
        {"@data\n1,2,a,{3}", "f:7: weights on rows"},
        {"@data\n1,2,'a", "f:7: a quote is opened"},
        {"@data\n{1 2, 0 1}", "f:7: '0' is no index here"},
        {"@data\n{3 1}", "f:7: '3' is no index here"},
        {"@data\n{1 2", "f:7: expected INDEX VALUE or }"},
        {"@data\n", "no rows of data"},
        {"@attribute bag relational\n@data", "f:6: the type 'relational'"},
        {"1,2,a", "f:6: expected @attribute or @data"},
        {"", "ends before @data"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(HEAD CLASS, cases[i][0], NULL);
        check_refuses(text, NULL, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dense_rows_follow_their_attributes),
        cmocka_unit_test(strings_may_look_like_numbers),
        cmocka_unit_test(the_class_may_come_first),
        cmocka_unit_test(a_comment_may_start_anywhere),
        cmocka_unit_test(a_numeric_attribute_named_class_is_the_target),
        cmocka_unit_test(an_attribute_of_one_value_is_present_or_absent),
        cmocka_unit_test(sparse_rows_stay_sparse),
        cmocka_unit_test(faults_name_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
