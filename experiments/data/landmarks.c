#include "data/landmarks.h"

#include "data/field.h"

/* All by spelling_key(). */
struct Landmarks {
    GPtrArray *names; /* of the columns that give features, in order */
    GHashTable *name_set, *categories;
};

Landmarks *landmarks_new(const Schema *known) {
    Landmarks *landmarks = g_new(Landmarks, 1);
    *landmarks = (Landmarks){g_ptr_array_new_with_free_func(g_free),
                             g_hash_table_new(g_str_hash, g_str_equal),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (size_t j = 0; j < known->width; j++) {
        const Column *column = &known->columns[j];
        if (column->name && column_features(column)) {
            char *key = spelling_key(column->name);
            g_ptr_array_add(landmarks->names, key);
            g_hash_table_add(landmarks->name_set, key);
        }
        for (guint i = 0; column->categories && i < column->categories->len; i++)
            g_hash_table_add(landmarks->categories, spelling_key(column->categories->pdata[i]));
    }
    return landmarks;
}

void landmarks_free(Landmarks *landmarks) {
    g_hash_table_unref(landmarks->name_set);
    g_hash_table_unref(landmarks->categories);
    g_ptr_array_unref(landmarks->names);
    g_free(landmarks);
}

/* Names that are numbers count only in their own order, as data could hold them too. */
bool landmarks_show_header(const Landmarks *landmarks, const Record *record) {
    const GPtrArray *names = landmarks->names;
    size_t words = 0, in_order = 0;
    for (size_t j = 0; names->len && j < record->width; j++) {
        g_autofree char *key = spelling_key(record->fields[j]);
        in_order += in_order < names->len && g_str_equal(key, names->pdata[in_order]);
        words += field_kind(key) == FIELD_WORD && g_hash_table_contains(landmarks->name_set, key) &&
                 !g_hash_table_contains(landmarks->categories, key);
    }
    return 2 * words > names->len || (in_order && in_order == names->len);
}

bool landmarks_show_data(const Landmarks *landmarks, const Record *record) {
    size_t words = 0, known = 0;
    for (size_t j = 0; j < record->width; j++) {
        if (field_kind(record->fields[j]) != FIELD_WORD)
            continue;
        g_autofree char *key = spelling_key(record->fields[j]);
        words++;
        known += g_hash_table_contains(landmarks->categories, key) != 0;
    }
    /* One word may be the label, and one a name or a new category. */
    return known && 2 * known + 2 >= words;
}
