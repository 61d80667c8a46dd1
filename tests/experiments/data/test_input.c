/* Bytes on their way to the readers: gzip, pipes, block boundaries and limits. */
#include "base/limits.h"
#include "support/check.h"
#include "support/data_files.h"

#include <unistd.h>

static void check_bytes_refused(const void *bytes, size_t size, const char *message) {
    g_autoptr(GError) error = NULL;
    assert_null(read_bytes(bytes, size, NULL, &error));
    assert_contains(error->message, message);
}

static GString *repeat(const char *start, const void *piece, size_t size, size_t count) {
    GString *text = g_string_new(start);
    while (count--)
        g_string_append_len(text, piece, (gssize)size);
    return text;
}

static void gzip_is_known_by_content_and_must_be_whole(void **state) {
    const char *rows[] = {"1.5,2,a\n", "1 1:1.5 2:2\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GString) text = repeat("", rows[i], strlen(rows[i]), 17000);
        g_autoptr(GBytes) packed = gzipped(text->str, text->len);
        size_t size = g_bytes_get_size(packed);
        g_autofree char *bytes = g_memdup2(g_bytes_get_data(packed, NULL), size);
        g_autoptr(Dataset) dataset = read_bytes(bytes, size, NULL, NULL);
        assert_int_equal(dataset->rows, 17000);
        for (size_t cut = 2; cut < size; cut++)
            check_bytes_refused(bytes, cut, "the gzip data is truncated");
        bytes[size - 6] ^= 1;
        check_bytes_refused(bytes, size, "the gzip data is damaged");
    }
}

static void lines_are_counted_across_blocks(void **state) {
    for (size_t shift = 0; shift < 5; shift++) {
        g_autofree char *indent = g_strnfill(shift, ' ');
        g_autoptr(GString) text = repeat(indent, "7,a\r\n", 5, 30000);
        check_refuses(g_string_append(text, "x,a")->str, NULL, "f:30001: column 1: 'x'");
    }
}

static void other_encodings_are_refused(void **state) {
    gsize size = 0;
    g_autofree char *wide = g_convert("1,a\n2,b\n", -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    check_bytes_refused(wide, size, "f:1: a NUL byte: this is not UTF-8");
    check_bytes_refused("1,a\n2,b\0", 8, "f:2: a NUL byte");
}

static void standard_input_is_hashed_and_read_many_times(void **state) {
    const char text[] = "1,a\n2,b\n";
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], text, strlen(text)), strlen(text));
    close(ends[1]);
    dup2(ends[0], STDIN_FILENO);
    g_autoptr(DataSource) source = data_source_find("-", "/nowhere", NULL, true, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    assert_string_equal(source->digest, digest);
    g_autoptr(GError) error = NULL;
    assert_null(data_source_read(source, &(ReadOptions){.label_type = LABEL_NUMBER}, &error));
    assert_contains(error->message, "standard input:1: column 2: 'a'");
    g_autoptr(Dataset) dataset = data_source_read(source, &(ReadOptions){0}, NULL);
    g_autofree char *rows = rows_as_text(dataset);
    assert_string_equal(rows, "1 a; 2 b");
}

static void check_members_refused(char filler, char last, size_t count, const char *message) {
    g_autofree char *piece = g_strnfill(1 << 20, filler);
    piece[(1 << 20) - 1] = last;
    g_autoptr(GBytes) member = gzipped(piece, 1 << 20);
    g_autoptr(GString) file =
        repeat("", g_bytes_get_data(member, NULL), g_bytes_get_size(member), count);
    check_bytes_refused(file->str, file->len, message);
}

static void refusals_name_their_limit(void **state) {
    check_members_refused('7', '7', MAX_LINE_MIB + 1,
                          "f:1: the line is longer than the limit of 64");
    check_members_refused('%', '\n', 3 * 1024 * MAX_STREAM_GIB, "over the limit of 8 GiB");
    g_autoptr(GString) wide = repeat("", "1,", 2, MAX_COLUMNS);
    check_refuses(g_string_append(wide, "a")->str, NULL,
                  "f:1: the row is wider than the limit of 1000000");
}

/* Whatever a few changed bytes make of a file, it is read or refused, and nothing crashes. */
static void mutated_files_are_read_or_refused(void **state) {
    const char *seeds[] = {
        "T\nid,x,k,c\n1,2.5,\"u\",a\n2,?,v,b\n3,4,u,a\n", "1;2,5;a\n3;4;b\n",
        "x c\n\"r\" 1 a\n\"s\" 2 b\n", "1 1:2 3:4\n-1 qid:1 2:.5 # n\n",
        "@relation r\n@attribute x real\n@attribute c {a,'b'}\n@data\n{0 1,1 b}\n2,a\n"};
    const char alphabet[] = ",;\t \"\n\r:#?.-e019a\xC3";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 4000; i++) {
        g_autofree char *text = g_strdup(seeds[i % G_N_ELEMENTS(seeds)]);
        int size = (int)strlen(text);
        for (int changes = 1 + i % 7; changes--;)
            text[g_rand_int_range(random, 0, size)] =
                alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
        const ReadOptions options = {.header = i % 4 - 2};
        g_autoptr(GError) error = NULL;
        g_autoptr(Dataset) dataset = read_bytes(text, (size_t)size, &options, &error);
        g_autofree char *outcome = dataset ? rows_as_text(dataset) : g_strdup(error->message);
        assert_true(*outcome && g_utf8_validate(outcome, -1, NULL));
        assert_true(!dataset != !error);
    }
}

static void damaged_arrays_are_read_or_refused(void **state) {
    static const char idx[] = "\0\0\x08\2\0\0\0\2\0\0\0\2\5\0\7\1";
    static const char npy[] =
        "\x93NUMPY\1\0\x32\0{'descr':'|u1','fortran_order':True,'shape':(2,2)}\5\7\0\1";
    const char *seeds[] = {idx, npy};
    const size_t sizes[] = {sizeof idx - 1, sizeof npy - 1};
    const ReadOptions options = {.label = "2"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t s = 0; s < 2; s++) {
        g_autoptr(Dataset) whole = read_bytes(seeds[s], sizes[s], &options, NULL);
        g_autofree char *rows = rows_as_text(whole);
        assert_string_equal(rows, "5 0; 7 1");
        check_bytes_refused(seeds[s], sizes[s] + 1, s ? "more data follows" : "no labels");
        for (size_t size = 6; size < sizes[s]; size++) {
            g_autoptr(GBytes) packed = gzipped(seeds[s], size);
            check_bytes_refused(seeds[s], size, "truncated");
            assert_null(read_bytes(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed),
                                   &options, NULL));
        }
        for (int i = 0; i < 1500; i++) {
            g_autofree char *bytes = g_memdup2(seeds[s], sizes[s]);
            bytes[g_rand_int_range(random, 0, (int)sizes[s])] = (char)g_rand_int(random);
            g_autoptr(GError) error = NULL;
            g_autoptr(Dataset) dataset = read_bytes(bytes, sizes[s], &options, &error);
            assert_true(!dataset != !error);
        }
    }
}

static void a_spreadsheets_totals_and_remarks_are_no_data(void **state) {
    g_autoptr(GString) text = repeat("", "1.5,2,a\n1,3,b\n", 14, 6);
    check_refuses(g_string_append(text, "15,30,Total\n")->str, NULL,
                  "f:13: this row holds the totals");
    check_refuses("x,c,remark\n1,a,\n2,b,odd\n3,a,\n", NULL, "(remark), is empty in most rows");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gzip_is_known_by_content_and_must_be_whole),
        cmocka_unit_test(lines_are_counted_across_blocks),
        cmocka_unit_test(other_encodings_are_refused),
        cmocka_unit_test(standard_input_is_hashed_and_read_many_times),
        cmocka_unit_test(refusals_name_their_limit),
        cmocka_unit_test(damaged_arrays_are_read_or_refused),
        cmocka_unit_test(a_spreadsheets_totals_and_remarks_are_no_data),
        cmocka_unit_test(mutated_files_are_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
