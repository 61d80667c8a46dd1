#include "report/published.h"

#include "common/text.h"

#include <math.h>

static void published_free(void *pointer) {
    Published *published = pointer;
    g_strfreev(published->only);
    g_free(published->metric);
    g_free(published);
}

/* A row's name is its filter, its key the metric, and its value "VALUE" or "VALUE ERROR-BAR". */
GPtrArray *published_read(Database *database, const char *experiment) {
    GPtrArray *all = g_ptr_array_new_with_free_func(published_free);
    sqlite3_stmt *row =
        database_query(database,
                       "SELECT name, key, value FROM latest_runs JOIN section_keys ON run = id"
                       " WHERE experiment = ? AND type = 'published' ORDER BY section_keys.rowid",
                       "s", experiment);
    while (database_next(database, row)) {
        char *rest = NULL;
        Published published = {split_list(column_text(row, 0)), g_strdup(column_text(row, 1)),
                               g_ascii_strtod(column_text(row, 2), &rest), NAN};
        if (*rest)
            published.error_bar = g_ascii_strtod(rest, NULL);
        g_ptr_array_add(all, g_memdup2(&published, sizeof published));
    }
    return all;
}

const Published *published_for(const GPtrArray *published, const StoredCell *cell,
                               const char *metric) {
    for (guint i = 0; i < published->len && !cell_value(cell, "stands_in_for"); i++) {
        const Published *candidate = published->pdata[i];
        if (g_str_equal(candidate->metric, metric) && cell_meets(cell, candidate->only))
            return candidate;
    }
    return NULL;
}
