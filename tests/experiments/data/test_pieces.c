/* Reading in pieces on several threads gives what reading one row after another gives. */
#include "base/pipeline.h"
#include "data/stream.h"
#include "support/check.h"
#include "support/data_files.h"

enum { ROWS = 300 };

/* The rows, categories and notes, or the error. */
static char *outcome_of(const void *bytes, size_t size, size_t threads, size_t piece_bytes) {
    psdlab_set_threads(threads);
    g_autoptr(GError) error = NULL;
    g_autoptr(Dataset) set =
        read_bytes(bytes, size, &(ReadOptions){.piece_bytes = piece_bytes}, &error);
    if (!set)
        return g_strdup(error->message);
    GString *text = g_string_new(NULL);
    g_autofree char *rows = rows_as_text(set);
    g_string_printf(text, "%zu rows: %s\n", set->rows, rows);
    for (guint i = 0; i < set->class_names->len; i++)
        g_string_append_printf(text, "class %s\n", (char *)set->class_names->pdata[i]);
    for (size_t j = 0; j < set->schema.width; j++) {
        const GPtrArray *names = set->schema.columns[j].categories;
        for (guint i = 0; names && i < names->len; i++)
            g_string_append_printf(text, "category %s\n", (char *)names->pdata[i]);
    }
    for (guint i = 0; i < set->notes->len; i++)
        g_string_append_printf(text, "%s\n", (char *)set->notes->pdata[i]);
    return g_string_free(text, false);
}

static void check_all_ways(const void *bytes, size_t size, const char *expected) {
    static const size_t ways[][2] = {{2, 1}, {3, 100}, {8, 700}};
    g_autofree char *alone = outcome_of(bytes, size, 1, 0);
    if (!strstr(alone, expected))
        fail_msg("expected\n%s\nin\n%.300s", expected, alone);
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autofree char *shared = outcome_of(bytes, size, ways[i][0], ways[i][1]);
        assert_string_equal(shared, alone);
    }
}

/* Each row takes two lines after the header's one, so row i starts on line 2 + 2 i. Words and
 * classes keep appearing until late. `odd` has whole rows to put in place of some. */
static GString *table(char delimiter, char mark, const char *end, const char *const *odd) {
    static const char *const words[] = {"red", "\"dark blue\"",   "NA",
                                        "Red", "\"a \"\"b\"\"\"", "z"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "x|colour|note|class%s", end);
    for (int i = 0; i < ROWS; i++) {
        int number = g_rand_int_range(random, -9999, 9999);
        const char *word = words[g_rand_int_range(random, 0, 1 + 6 * i / ROWS)];
        if (odd && odd[i])
            g_string_append_printf(text, "%s%s%s", odd[i], end, end);
        else if (i % 3)
            g_string_append_printf(text, "%d%c5|%s|\"1|2%s3|\"\"4\"|k%d%s", number, mark, word, end,
                                   i / 70, end);
        else
            g_string_append_printf(text, "%d|red|5\" nail of soft iron|%s%s%s", number,
                                   i == 150 ? "" : "k0", end, end);
    }
    g_strdelimit(text->str, "|", delimiter);
    return text;
}

static void tables_read_alike(void **state) {
    g_autoptr(GString) commas = table(',', '.', "\n", NULL), tabs = table('\t', '.', "\r", NULL);
    g_autoptr(GString) semicolons = table(';', ',', "\r\n", NULL);
    check_all_ways(commas->str, commas->len, "299 rows");
    check_all_ways(commas->str, commas->len - 1,
                   "class k0\nclass k1\nclass k2\nclass k3\nclass k4\n");
    check_all_ways(tabs->str, tabs->len, "is kept apart from 'red'");
    check_all_ways(semicolons->str, semicolons->len, "are decimal commas");
    g_autoptr(GBytes) packed = gzipped(commas->str, commas->len);
    check_all_ways(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed), "299 rows");
}

static void the_first_error_is_reported_with_its_line(void **state) {
    const char *cases[][3] = {
        {"1|red|k0", "1|red", "f:502: the row that starts '1' has 3 fields"},
        {"1|\xff|a|k0", "1|red", "f:502: column 2 (colour): '\xEF\xBF\xBD' is not UTF-8"},
        {"1|\"a\"b\"|a|k0", "1|red", "f:502: column 2: a misplaced quote"},
        {"1|\"a|a|k0", "1|red", "f:502: column 2: a quote is opened and not closed"},
        {"oops|red|a|k0", "ouch|red|a|k0", "f:502: column 1 (x): 'oops' is not a plain"},
        {"1,5|red|a|k0", "2,5|red|a|k0", "f:502: column 1 (x): '1,5' has another mark"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *odd[ROWS] = {[250] = cases[i][0], [252] = cases[i][1], [290] = cases[i][1]};
        g_autoptr(GString) text = table(';', '.', "\r\n", odd);
        check_all_ways(text->str, text->len, cases[i][2]);
    }
}

/* A fault in the bytes comes after an error above it, but before the open quote that it lies in. */
static void faults_of_the_file_keep_their_turn(void **state) {
    const char *cases[][2] = {{"1|red|a|k0", "f:602: a NUL byte"},
                              {"1|\"red", "f:602: a NUL byte"},
                              {"1|\"r\"ed\"", "f:600: column 2: a misplaced quote"},
                              {"1|red", "f:600: the row that starts"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *odd[ROWS] = {[ROWS - 1] = cases[i][0]};
        g_autoptr(GString) text = table(',', '.', "\n", odd);
        check_all_ways(text->str, text->len + 1, cases[i][1]);
    }
    g_autoptr(GString) text = table(',', '.', "\n", NULL);
    for (int i = 0; i < 8000; i++)
        g_string_append(text, "1,red,a,k0\n");
    g_autoptr(GBytes) packed = gzipped(text->str, text->len);
    check_all_ways(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed) - 4, "is truncated");
}

static void damaged_tables_read_alike(void **state) {
    static const char harm[] = "\"\"\",\n\r \tx.";
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 60; i++) {
        g_autoptr(GString) text = table(", \t"[i % 3], '.', "\n", NULL);
        for (int k = 0; k <= i % 4; k++)
            text->str[g_rand_int_range(random, 0, (int)text->len)] =
                harm[g_rand_int_range(random, 0, sizeof harm)];
        check_all_ways(text->str, text->len, "");
    }
}

static GString *sparse_rows(int rows, int entries) {
    GString *text = g_string_new(NULL);
    for (int i = 0; i < rows; i++) {
        g_string_append_printf(text, i % 50 == 9 ? "# a: comment\n%d" : "%d", 3 * i / rows);
        for (int k = 0; k < entries - i % 4; k++)
            g_string_append_printf(text, " %d:%d", 1 + k + i % 5, i % 9);
        g_string_append_c(text, '\n');
    }
    return text;
}

static void libsvm_text_reads_alike(void **state) {
    g_autoptr(GString) text = sparse_rows(ROWS, 3);
    check_all_ways(text->str, text->len, "300 rows: 0 0 0 0 0 0 0 0; 0 1 1 0 0 0 0 0; ");
    g_string_append(text, "1 2:1 1:1\n1 x\n");
    check_all_ways(text->str, text->len, "f:307: '1:1' is out of order");
}

/* The size and a checksum of each chunk. */
static char *chunks_of(const GString *text, size_t threads) {
    psdlab_set_threads(threads);
    g_autofree char *path = scratch_file("f", text->str, text->len);
    g_autoptr(DataSource) source = data_source_of_file(path, NULL);
    g_autoptr(Dataset) first = data_source_read(source, &(ReadOptions){.columns_only = true}, NULL);
    g_autoptr(DataStream) stream = data_stream_open(
        source, &(ReadOptions){.known = &first->schema, .classes = first->class_names}, NULL);
    GString *chunks = g_string_new(NULL);
    for (const Dataset *set; data_stream_next(stream, &set, NULL) && set;) {
        size_t count = set->features ? set->rows * set->dim : set->row_starts[set->rows];
        g_autoptr(GBytes) values = g_bytes_new_static(set->features ? set->features : set->entries,
                                                      count * sizeof(double));
        g_string_append_printf(chunks, "%zu rows, %x; ", set->rows, g_bytes_hash(values));
    }
    return g_string_free(chunks, false);
}

static void streams_have_the_same_chunks(void **state) {
    g_autoptr(GString) dense = g_string_new(NULL), sparse = sparse_rows(11000, 100);
    for (int i = 0; i < 64 * 17000; i++)
        g_string_append(g_string_append_c(dense, (char)('0' + i % 7)), i % 64 < 63 ? "," : "\n\n");
    const GString *texts[] = {dense, sparse};
    const char *first_chunks[] = {"16384 rows", "10230 rows"}; /* of 2^20 values, or just over */
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *alone = chunks_of(texts[i], 1), *shared = chunks_of(texts[i], 3);
        assert_true(g_str_has_prefix(alone, first_chunks[i]));
        assert_string_equal(shared, alone);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_read_alike),
        cmocka_unit_test(the_first_error_is_reported_with_its_line),
        cmocka_unit_test(faults_of_the_file_keep_their_turn),
        cmocka_unit_test(damaged_tables_read_alike),
        cmocka_unit_test(libsvm_text_reads_alike),
        cmocka_unit_test(streams_have_the_same_chunks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
