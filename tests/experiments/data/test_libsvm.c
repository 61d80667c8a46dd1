#include "support/check.h"
#include "support/data_files.h"

static void rows_stay_sparse(void **state) {
    const char *text = "+1 1:0.5 70000:-2\n-1\n+1 3:1e2\n";
    g_autoptr(Dataset) dataset = read_bytes(text, strlen(text), NULL, NULL);
    assert_null(dataset->features);
    assert_int_equal(dataset->rows, 3);
    assert_int_equal(dataset->dim, 70000);
    assert_int_equal(dataset->schema.index_base, 1);
    assert_memory_equal(dataset->row_starts, ((size_t[]){0, 2, 2, 3}), 4 * sizeof(size_t));
    assert_memory_equal(dataset->columns, ((uint32_t[]){0, 69999, 2}), 3 * sizeof(uint32_t));
    assert_all_near(dataset->entries, ((double[]){0.5, -2, 100}), 3, 0);
    assert_memory_equal(dataset->classes, ((uint32_t[]){0, 1, 0}), 3 * sizeof(uint32_t));
}

static void its_dialects_give_the_same_rows(void **state) {
    const char *rows = "0 0 0 1; 2 0 3.5 -1";
    check_reads("1\n-1 1:2 3:3.5", NULL, rows, NULL);
    check_reads("\xEF\xBB\xBF# top\r\n1 \r\n\r\n -1\t1:2  3:3.5 # note\r\n", NULL, rows, NULL);
    check_reads("1#c\n-1 1:2 3:3.5#c\n", NULL, rows, NULL);
    check_reads("1\n-1 0:2 2:3.5\n", NULL, rows, "indices count from 0");
    check_reads("1 qid:4\n-1 qid:4 1:2 3:3.5\n", NULL, rows, "query IDs");
    check_reads("spam 1:2\nC# 2:1\n", NULL, "2 0 spam; 0 1 C#", NULL);
}

static void a_precomputed_kernels_serial_numbers_are_no_feature(void **state) {
    const char *text = "a 0:1 1:4 2:6\nb 0:2 1:6 2:9\n";
    check_reads(text, NULL, "4 6 a; 6 9 b", "index 0 is left out");
    check_reads(text, &(ReadOptions){.include = "0"}, "1 4 6 a; 2 6 9 b", "count from 0");
}

static void labels_can_be_targets(void **state) {
    const char *text = "0.5 1:1\n1.25 1:2\n-3.5 1:3\n";
    check_reads(text, &(ReadOptions){.label_type = LABEL_NUMBER}, "1 0.5; 2 1.25; 3 -3.5", NULL);
    check_refuses(text, NULL, "the labels are no classes");
}

static void times_of_day_do_not_make_a_table_sparse(void **state) {
    const ReadOptions options = {.ignore = "1"};
    check_reads("Mon 12:30,5,a\nTue 13:45,6,b\n", &options, "5 a; 6 b", NULL);
    check_reads("Mon 12:30\t5\ta\nTue 13:45\t6\tb\n", &options, "5 a; 6 b", NULL);
}

static void faults_name_their_line(void **state) {
    const char *cases[][2] = {
        {"1 2:x", "f:3: '2:x' is not INDEX:VALUE"},
        {"1 2:", "f:3: '2:' is not"},
        {"1 2", "f:3: '2' is not"},
        {"1 -2:1", "f:3: '-2:1' is not"},
        {"1 2:inf", "f:3: '2:inf' is not"},
        {"1 2:nan", "f:3: '2:nan' is not"},
        {"1 2:1,5", "f:3: '2:1,5' is not"},
        {"1 2:1 2:1", "f:3: '2:1' is out of order"},
        {"1 5:1 2:1", "f:3: '2:1' is out of order"},
        {"1 100000001:1", "f:3: '100000001:1' has an index over the limit of 100000000"},
        {"1 18446744073709551617:1", "over the limit"},
        {"1,2 1:1", "f:3: '1,2' has a comma"},
        {"1:1 2:1", "f:3: '1:1' stands where the row's label should be"},
        {"? 2:1", "f:3: '?' stands where"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat("1 1:1 2:1\n2 1:1 2:1\n", cases[i][0], NULL);
        check_refuses(text, NULL, cases[i][1]);
    }
    check_refuses("1 1:1\n", &(ReadOptions){.ignore = "2"}, "no columns to choose");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_stay_sparse),
        cmocka_unit_test(its_dialects_give_the_same_rows),
        cmocka_unit_test(a_precomputed_kernels_serial_numbers_are_no_feature),
        cmocka_unit_test(labels_can_be_targets),
        cmocka_unit_test(times_of_day_do_not_make_a_table_sparse),
        cmocka_unit_test(faults_name_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
