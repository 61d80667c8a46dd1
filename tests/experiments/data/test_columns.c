/* What becomes of each column of a table. */
#include "support/check.h"
#include "support/data_files.h"

static const ReadOptions BY_NUMBER = {.label_type = LABEL_NUMBER};

/* `row` once for each number from 1 to `count`, which replaces "@"; "&" alternates 1 and 0. */
static char *repeated(const char *start, const char *row, const char *separator, int count) {
    GString *text = g_string_new(start);
    for (int i = 1; i <= count; i++) {
        for (const char *c = row; *c; c++) {
            if (*c == '@' || *c == '&')
                g_string_append_printf(text, "%d", *c == '@' ? i : i % 2);
            else
                g_string_append_c(text, *c);
        }
        g_string_append(text, i < count ? separator : "");
    }
    return g_string_free(text, false);
}

static void check_repeated_refused(const char *start, const char *row, const char *message) {
    g_autofree char *text = repeated(start, row, "\n", 60);
    check_refuses(text, NULL, message);
}

static void categories_are_one_hot_and_described(void **state) {
    const char *text = "id,colour,x,note,c\n7,red,1,hi,a\n3,blue,2,,b\n9,?,3,,a\n4,tan,4,,b\n"
                       "5,red,5,,b\n";
    const ReadOptions options = {.ignore = "NOTE"};
    check_reads(text, &options, "1 0 0 1 a; 0 1 0 2 b; nan nan nan 3 a; 0 0 1 4 b; 1 0 0 5 b",
                "column 2 (colour) is categorical");
    g_autoptr(Dataset) dataset = read_bytes(text, strlen(text), &options, NULL);
    const ColumnRole roles[] = {COLUMN_LEFT_OUT, COLUMN_CATEGORY, COLUMN_NUMBER, COLUMN_LEFT_OUT,
                                COLUMN_LABEL};
    assert_int_equal(dataset->schema.width, 5);
    for (size_t j = 0; j < 5; j++)
        assert_int_equal(dataset->schema.columns[j].role, roles[j]);
    assert_string_equal(dataset->schema.columns[1].name, "colour");
    assert_string_equal(dataset->schema.columns[1].categories->pdata[2], "tan");
}

static void rows_stay_whole_when_categories_widen_them(void **state) {
    g_autofree char *text = repeated("", "@.5,u&,v&,w&,k&", "\n", 500);
    g_autoptr(Dataset) dataset = read_bytes(text, strlen(text), NULL, NULL);
    assert_int_equal(dataset->dim, 7);
    for (size_t row = 0; row < 500; row++) {
        double odd = (double)(row % 2), even = 1 - odd;
        const double expected[] = {(double)row + 1.5, even, odd, even, odd, even, odd};
        assert_all_near(dataset->features + 7 * row, expected, 7, 0);
    }
}

static void missing_values_become_nan(void **state) {
    check_reads("1,2,a\n,?,b\nNA,nan,a\nn/a,NULL,b\n", NULL,
                "1 2 a; nan nan b; nan nan a; nan nan b", "6 values are missing");
    check_reads("x,y,c\n1,,a\n2,,b\n", NULL, "1 a; 2 b", "column 2 (y) is left out: it has no");
    check_reads("x,c\n1,Na\n2,NA\n3,K\n", NULL, "1 Na; 3 K", "left out 1 row with no label");
}

static void a_word_among_numbers_is_refused(void **state) {
    const char *words[] = {"oops", "Inf", "-infinity", "1e999", "#DIV/0!", "0x10", "1.2.3", "−3"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        g_autofree char *text = g_strdup_printf("x,y,c\n1,2,a\n3,%s,b\n5,2,a\n", words[i]);
        g_autofree char *message = g_strdup_printf("f:3: column 2 (y): '%s' is not", words[i]);
        check_refuses(text, NULL, message);
    }
    check_repeated_refused("x,c\n", "@.5,a\nunknown,b\nunknown,b", "f:3: column 1 (x): 'unknown'");
    check_repeated_refused("x,c\nno,a\nno,b\n", "&,k&", "f:2: column 1 (x): 'no'");
    check_repeated_refused("x,c\n", "@.5 kg,k&", "f:2: column 1 (x): '1.5 kg'");
    check_repeated_refused("x,c\n", "$@,k&", "f:2: column 1 (x): '$1'");
}

static void codes_that_mix_numbers_and_words_are_categories(void **state) {
    check_reads("doors,c\n2,a\n5more,b\n2,a\n5more,a\n", NULL, "1 0 a; 0 1 b; 1 0 a; 0 1 a",
                "is categorical");
}

static void columns_that_identify_rows_are_left_out(void **state) {
    const char *cases[][2] = {
        {"", "@,&,k&"},
        {",x,c\n", "&,&,k&"},
        {"Unnamed: 0,x,c\n", "@,&,k&"},
        {"x,store_id,c\n", "&,&,k&"},
        {"", "@7301,&,k&"},
        {"x,patient_id,c\n", "&,@3,k&"},
        {"userId,x,c\n", "@3,&,k&"},
        {"name,x,c\n", "n@,&,k&"},
        {"day,x,c\n", "2024-1-@,&,k&"},
        {"when,x,c\n", "1&.01.2024,&,k&"},
        {"when,x,c\n", "1& Jan 2024,&,k&"},
        {"when,x,c\n", "1&/2024,&,k&"},
        {"when,x,c\n", "2024011&,&,k&"},
    };
    g_autofree char *rows = repeated("", "& k&", "; ", 60);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = repeated(cases[i][0], cases[i][1], "\n", 60);
        check_reads(text, NULL, rows, "is left out");
    }
    g_autofree char *text = repeated("price,acid,valid,c\n", "@7301,@3,&,k&", "\n", 60);
    g_autofree char *kept = repeated("", "@7301 @3 & k&", "; ", 60);
    check_reads(text, NULL, kept, NULL);
    check_repeated_refused("", "@,k&", "no features remain");
}

static void classes_are_numbered_by_appearance_whatever_their_names(void **state) {
    const char *texts[] = {"1,z\n2,a\n3,z\n4,m\n", "1,9\n2,-0\n3,9\n4,+3\n",
                           "1,1\n2,0\n3,1\n4,1.0\n", "1,кот\n2,犬\n3,кот\n4,🐦\n"};
    const uint32_t expected[] = {0, 1, 0, 2};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Dataset) dataset = read_bytes(texts[i], strlen(texts[i]), NULL, NULL);
        assert_memory_equal(dataset->classes, expected, sizeof expected);
    }
    check_reads("1,1\n2,2\n3,oops\n4,1\n", NULL, "1 1; 2 2; 3 oops; 4 1", NULL);
}

static void spellings_stay_apart_unless_they_are_joined(void **state) {
    const ReadOptions join = {.spellings = "join"};
    const char *words = "1,Café\n2,CAFÉ\n3,Cafe\u0301.\n4,Cafe\u0301\n";
    check_reads(words, NULL, "1 Café; 2 CAFÉ; 3 Cafe\u0301.; 4 Café", "--spellings join");
    check_reads(words, &join, "1 Café; 2 Café; 3 Café; 4 Café",
                "'CAFÉ' (line 2) is read as 'Café'");
    const char *numbers = "1,1.\n2,+1\n3,1.0\n4,-0\n5,0\n";
    check_reads(numbers, NULL, "1 1.; 2 +1; 3 1.0; 4 -0; 5 0", "'+1' (line 2) is kept apart");
    check_reads(numbers, &join, "1 1.; 2 1.; 3 1.; 4 -0; 5 -0", "is read as '1.'");
}

static void only_a_rare_slip_is_read_as_its_common_twin(void **state) {
    g_autofree char *text = repeated("x,c\n5,Gold\n", "&,gold", "\n", 200);
    g_autofree char *folded = repeated("5 gold; ", "& gold", "; ", 200);
    g_autofree char *apart = repeated("5 Gold; ", "& gold", "; ", 200);
    check_reads(text, NULL, folded, "'Gold' (line 2) is read as 'gold'");
    check_reads(text, &(ReadOptions){.spellings = "exact"}, apart, NULL);
}

static void a_default_label_that_is_no_class_is_refused(void **state) {
    check_repeated_refused("", "&,@.5,@35",
                           "column 1 is the likely one. Choose the class with --label");
    check_repeated_refused("", "@,k&,@.5", "column 2 is the likely one");
    check_repeated_refused("", "@.5,@.25", "no other column looks like one");
    check_repeated_refused("", "k&,@.5,&", "more likely column 1 than the last");
    check_repeated_refused("x,Class,y\n", "@.5,&,&", "more likely column 2 (Class)");

    g_autofree char *text = repeated("", "&,@\n&,@", "\n", 40);
    g_autofree char *rows = repeated("", "& @; & @", "; ", 40);
    check_reads(text, NULL, rows, "the 40 different numbers in column 2 are taken for classes");
}

static void options_choose_the_columns(void **state) {
    const char *text = "kind,Width,x,x,y\na,1,2,3,0.5\nb,4,5,6,0.25\n";
    check_reads(text, &(ReadOptions){.label = "1", .ignore = "width, 4"}, "2 0.5 a; 5 0.25 b",
                NULL);
    check_reads(text, &(ReadOptions){.label_type = LABEL_NUMBER, .ignore = "kind,y"},
                "1 2 3; 4 5 6", NULL);
    check_reads(text, &BY_NUMBER, "1 0 1 2 3 0.5; 0 1 4 5 6 0.25", "categorical");
    check_refuses(text, &(ReadOptions){.label = "knid"}, "did you mean 'kind'?");
    check_refuses(text, &(ReadOptions){.label = "6"}, "numbered 1 to 5");
    check_refuses(text, &(ReadOptions){.label = "x"}, "2 columns are named 'x'");
    check_refuses(text, &(ReadOptions){.label = "y", .ignore = "5"}, "both the label and ignored");
    check_refuses("1,a\n2,b\n", &(ReadOptions){.label = "c"}, "the file has no header");
    check_refuses("1,a\n2,b\n", &BY_NUMBER, "f:1: column 2: 'a' is not a plain, finite number");
}

static void too_many_categories_are_refused(void **state) {
    g_autofree char *text = repeated("", "w@,a\nw@,b", "\n", 1001);
    check_refuses(text, NULL, "1001 categories, over the limit of 1000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(categories_are_one_hot_and_described),
        cmocka_unit_test(rows_stay_whole_when_categories_widen_them),
        cmocka_unit_test(missing_values_become_nan),
        cmocka_unit_test(a_word_among_numbers_is_refused),
        cmocka_unit_test(codes_that_mix_numbers_and_words_are_categories),
        cmocka_unit_test(columns_that_identify_rows_are_left_out),
        cmocka_unit_test(classes_are_numbered_by_appearance_whatever_their_names),
        cmocka_unit_test(spellings_stay_apart_unless_they_are_joined),
        cmocka_unit_test(only_a_rare_slip_is_read_as_its_common_twin),
        cmocka_unit_test(a_default_label_that_is_no_class_is_refused),
        cmocka_unit_test(options_choose_the_columns),
        cmocka_unit_test(too_many_categories_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
