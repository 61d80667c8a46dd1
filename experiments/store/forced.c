#include "store/forced.h"

#include "plan/identity.h"
#include "store/scripts.h"

/* Of counts, by a cell's plain digest. */
static GHashTable *counts_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void read_counts(GHashTable *counts, Database *database, sqlite3_stmt *row) {
    while (database_next(database, row))
        g_hash_table_insert(counts, g_strdup(column_text(row, 0)),
                            GINT_TO_POINTER(sqlite3_column_int(row, 1)));
}

/* A deleted run's trials are not taken up again, nor is its count. */
static GHashTable *highest_counts(Database *database, bool with_deleted) {
    static const char sql[] = "SELECT name, max(CAST(value AS INTEGER))" FROM_KEYS
                              " WHERE type = 'forced' AND (? OR NOT deleted) GROUP BY name";
    GHashTable *counts = counts_new();
    read_counts(counts, database, database_query(database, sql, "i", (int64_t)with_deleted));
    return counts;
}

static void apply_counts(Plan *plan, GHashTable *counts) {
    guint keys = plan->section_keys->len;
    for (guint i = keys; i-- > 0;)
        if (g_str_equal(g_array_index(plan->section_keys, SectionKey, i).type, "forced"))
            g_array_remove_index(plan->section_keys, i);
    if (keys == plan->section_keys->len && g_hash_table_size(counts) == 0)
        return;
    g_autoptr(GHashTable) kept = counts_new();
    for (guint i = 0; i < plan->cells->len; i++) {
        Cell *cell = &g_array_index(plan->cells, Cell, i);
        Digest plain = cell->digest = cell_digest(plan, cell);
        int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, plain.text));
        if (!count)
            continue;
        g_autofree char *number = g_strdup_printf("%d", count);
        g_autofree char *both = g_strconcat(plain.text, " ", number, NULL);
        g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);
        g_strlcpy(cell->digest.text, digest, strlen(plain.text) + 1);
        if (g_hash_table_add(kept, g_strdup(plain.text)))
            plan_keep_key(plan, "forced", plain.text, "count", number);
    }
}

void forced_recall(Plan *plan, Database *database, int64_t like) {
    /* A trial's id is its cell's digest and five digits. */
    static const char of_run[] =
        "SELECT substr(trial, 1, length(trial) - 5), 0 FROM runs JOIN cells USING (plan)"
        " JOIN slots ON (cell, repeat) = (cells.id, 1) WHERE runs.id = ?1 UNION ALL"
        " SELECT name, value FROM section_keys WHERE (run, type) = (?1, 'forced')";
    g_autoptr(GHashTable) counts = highest_counts(database, false);
    if (g_hash_table_size(counts))
        read_counts(counts, database, database_query(database, of_run, "i", like));
    apply_counts(plan, counts);
}

void forced_renew(const GPtrArray *plans, GHashTable *wanted, Database *database) {
    g_autoptr(GHashTable) counts = highest_counts(database, false);
    g_autoptr(GHashTable) taken = highest_counts(database, true);
    for (guint p = 0; p < plans->len; p++) {
        const Plan *plan = plans->pdata[p];
        for (guint i = 0; i < plan->cells->len; i++) {
            const Cell *cell = plan_cell(plan, i);
            if ((wanted && !g_hash_table_contains(wanted, cell)) ||
                problem_is_absent(cell->problem))
                continue;
            Digest plain = cell_digest(plan, cell);
            int count = GPOINTER_TO_INT(g_hash_table_lookup(taken, plain.text)) + 1;
            g_hash_table_insert(counts, g_strdup(plain.text), GINT_TO_POINTER(count));
        }
    }
    for (guint p = 0; p < plans->len; p++)
        apply_counts(plans->pdata[p], counts);
}
