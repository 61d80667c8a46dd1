#include "data/catalogue/catalogue.h"
#include "support/check.h"
#include "support/data_files.h"

static const ReadOptions BY_CLASS = {.label_type = LABEL_CLASS};

static void shipped_sets_match_their_entries(void **state) {
    const Catalogue *catalogue = catalogue_get(NULL);
    size_t shipped = 0;
    for (guint i = 0; i < catalogue->entries->len; i++) {
        const CatalogueEntry *entry = catalogue->entries->pdata[i];
        if (!entry->shipped)
            continue;
        g_autoptr(DataSource) source = data_source_find(entry->name, ".", NULL, true, NULL);
        g_autoptr(Dataset) dataset = data_source_read(source, &BY_CLASS, NULL);
        assert_non_null(dataset);
        assert_int_equal(dataset->class_names->len, entry->class_counts->len);
        assert_int_equal(dataset->notes->len, 0);
        shipped++;
    }
    assert_int_equal(shipped, 7);
}

static void an_unknown_name_gets_the_nearest(void **state) {
    g_autoptr(GError) error = NULL;
    assert_null(data_source_find("ionosfere", ".", NULL, true, &error));
    assert_contains(error->message, "did you mean 'ionosphere'?");
}

static void an_absent_set_says_how_to_get_it(void **state) {
    g_unsetenv("PSDLAB_DATA");
    g_autoptr(DataSource) usps = data_source_find("USPS", ".", NULL, true, NULL);
    assert_contains(usps->missing, "run `psdlab data usps`");
    assert_contains(usps->missing, "or put usps-train.csv.gz in /nowhere/psdlab");
    g_autoptr(DataSource) gyrb = data_source_find("gyrb", ".", NULL, true, NULL);
    assert_contains(gyrb->missing, "no download; if you have it, put gyrb.csv");
    assert_null(data_source_read(gyrb, &BY_CLASS, NULL));
}

static void the_notice_covers_every_shipped_set(void **state) {
    const Catalogue *catalogue = catalogue_get(NULL);
    g_autofree char *path = g_build_filename(catalogue->folder, "NOTICE", NULL), *notice = NULL;
    assert_true(g_file_get_contents(path, &notice, NULL, NULL));
    for (guint i = 0; i < catalogue->entries->len; i++) {
        const CatalogueEntry *entry = catalogue->entries->pdata[i];
        if (entry->shipped) {
            assert_contains(notice, entry->file);
            assert_contains(notice, entry->credit);
        }
    }
}

/* Installs a made-up file that has `extra` more rows in its first class than the part should. */
static void install_sparse_part(const char *name, const char *pairs, bool reversed, size_t extra) {
    const CatalogueEntry *part = catalogue_find(catalogue_get(NULL), name);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < 2; i++) {
        const ClassCount *count = &g_array_index(part->class_counts, ClassCount, i ^ reversed);
        for (size_t rows = i ? count->rows - extra : count->rows + extra; rows--;)
            g_string_append_printf(text, "%s %s\n", count->name, pairs);
    }
    g_free(scratch_file(part->file, text->str, text->len));
    g_autofree char *folders = g_strconcat("/nowhere::", scratch_folder(), NULL);
    g_setenv("PSDLAB_DATA", folders, true);
}

static void a_split_set_joins_its_parts(void **state) {
    install_sparse_part("a9a-train", "1:1 123:2", false, 0);
    install_sparse_part("a9a-test", "5:3", true, 0);
    g_autoptr(DataSource) source = data_source_find("a9a", ".", NULL, true, NULL);
    g_autoptr(Dataset) dataset = data_source_read(source, &BY_CLASS, NULL);
    assert_int_equal(dataset->train_rows, 32561);
    assert_int_equal(dataset->rows, 32561 + 16281);
    assert_int_equal(dataset->class_names->len, 2);
    assert_string_equal(dataset->class_names->pdata[dataset->classes[32561]], "1");
    double row[123];
    Rows rows = dataset_rows(dataset);
    row_densify(row_at(&rows, rows.count - 1), rows.dim, row);
    assert_all_near(row, ((double[123]){[4] = 3}), 123, 0);

    g_autoptr(Dataset) numeric =
        data_source_read(source, &(ReadOptions){.label_type = LABEL_NUMBER}, NULL);
    assert_near(numeric->targets[32561], 1, 0);
    assert_near(numeric->targets[numeric->rows - 1], -1, 0);
}

static void dense_parts_join_by_class_name(void **state) {
    g_autoptr(Dataset) train = read_bytes("1,2,a\n3,4,b\n", 12, NULL, NULL);
    g_autoptr(Dataset) test = read_bytes("5,6,c\n7,8,a\n", 12, NULL, NULL);
    dataset_append_test_part(train, test);
    g_autofree char *rows = rows_as_text(train);
    assert_string_equal(rows, "1 2 a; 3 4 b; 5 6 c; 7 8 a");
    assert_int_equal(train->class_names->len, 3);
}

static void check_set_refused(const char *name, const char *message) {
    g_autoptr(GError) error = NULL;
    g_autoptr(DataSource) source = data_source_find(name, ".", NULL, true, NULL);
    assert_null(data_source_read(source, &BY_CLASS, &error));
    assert_contains(error->message, message);
}

static void a_file_that_is_not_the_set_is_refused(void **state) {
    install_sparse_part("a9a-test", "5:3", false, 1);
    check_set_refused("a9a-test", "12436 rows of class '-1', not 12435");
    g_free(scratch_file("gyrb.csv.gz", "1,a\n2,b\n", 8));
    check_set_refused("gyrb", "2 rows of 1 features, not 52 of 52");
}

static void a_file_is_known_by_its_content(void **state) {
    g_free(scratch_file("survey.v2.CSV.gz", "1,a\n", 4));
    g_autofree char *same = scratch_file("same", "1,a\n", 4);
    g_autofree char *other = scratch_file("other", "2,a\n", 4);
    g_autoptr(DataSource) first =
        data_source_find("survey.v2.CSV.gz", scratch_folder(), NULL, true, NULL);
    g_autoptr(DataSource) second = data_source_find(same, "/nowhere", NULL, true, NULL);
    g_autoptr(DataSource) third = data_source_find(other, "/nowhere", NULL, true, NULL);
    assert_string_equal(first->name, "survey.v2");
    assert_string_equal(second->name, "same");
    assert_string_equal(first->digest, second->digest);
    assert_string_not_equal(first->digest, third->digest);

    g_autoptr(GError) absent = NULL;
    g_autoptr(GError) folder = NULL;
    assert_null(data_source_find("a.csv", "/nowhere", NULL, true, &absent));
    assert_string_equal(absent->message, "/nowhere/a.csv: no such file");
    assert_null(data_source_find(scratch_folder(), ".", NULL, true, &folder));
    assert_contains(folder->message, "a folder, not a file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shipped_sets_match_their_entries),
        cmocka_unit_test(an_unknown_name_gets_the_nearest),
        cmocka_unit_test(an_absent_set_says_how_to_get_it),
        cmocka_unit_test(the_notice_covers_every_shipped_set),
        cmocka_unit_test(a_split_set_joins_its_parts),
        cmocka_unit_test(dense_parts_join_by_class_name),
        cmocka_unit_test(a_file_that_is_not_the_set_is_refused),
        cmocka_unit_test(a_file_is_known_by_its_content),
    };
    g_setenv("PSDLAB_OFFLINE", "1", true);
    g_setenv("XDG_CACHE_HOME", "/nowhere", true);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
