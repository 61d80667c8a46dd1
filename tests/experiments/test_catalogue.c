#include "data/catalogue.h"
#include "data/source.h"
#include "support/check.h"

static const ReadOptions BY_CLASS = {.label_type = LABEL_CLASS};

static void shipped_sets_match_their_entries(void **state) {
    const Catalogue *catalogue = catalogue_get(NULL);
    size_t shipped = 0;
    for (guint i = 0; i < catalogue->entries->len; i++) {
        const CatalogueEntry *entry = catalogue->entries->pdata[i];
        if (!entry->shipped)
            continue;
        g_autoptr(DataSource) source = data_source_find(entry->name, ".", NULL);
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
    assert_null(data_source_find("ionosfere", ".", &error));
    assert_contains(error->message, "did you mean 'ionosphere'?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shipped_sets_match_their_entries),
        cmocka_unit_test(an_unknown_name_gets_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
