/* The layout of delimited text: delimiters, quotes, titles and headers. */
#include "support/check.h"
#include "support/data_files.h"

#define ROWS "1.5 2 a; -3 4.25 b; 5 6 a"
#define BODY "1.5,2,a\n-3,4.25,b\n5,6,a\n"

static void every_dialect_gives_the_same_rows(void **state) {
    const char *texts[] = {
        BODY,
        ("x,y,class\n" BODY),
        ("\xEF\xBB\xBF" BODY),
        "x,y,c\r\n1.5,2,a\r\n-3,4.25,b\r5,6,a",
        "\n\nx,y,c\n\n1.5,2,a\n  \n-3,4.25,b\n\n5,6,a\n\n",
        "x\ty z\tc\n1.5\t2\ta\n-3\t4.25\tb\n5\t6\ta\n",
        "x;y;c\n1.5;2;a\n-3;4.25;b\n5;6;a\n",
        "1.5|2|a\n-3|4.25|b\n5|6|a\n",
        "    x     y  c\n  1.5     2  a \n   -3 \t4.25  b\n    5     6  a\n",
        "\"x 1\" \"y\"  \"c\"\n1.5 2 \"a\"\n-3  4.25 \"b\" \n5 6 \"a\"\n",
        "1.5, 2, a\n-3 , 4.25 , b\n5, 6, \"a\"\n",
        "\"1.5\",\"2\",\"a\"\n\"-3\",\"4.25\",\"b\"\n\"5\",\"6\",\"a\"\n",
        "x,y,c,\n1.5,2,a,\n-3,4.25,b,\n5,6,a,\n",
        "x,y,c\n1.5,2,a,\n-3,4.25,b,\n5,6,a,\n",
        "x,y,a\n+15E-1,2.,a\n-3.0,.425e+1,b\n05,6,a\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        check_reads(texts[i], NULL, ROWS, NULL);
}

static void rows_above_the_data_are_passed_over_with_a_note(void **state) {
    const ReadOptions by_name = {.label = "C"};
    const char *cases[][2] = {
        {"Survey of 2024\n\nx,y,c\n" BODY, "1 title row from line 1: 'Survey of 2024'"},
        {"Survey,,\nRows:,3,\n,,\nx,y,c\n" BODY, "2 title rows"},
        {"sep=,\nx,y,c\n" BODY, "1 title row"},
        {"Size,,Result\nx,y,c\n" BODY, "1 title row"},
        {"# made today\n# x,y,c\n" BODY, "1 title row"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check_reads(cases[i][0], &by_name, ROWS, cases[i][1]);
    check_reads("Survey,,\n" BODY, NULL, ROWS, "1 title row");
}

static void rows_below_the_header_are_never_passed_over_unasked(void **state) {
    check_reads("x,y,c\n1.5,2,a\n-3,4.25,b\n,,\n5,6,a\n", NULL, ROWS,
                "keep their place among the rows: 1, from line 4");
    check_reads("x,y,c\n" BODY "\n,,\n", NULL, ROWS, "at the end are passed over: 1, from line 6");
    const char *units[] = {"x,y,c\ncm,kg,-\n" BODY, "x,y,c\ncm,cm,\n" BODY, "x,y,c\n-,-,\n" BODY};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        check_refuses(units[i], NULL, "--skip 2 if the line is no row");
        check_reads(units[i], &(ReadOptions){.skip = "2"}, ROWS, NULL);
    }
}

static void a_header_of_numbers_or_above_words_is_found(void **state) {
    const char *body = "4,1,7,1\n2,9,3,0\n4,1,7,1\n2,9,3,0\n4,1,7,1\n2,9,3,0\n4,1,7,1\n";
    const char *rows = "4 1 7 1; 2 9 3 0; 4 1 7 1; 2 9 3 0; 4 1 7 1; 2 9 3 0; 4 1 7 1";
    const char *headers[] = {"0,1,2,3\n", "0,1,2,kind\n", "400.5,402.5,404.5,kind\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        g_autofree char *text = g_strconcat(headers[i], body, NULL);
        check_reads(text, NULL, rows, "took line 1 for the header");
    }
    check_reads("sky,play\nsun,yes\nrain,no\nsun,no\n", NULL, "1 0 yes; 0 1 no; 1 0 no",
                "took line 1 for the header");
    check_reads("sun,yes\nrain,no\nsun,no\n", NULL, "1 0 yes; 0 1 no; 1 0 no", "categorical");
}

static void the_header_can_be_stated(void **state) {
    check_reads("7,9,c\n" BODY, &(ReadOptions){.header = HEADER_YES}, ROWS, NULL);
    check_reads("1,2,a\n7,9,c\n" BODY, &(ReadOptions){.header = 2}, ROWS, NULL);
    check_refuses("x,y,c\n" BODY, &(ReadOptions){.header = HEADER_NO}, "f:1: column 1: 'x'");
}

static void a_faulty_first_row_is_not_taken_for_a_header(void **state) {
    check_refuses("oops,2,c\n" BODY, NULL, "f:1: the row that starts 'oops' may be the header");
    check_refuses("x,c\noops,a\n1,a\n2,b\n", NULL, "f:2: column 1 (x): 'oops'");
    check_refuses("7,8\n" BODY, NULL, "f:1: the row that starts '7' has 2 fields");
    check_refuses("x,y,c\n7,a\n" BODY, NULL, "f:2: the row that starts '7'");
    check_reads("?,?,c\n" BODY, NULL, "nan nan c; " ROWS, "2 values are missing");
}

static void row_names_as_r_writes_them_are_left_out(void **state) {
    check_reads("\"x\" \"y\" \"c\"\n\"1\" 1.5 2 \"a\"\n\"2\" -3 4.25 \"b\"\n\"3\" 5 6 \"a\"\n",
                &(ReadOptions){.label = "c"}, ROWS, "column 1 is left out");
    check_reads(",x,y,c\nann,1.5,2,a\nbo,-3,4.25,b\ncy,5,6,a\n", NULL, ROWS,
                "column 1 is left out");
}

static void quoted_fields_keep_their_text(void **state) {
    check_reads("1,\"a, \"\"b\"\"\"\n2,\"two\nlines\"\n3,5\" nail\n4,猫\n", NULL,
                "1 a, \"b\"; 2 two\nlines; 3 5\" nail; 4 猫", NULL);
    check_refuses("1,\"two\nlines\"\n2,b\nx,b\n", NULL, "f:4: column 1: 'x'");
}

static void decimal_commas_are_read_only_where_they_are_clear(void **state) {
    check_reads("x;y;c\n1,5;2;a\n-3;4,25;b\n5;6;a\n", NULL, ROWS, "decimal commas");
    check_reads("1,5 2,0 a\n-3,0 4,25 b\n5,0 6,0 a\n", NULL, ROWS, "decimal commas");
    check_reads("\"1,5\",2,a\n-3,\"4,250\",b\n5,6,a\n", NULL, ROWS, "decimal commas");
    check_refuses("1\t2\ta\n1,234\t3\tb\n", NULL, "f:2: column 1: '1,234' may have");
    check_refuses("1,5;2,5;a\n1.234;3;b\n", NULL,
                  "f:2: column 1: '1.234' may have a decimal point");
    check_refuses("1,5;2,5;a\n1.25;3;b\n", NULL, "f:2: column 1: '1.25' has another mark");
}

static void thousands_marks_are_read_where_they_have_one_reading(void **state) {
    const char *rows = "1.5 2000.5 a; 2.5 1234567 b";
    check_reads("1,5;2 000,5;a\n2,5;1 234 567;b\n", NULL, rows, "decimal commas");
    check_reads("1,5;2.000,5;a\n2,5;1.234.567;b\n", NULL, rows, "points in numbers stand between");
    check_reads("1.5,\"2,000.5\",a\n2.5,\"1,234,567\",b\n", NULL, rows, "commas in numbers stand");
    const char *either = "1\t2\ta\n1,234\t3\tb\n";
    check_reads(either, &(ReadOptions){.decimal = "point"}, "1 2 a; 1234 3 b", "thousands");
    check_reads(either, &(ReadOptions){.decimal = "comma"}, "1 2 a; 1.234 3 b", "decimal commas");
}

static void broken_files_name_their_line(void **state) {
    const char *cases[][2] = {
        {"", "f: the file is empty"},
        {"x,y,c\n", "f: there are no rows of data"},
        {"1\n2\n", "f:1: only one column"},
        {BODY "1,b\n", "f:4: the row that starts '1' has 2 fields, but the table has 3"},
        {BODY "1,2,3,b\n", "f:4: the row that starts '1' has 4 fields"},
        {"x,y,z,c\n" BODY, "f:1: the header has 4 names, but the rows have 3"},
        {"x,c\n" BODY, "f:1: the header has 2 names"},
        {BODY "1,2,\"b\n" BODY, "f:4: column 3: a quote is opened and not closed"},
        {BODY "1,2,\"b\n3,4,\"a\"\n", "f:4: column 3: a quote is opened and not closed"},
        {"\"1,2,b\n" BODY, "f:1: column 1: a quote is opened"},
        {BODY "1,2,\"b\"c\n", "f:4: column 3: a misplaced quote"},
        {BODY "1,2,caf\xE9\n", "f:4: column 3: 'caf\uFFFD' is not UTF-8"},
        {"x,\xE9,c\n" BODY, "f:1: column 2: '\uFFFD' is not UTF-8"},
        {"x,y,c\n" BODY "x,y,c\n" BODY, "f:5: this row repeats the header"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check_refuses(cases[i][0], NULL, cases[i][1]);
}

static void quotes_round_plain_fields_change_nothing(void **state) {
    check_reads("\"1\",\" 2 \",\"a\"\n\"3\",\"4\",\"b,c\"\n5, \"6\",a\n", NULL,
                "1 2 a; 3 4 b,c; 5 6 a", NULL);
    check_reads("1 \"2\" \"a\"\n3 \"\" \"b\"\n5 6 \"a\"\n", NULL, "1 2 a; 3 nan b; 5 6 a",
                "1 value is missing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quotes_round_plain_fields_change_nothing),
        cmocka_unit_test(every_dialect_gives_the_same_rows),
        cmocka_unit_test(rows_above_the_data_are_passed_over_with_a_note),
        cmocka_unit_test(rows_below_the_header_are_never_passed_over_unasked),
        cmocka_unit_test(a_header_of_numbers_or_above_words_is_found),
        cmocka_unit_test(the_header_can_be_stated),
        cmocka_unit_test(a_faulty_first_row_is_not_taken_for_a_header),
        cmocka_unit_test(row_names_as_r_writes_them_are_left_out),
        cmocka_unit_test(quoted_fields_keep_their_text),
        cmocka_unit_test(decimal_commas_are_read_only_where_they_are_clear),
        cmocka_unit_test(thousands_marks_are_read_where_they_have_one_reading),
        cmocka_unit_test(broken_files_name_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
