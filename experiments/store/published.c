#include "store/published.h"

static void published_free(void *pointer) {
    g_free(((Published *)pointer)->metric);
    g_free(((Published *)pointer)->filter);
    g_free(pointer);
}

GPtrArray *published_read(Database *database, const char *experiment) {
    static const char sql[] =
        "SELECT cell, metric, published, error_bar, name FROM published_values"
        " CROSS JOIN section_keys AS k ON k.rowid = position WHERE experiment = ? ORDER BY "
        "position";
    GPtrArray *all = g_ptr_array_new_with_free_func(published_free);
    for (sqlite3_stmt *row = database_query(database, sql, "s", experiment);
         database_next(database, row);) {
        Published published = {sqlite3_column_int64(row, 0), g_strdup(column_text(row, 4)),
                               g_strdup(column_text(row, 1)), column_number(row, 2),
                               column_number(row, 3)};
        g_ptr_array_add(all, g_memdup2(&published, sizeof published));
    }
    return all;
}

const Published *published_for(const GPtrArray *published, const StoredCell *cell,
                               const char *metric) {
    for (guint i = 0; i < published->len; i++) {
        const Published *candidate = published->pdata[i];
        if (candidate->cell == cell->id && g_str_equal(candidate->metric, metric))
            return candidate;
    }
    return NULL;
}
