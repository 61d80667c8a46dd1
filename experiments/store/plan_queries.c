#include "store/plan_queries.h"

#include "store/database.h"

static bool check_query(const IniEntry *entry, GError **error) {
    g_autoptr(Database) blank = database_open_scratch();
    g_autoptr(sqlite3_stmt) statement = database_prepare_reading(blank, entry->value, error);
    if (!statement)
        g_prefix_error(error, "%s: ", entry->origin);
    return statement != NULL;
}

bool check_plan_queries(const GPtrArray *plans, GError **error) {
    for (guint p = 0; p < plans->len; p++) {
        const GPtrArray *sections = ((const Plan *)plans->pdata[p])->file->sections;
        for (guint s = 0; s < sections->len; s++) {
            const IniSection *section = sections->pdata[s];
            const IniEntry *entry = ini_section_find(section, "sql");
            if (entry && g_str_equal(section->type, "claim") && !check_query(entry, error))
                return false;
        }
    }
    return true;
}
