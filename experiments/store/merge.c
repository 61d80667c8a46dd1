#include "store/merge.h"

#include "base/text.h"
#include "common/files.h"
#include "store/compare.h"
#include "store/history.h"
#include "store/runs.h"
#include "store/script_uses.h"
#include "store/verdicts.h"

#include <string.h>

typedef struct {
    Database *from, *to;
    Merge *merge;
    const GPtrArray *refused; /* char *: the digests of scripts whose files differ */
} Copy;

Merge merge_new(void) {
    return (Merge){.conflicts = g_ptr_array_new_with_free_func(g_free),
                   .runs = g_array_new(false, false, sizeof(int64_t)),
                   .last_before = -1};
}

void merge_clear(Merge *merge) {
    g_ptr_array_unref(merge->conflicts);
    g_array_unref(merge->runs);
}

/* `select` has a parent's id in the shard as ?1, and its id here as ?2. */
static void copy_children(const Copy *copy, const char *select, const char *insert, int64_t there,
                          int64_t here) {
    for (sqlite3_stmt *row = database_query(copy->from, select, "ii", there, here);
         database_next(copy->from, row);)
        database_copy_row(copy->to, insert, row);
}

static int64_t copy_plan(const Copy *copy, int64_t there, const char *digest) {
    static const char cells[] = "SELECT id, ?2, dataset, method, params, algorithm, colour,"
                                " settings FROM cells WHERE plan = ?1 ORDER BY id";
    int64_t here = database_integer(copy->to, "SELECT id FROM plans WHERE digest = ?", "s", digest);
    if (here)
        return here;
    here = database_integer(copy->to, "INSERT INTO plans (digest) VALUES (?) RETURNING id", "s",
                            digest);
    for (sqlite3_stmt *row = database_query(copy->from, cells, "ii", there, here);
         database_next(copy->from, row);) {
        int64_t cell = database_copy_row(
            copy->to, "INSERT INTO cells VALUES (NULL, ?2, ?3, ?4, ?5, ?6, ?7, ?8) RETURNING id",
            row);
        copy_children(copy, "SELECT ?2, repeat, trial FROM slots WHERE cell = ?1",
                      "INSERT INTO slots VALUES (?, ?, ?)", sqlite3_column_int64(row, 0), cell);
    }
    return here;
}

/* A shard joins its Slurm submission, or else the run before it if that is a shard of the same
 * command. That run's plan may have more data sets. */
static void join_fellow_shards(Database *database, int64_t run) {
    database_execute(
        database,
        "UPDATE runs SET part_of = (SELECT id FROM (SELECT * FROM runs AS r"
        "  WHERE part_of IS NULL AND r.id < runs.id AND r.experiment = runs.experiment"
        "  AND iif(runs.submission IS NULL, NOT deleted, r.submission = runs.submission)"
        "  ORDER BY id DESC LIMIT 1) AS r"
        " WHERE (r.config_text, r.overrides, r.filter, r.shards, r.submission) IS"
        "  (runs.config_text, runs.overrides, runs.filter, runs.shards, runs.submission)"
        " AND (r.plan = runs.plan OR NOT EXISTS ("
        "  SELECT trial FROM cells JOIN slots ON (cell, repeat) = (id, 1) WHERE plan = runs.plan "
        "EXCEPT"
        "  SELECT trial FROM cells JOIN slots ON (cell, repeat) = (id, 1) WHERE plan = r.plan)))"
        " WHERE id = ? AND shards IS NOT NULL AND NOT deleted",
        "i", run);
}

static int64_t insert_run(const Copy *copy, int64_t there, int64_t plan, bool is_hidden) {
    copy_children(copy, "SELECT " RUN_COLUMNS ", token, deleted, ?2 FROM runs WHERE id = ?1",
                  "INSERT INTO runs (" RUN_COLUMNS ", token, deleted, plan)"
                  " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  there, plan);
    int64_t here = sqlite3_last_insert_rowid(database_handle(copy->to));
    if (is_hidden)
        database_execute(copy->to, "UPDATE runs SET deleted = 1 WHERE id = ?", "i", here);
    join_fellow_shards(copy->to, here);
    return here;
}

static bool has_refused_script(const Copy *copy, int64_t there) {
    static const char sql[] =
        "SELECT value FROM section_keys WHERE (run, type) = (?, 'script_digest')";
    bool found = false;
    for (sqlite3_stmt *row = database_query(copy->from, sql, "i", there);
         database_next(copy->from, row);)
        found |= names_include(copy->refused, column_text(row, 0));
    return found;
}

static bool is_refused_trial(const Copy *copy, const char *trial) {
    g_autofree char *digest =
        copy->refused->len
            ? database_text(copy->from, "SELECT settings ->> 'script_digest'" FROM_TRIAL, "s",
                            trial)
            : NULL;
    return digest && names_include(copy->refused, digest);
}

/* A run that was merged while it ran has seen its scripts use more files since. */
static void copy_keys(const Copy *copy, int64_t there, int64_t here, bool is_new) {
    static const char sql[] = "SELECT ?2, type, name, key, value FROM section_keys WHERE run = ?1"
                              " AND (?3 OR type LIKE 'script%') ORDER BY rowid";
    for (sqlite3_stmt *row = database_query(copy->from, sql, "iii", there, here, (int64_t)is_new);
         database_next(copy->from, row);)
        if (!names_include(copy->refused, column_text(row, 2)))
            database_copy_row(copy->to,
                              "INSERT INTO section_keys VALUES (?, ?, ?, ?, ?)"
                              " ON CONFLICT DO UPDATE SET value = excluded.value",
                              row);
}

static void copy_trial(const Copy *copy, const char *trial, sqlite3_stmt *its_row) {
    static const char *const tables[][2] = {
        {"SELECT * FROM measurements WHERE trial = ?", "INSERT INTO measurements VALUES (?, ?, ?)"},
        {"SELECT * FROM curve_points WHERE trial = ?",
         "INSERT INTO curve_points VALUES (?, ?, ?, ?, ?)"},
        {"SELECT * FROM shape_points WHERE trial = ?",
         "INSERT INTO shape_points VALUES (?, ?, ?, ?, ?, ?)"},
        {"SELECT * FROM fold_scores WHERE trial = ?",
         "INSERT INTO fold_scores VALUES (?, ?, ?, ?, ?, ?)"},
    };
    database_execute(copy->to, "DELETE FROM trials WHERE id = ?", "s", trial);
    database_copy_row(copy->to, "INSERT INTO trials VALUES (?, ?, ?, ?)", its_row);
    for (size_t t = 0; t < G_N_ELEMENTS(tables); t++)
        for (sqlite3_stmt *row = database_query(copy->from, tables[t][0], "s", trial);
             database_next(copy->from, row);)
            database_copy_row(copy->to, tables[t][1], row);
}

static void note_conflict(const Copy *copy, const char *trial) {
    g_autoptr(GPtrArray) differences =
        trials_compare(copy->to, trial, copy->from, trial, &(size_t){0});
    if (differences->len)
        g_ptr_array_add(copy->merge->conflicts,
                        g_strdup_printf("%s: %s in %s", trial, (char *)differences->pdata[0],
                                        database_path(copy->from)));
}

/* Of two failures, the later run's is kept. */
static bool has_later_failure(Database *database, const char *trial, int64_t run) {
    return database_integer(database,
                            "SELECT (a.started, a.token) >= (b.started, b.token) FROM trials"
                            " JOIN runs AS a ON a.id = run JOIN runs AS b ON b.id = ?"
                            " WHERE trials.id = ?",
                            "is", run, trial);
}

static void merge_trials(const Copy *copy, int64_t there, int64_t here) {
    static const char sql[] = "SELECT id, ?2, status, message FROM trials WHERE run = ?1";
    for (sqlite3_stmt *row = database_query(copy->from, sql, "ii", there, here);
         database_next(copy->from, row);) {
        g_autofree char *trial = g_strdup(column_text(row, 0));
        if (is_refused_trial(copy, trial))
            continue;
        bool is_result = store_is_finished(copy->from, trial);
        bool has_result = store_is_finished(copy->to, trial);
        if (has_result && is_result)
            note_conflict(copy, trial);
        if (has_result || (!is_result && has_later_failure(copy->to, trial, here))) {
            copy->merge->known++;
            continue;
        }
        copy_trial(copy, trial, row);
        copy->merge->added++;
    }
}

static void add_once(GArray *runs, int64_t run) {
    for (guint i = 0; i < runs->len; i++)
        if (g_array_index(runs, int64_t, i) == run)
            return;
    g_array_append_val(runs, run);
}

static void merge_runs(const Copy *copy) {
    static const char sql[] =
        "SELECT runs.id, token, plan, digest, finished, deleted, runs.id IN"
        " (SELECT id FROM latest_runs) FROM runs JOIN plans ON plans.id = plan ORDER BY runs.id";
    Database *to = copy->to;
    for (sqlite3_stmt *row = database_query(copy->from, sql, ""); database_next(copy->from, row);) {
        int64_t there = sqlite3_column_int64(row, 0);
        int64_t here =
            database_integer(to, "SELECT id FROM runs WHERE token = ?", "s", column_text(row, 1));
        /* In the views it would show results from other files. Its other trials are kept. */
        bool is_hidden = has_refused_script(copy, there), is_new = !here;
        if (is_new)
            here = insert_run(copy, there,
                              copy_plan(copy, sqlite3_column_int64(row, 2), column_text(row, 3)),
                              is_hidden);
        copy_keys(copy, there, here, is_new);
        database_execute(to, "UPDATE runs SET finished = ifnull(finished, ?) WHERE id = ?", "si",
                         (const char *)sqlite3_column_text(row, 4), here);
        int64_t listed =
            database_integer(to, "SELECT ifnull(part_of, id) FROM runs WHERE id = ?", "i", here);
        if (!sqlite3_column_int(row, 5) && !is_hidden) /* merging again undoes a deletion */
            database_execute(to, "UPDATE runs SET deleted = 0 WHERE deleted AND id IN (?, ?)", "ii",
                             here, listed);
        if (sqlite3_column_int(row, 6) && !is_hidden)
            add_once(copy->merge->runs, listed);
        size_t added_before = copy->merge->added;
        merge_trials(copy, there, here);
        if (copy->merge->added > added_before)
            store_forget_verdicts(to, listed);
        copy_children(copy, "SELECT ?2, tag FROM tags WHERE run = ?1",
                      "INSERT OR IGNORE INTO tags VALUES (?, ?)", there, listed);
    }
}

bool store_merge(Database *database, Database *shard, Merge *merge, GError **error) {
    database_execute(shard, "BEGIN", ""); /* one state of a shard that is still running */
    database_begin(database);
    if (merge->last_before < 0)
        merge->last_before = database_integer(database, "SELECT max(id) FROM runs", "");
    g_autoptr(GPtrArray) refused = script_uses_compare(database, shard, merge->conflicts);
    merge_runs(&(Copy){shard, database, merge, refused});
    if (database_commit(shard, error))
        return database_commit(database, error);
    database_execute(database, "ROLLBACK", "");
    return false;
}

static int compare_starts(const void *a, const void *b, void *starts) {
    const char *first = *(char *const *)a, *second = *(char *const *)b;
    int order = g_strcmp0(g_hash_table_lookup(starts, first), g_hash_table_lookup(starts, second));
    return order ? order : strcmp(first, second);
}

GPtrArray *shards_in_order(char *const *shards, const char *target, GError **error) {
    static const char sql[] = "SELECT max(started || token) FROM runs";
    g_autoptr(GPtrArray) ordered = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) starts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (; *shards; shards++) {
        char *path = *shards;
        if (g_hash_table_contains(starts, path))
            continue;
        if (paths_are_same(path, target)) {
            fail_input(error, "%s is both a shard and the database to merge into", path);
            return NULL;
        }
        g_autoptr(Database) shard = database_open(path, DATABASE_READ, error);
        if (!shard)
            return NULL;
        g_hash_table_insert(starts, path, database_text(shard, sql, ""));
        if (!database_check(shard, error))
            return NULL;
        g_ptr_array_add(ordered, g_strdup(path));
    }
    g_ptr_array_sort_with_data(ordered, compare_starts, starts);
    return g_steal_pointer(&ordered);
}
