#include "store/compare.h"

#include "base/text.h"

#include <string.h>

static int compare_labels(const void *a, const void *b, void *unused) {
    (void)unused;
    return strverscmp(a, b);
}

/* From what a number is, to its text with every digit. */
static GTree *read_untimed(Database *database, const char *trial) {
    static const char sql[] =
        "SELECT 'status', status FROM trials WHERE id = ?1"
        " UNION ALL SELECT metric, value FROM measurements"
        "  WHERE trial = ?1 AND metric NOT IN ('seconds', 'tuning_seconds')"
        " UNION ALL SELECT metric || ' at step ' || step, value FROM curve_points WHERE trial = ?1"
        " UNION ALL SELECT column1 || ' of point ' || position || ' of ' || shape,"
        "  CASE column1 WHEN 'x' THEN x WHEN 'y' THEN y ELSE z END"
        "  FROM shape_points CROSS JOIN (VALUES ('x'), ('y'), ('z')) WHERE trial = ?1";
    GTree *numbers = g_tree_new_full(compare_labels, NULL, g_free, g_free);
    for (sqlite3_stmt *row = database_query(database, sql, "s", trial);
         database_next(database, row);) {
        char *text = sqlite3_column_type(row, 1) == SQLITE_TEXT
                         ? g_strdup(column_text(row, 1))
                         : g_strdup(number_exact(column_number(row, 1)).text);
        g_tree_insert(numbers, g_strdup(column_text(row, 0)), text);
    }
    return numbers;
}

GPtrArray *trials_compare(Database *first, const char *first_trial, Database *second,
                          const char *second_trial, size_t *compared) {
    g_autoptr(GTree) ours = read_untimed(first, first_trial);
    g_autoptr(GTree) theirs = read_untimed(second, second_trial);
    for (GTreeNode *node = g_tree_node_first(theirs); node; node = g_tree_node_next(node))
        if (!g_tree_lookup(ours, g_tree_node_key(node)))
            g_tree_insert(ours, g_strdup(g_tree_node_key(node)), g_strdup("absent"));
    GPtrArray *differences = g_ptr_array_new_with_free_func(g_free);
    for (GTreeNode *node = g_tree_node_first(ours); node; node = g_tree_node_next(node)) {
        const char *label = g_tree_node_key(node), *our = g_tree_node_value(node);
        const char *their = g_tree_lookup(theirs, label);
        if (g_strcmp0(our, their) != 0)
            g_ptr_array_insert(
                differences, g_str_equal(label, "status") ? 0 : -1,
                g_strdup_printf("%s was %s, and is now %s", label, our, their ? their : "absent"));
    }
    *compared = (size_t)MAX(g_tree_nnodes(ours) - 1, 0);
    return differences;
}
