#include "cli/show_merge.h"

#include "base/text.h"
#include "cli/show.h"
#include "cli/show_replaced.h"
#include "run/finish_merge.h"
#include "store/cells.h"

/* What a merge leaves wanting, as lines. */
typedef struct {
    GPtrArray *missing, *failed, *remarks;
} Gaps;

/* Trials that the run's --only leaves out are not missed. */
static void find_gaps(Database *database, const char *experiment, const char *filter, Gaps *gaps) {
    static const char sql[] =
        "SELECT format('%s: %s, %s on %s, repeat %d, %s', trial, ?2, method, dataset, repeat,"
        " params), status IS NULL FROM cells JOIN slots ON cell = cells.id"
        " LEFT JOIN trials ON trials.id = trial WHERE cell = ?1 AND ifnull(status = 'failed', 1)";
    g_auto(GStrv) only = filter ? split_list(filter) : g_new0(char *, 1);
    g_autoptr(GPtrArray) cells = cells_read(database, experiment);
    g_autoptr(GPtrArray) wanted = cells_select(cells, only);
    for (guint c = 0; c < wanted->len; c++)
        for (sqlite3_stmt *row = database_query(database, sql, "is",
                                                ((StoredCell *)wanted->pdata[c])->id, experiment);
             database_next(database, row);)
            g_ptr_array_add(sqlite3_column_int(row, 1) ? gaps->missing : gaps->failed,
                            g_strdup(column_text(row, 0)));
}

static void name_absent_shards(Database *database, int64_t run, Gaps *gaps) {
    static const char sql[] =
        "WITH RECURSIVE numbers (i, n) AS (SELECT 1, shards FROM runs WHERE id = ?1 AND shards"
        " UNION ALL SELECT i + 1, n FROM numbers WHERE i < n)"
        " SELECT format('%s: shard %d/%d is absent or did not finish', experiment, i, n)"
        " FROM numbers JOIN runs ON id = ?1 WHERE i NOT IN"
        " (SELECT shard FROM runs WHERE ?1 IN (id, part_of) AND shard AND finished NOT NULL)";
    for (sqlite3_stmt *row = database_query(database, sql, "i", run); database_next(database, row);)
        g_ptr_array_add(gaps->remarks, g_strdup(column_text(row, 0)));
}

static void examine_run(Database *database, int64_t run, GPtrArray *experiments, Gaps *gaps) {
    static const char sql[] = "SELECT experiment, latest.filter, latest.id FROM runs"
                              " JOIN latest_runs AS latest USING (experiment) WHERE runs.id = ?";
    for (sqlite3_stmt *row = database_query(database, sql, "i", run);
         database_next(database, row);) {
        const char *experiment = column_text(row, 0);
        if (sqlite3_column_int64(row, 2) != run) {
            g_ptr_array_add(gaps->remarks,
                            g_strdup_printf("%s: run %" G_GINT64_FORMAT " is merged, but the views "
                                            "show the later run %s; `psdlab runs` lists both",
                                            experiment, run, column_text(row, 2)));
            continue;
        }
        guint missing_before = gaps->missing->len;
        g_ptr_array_add(experiments, g_strdup(experiment));
        find_gaps(database, experiment, (const char *)sqlite3_column_text(row, 1), gaps);
        if (gaps->missing->len > missing_before)
            name_absent_shards(database, run, gaps);
    }
}

static void show_list(const char *heading, const GPtrArray *lines) {
    if (lines->len)
        fprintf(stderr, "%s:\n", heading);
    show_some(lines, stderr);
}

bool show_merge(Database *database, const Merge *merge, const char *frozen, size_t workers,
                GError **error) {
    g_autoptr(GError) unfinished = NULL;
    finish_merge(database, merge, frozen, workers, &unfinished);
    g_autoptr(GPtrArray) experiments = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) missing = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) failures = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < merge->runs->len; i++)
        examine_run(database, g_array_index(merge->runs, int64_t, i), experiments,
                    &(Gaps){missing, failures, remarks});
    fprintf(stderr, "%zu trials added, %zu already there\n", merge->added, merge->known);
    bool shown =
        database_check(database, error) && show_results(database, experiments, NULL, error);
    show_replaced_runs(database, experiments, merge->last_before);
    show_list("Missing trials", missing);
    show_list("Failed trials; `psdlab status` says why", failures);
    show_list("Conflicting trials; the result that was there first stays", merge->conflicts);
    show_list("Notes", remarks);
    return shown && (!unfinished || fail_work(error, "%s", unfinished->message)) &&
           (missing->len + failures->len + merge->conflicts->len == 0 ||
            fail_work(error, "merged, with %u missing, %u failed and %u conflicting trials",
                      missing->len, failures->len, merge->conflicts->len));
}
