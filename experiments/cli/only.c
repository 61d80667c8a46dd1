#include "cli/only.h"

#include "base/text.h"
#include "plan/vocabulary.h"
#include "store/cells.h"
#include "store/runs.h"

/* It is enough for one of the plans to know the key and its value. */
static char *checked_condition(const GPtrArray *plans, char *text, GError **error) {
    IniEntry entry = {"only", text, "--only"};
    char *condition = NULL;
    for (guint p = 0; !condition && p < plans->len; p++) {
        g_auto(Vocabulary) vocabulary = vocabulary_of(plans->pdata[p]);
        condition = checked_filter(plans->pdata[p], &vocabulary, &entry,
                                   p + 1 == plans->len ? error : NULL);
    }
    return condition;
}

char *only_checked(const GPtrArray *plans, const char *text, GError **error) {
    if (!*text || !g_utf8_validate(text, -1, NULL)) {
        fail_input(error, "--only: expected KEY=VALUE, ... in UTF-8");
        return NULL;
    }
    g_auto(GStrv) items = split_list(text);
    for (char **item = items; *item; item++) {
        char *condition = checked_condition(plans, *item, error);
        if (!condition)
            return NULL;
        g_free(*item);
        *item = condition;
    }
    return g_strjoinv(", ", items);
}

static bool some_cell_has(const GPtrArray *cells, char *condition) {
    char *filter[] = {condition, NULL};
    for (guint i = 0; i < cells->len; i++)
        if (cell_has_keys(cells->pdata[i], filter) && cell_meets(cells->pdata[i], filter))
            return true;
    return false;
}

/* The cells go through a database, so that a filter means here just what it does in a figure. */
GHashTable *only_cells(const GPtrArray *plans, const char *filter, GError **error) {
    g_auto(GStrv) only = split_list(filter);
    g_autoptr(Database) scratch = database_open_scratch();
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    for (guint p = 0; p < plans->len; p++) {
        const Plan *plan = plans->pdata[p];
        if (!store_begin_run(scratch, plan, &(RunScope){0}, error))
            return NULL;
        g_autoptr(GPtrArray) cells = cells_read(scratch, plan->name);
        for (guint c = 0; c < cells->len; c++)
            if (cell_meets(cells->pdata[c], only))
                g_hash_table_add(wanted, (Cell *)plan_cell(plan, c));
        for (char **condition = only; *condition; condition++)
            if (some_cell_has(cells, *condition))
                g_hash_table_add(met, *condition);
    }
    bool ok = database_check(scratch, error);
    for (char **condition = only; ok && *condition; condition++)
        ok = g_hash_table_contains(met, *condition) ||
             fail_input(error, "--only: no setting has %s; --dry-run lists them", *condition);
    ok = ok && (g_hash_table_size(wanted) ||
                fail_input(error, "--only: no setting has all of %s", filter));
    return ok ? g_steal_pointer(&wanted) : NULL;
}
