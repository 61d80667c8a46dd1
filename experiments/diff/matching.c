#include "diff/matching.h"

#include "common/text.h"

/* The cells of one method on one data set. */
typedef struct {
    GHashTable *seen; /* a value of each key in the run at hand */
    GPtrArray *swept; /* char *: the keys that take several values in either run */
} Group;

static void group_free(void *pointer) {
    Group *group = pointer;
    g_hash_table_unref(group->seen);
    g_ptr_array_unref(group->swept);
    g_free(group);
}

static Group *group_of(GHashTable *groups, const StoredCell *cell) {
    g_autofree char *name =
        g_strjoin("\n", cell_text(cell, "dataset"), cell_text(cell, "method"), NULL);
    Group *group = g_hash_table_lookup(groups, name);
    if (group)
        return group;
    group = g_new(Group, 1);
    *group = (Group){g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new()};
    g_hash_table_insert(groups, g_steal_pointer(&name), group);
    return group;
}

static void note_sweeps(GHashTable *groups, const GPtrArray *cells) {
    for (guint c = 0; c < cells->len; c++)
        g_hash_table_remove_all(group_of(groups, cells->pdata[c])->seen);
    for (guint c = 0; c < cells->len; c++) {
        const StoredCell *cell = cells->pdata[c];
        Group *group = group_of(groups, cell);
        for (guint v = 0; v < cell->values->len; v++) {
            const CellValue *value = cell->values->pdata[v];
            if (!value->given)
                continue;
            const char *known = g_hash_table_lookup(group->seen, value->key);
            if (known && !g_str_equal(known, value->text) &&
                !names_include(group->swept, value->key))
                g_ptr_array_add(group->swept, value->key);
            g_hash_table_insert(group->seen, value->key, value->text);
        }
    }
}

static char *name_of(GHashTable *groups, const StoredCell *cell) {
    const GPtrArray *swept = group_of(groups, cell)->swept;
    GString *name = g_string_new(NULL);
    g_string_printf(name, "%s, %s", cell_text(cell, "dataset"), cell_text(cell, "method"));
    for (guint k = 0; k < swept->len; k++)
        if (cell_value(cell, swept->pdata[k]))
            g_string_append_printf(name, ", %s=%s", (char *)swept->pdata[k],
                                   cell_text(cell, swept->pdata[k]));
    return g_string_free(name, false);
}

static void match_clear(void *match) {
    g_free(((Match *)match)->label);
}

GArray *match_cells(const GPtrArray *before, const GPtrArray *after) {
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, group_free);
    note_sweeps(groups, before);
    note_sweeps(groups, after);
    g_autoptr(GHashTable) earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint c = 0; c < before->len; c++)
        g_hash_table_insert(earlier, name_of(groups, before->pdata[c]), before->pdata[c]);
    GArray *matches = g_array_new(false, false, sizeof(Match));
    g_array_set_clear_func(matches, match_clear);
    for (guint c = 0; c < after->len; c++) {
        g_autofree char *name = name_of(groups, after->pdata[c]);
        const StoredCell *same = g_hash_table_lookup(earlier, name);
        if (!same)
            continue;
        g_hash_table_remove(earlier, name);
        g_array_append_vals(matches, &(Match){same, after->pdata[c], g_steal_pointer(&name)}, 1);
    }
    return matches;
}
