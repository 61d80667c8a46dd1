#include "diff/inputs.h"

#include "common/files.h"
#include "common/scratch.h"
#include "outside/file_uses.h"
#include "store/cell_labels.h"

#include <string.h>

typedef struct {
    Database *database;
    int64_t before, after;
    GString *text;
} Pair;

static void append_line(GString *text, const char *indent, const char *line) {
    g_autofree char *plain = label_on_one_line(line);
    g_string_append_printf(text, "%s%s\n", indent, plain);
}

/* In the unified format of diff(1). */
static bool append_changed_lines(GString *text, const char *before, const char *after,
                                 GError **error) {
    g_autofree char *folder = scratch_make(error);
    if (!folder)
        return false;
    g_autofree char *first = g_build_filename(folder, "a", NULL);
    g_autofree char *second = g_build_filename(folder, "b", NULL), *out = NULL;
    char *command[] = {"diff", "--text", "--unified=1", "--show-function-line=^\\[",
                       first,  second,   NULL};
    bool ok =
        file_write(first, before, error) && file_write(second, after, error) &&
        g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, NULL, NULL, error);
    scratch_remove(folder);
    g_auto(GStrv) lines = g_strsplit(ok ? g_strchomp(out) : "", "\n", 0);
    for (guint i = 2; i < g_strv_length(lines); i++) /* the first two name the files */
        append_line(text, "    ", lines[i]);
    return ok;
}

static bool diff_config(const Pair *pair, GError **error) {
    static const char config[] = "SELECT config_text FROM runs WHERE id = ?";
    static const char options[] =
        "SELECT ifnull(nullif(trim(ifnull((SELECT group_concat('--set ' || value, ' ') FROM"
        " json_each(overrides)), '') || ifnull(' --only ' || filter, '')), ''), 'none')"
        " FROM runs WHERE id = ?";
    g_autofree char *before = database_text(pair->database, config, "i", pair->before);
    g_autofree char *after = database_text(pair->database, config, "i", pair->after);
    if (g_strcmp0(before, after) != 0) {
        g_string_append(pair->text, "  Its text:\n");
        if (!append_changed_lines(pair->text, before, after, error))
            return false;
    }
    g_autofree char *old = database_text(pair->database, options, "i", pair->before);
    g_autofree char *new = database_text(pair->database, options, "i", pair->after);
    if (g_strcmp0(old, new) != 0) {
        append_line(pair->text, "  Options before: ", old);
        append_line(pair->text, "  Options after:  ", new);
    }
    return true;
}

static void append_rows(const Pair *pair, const char *sql) {
    for (sqlite3_stmt *row = database_query(pair->database, sql, "ii", pair->before, pair->after);
         database_next(pair->database, row);)
        append_line(pair->text, "  ", column_text(row, 0));
}

/* What a command only examined or listed has no text to show. */
static void diff_uses(const Pair *pair) {
    append_rows(pair,
                "WITH uses AS (SELECT DISTINCT s.run, s.name AS label, u.key, u.value FROM "
                "section_keys AS s"
                "  CROSS JOIN runs CROSS JOIN section_keys AS u"
                "  ON (u.run, u.type, u.name) = (runs.id, 'script_use', s.value)"
                "  WHERE s.run IN (?1, ?2) AND s.type = 'script_digest'"
                "  AND (u.key LIKE '" USE_PROBED "%' OR u.key LIKE '" USE_LISTED "%'))"
                " SELECT DISTINCT substr(key, instr(key, ' ') + 1) || ', which a command '"
                "  || iif(key LIKE '" USE_LISTED "%', 'lists', 'examines') || ', has changed'"
                " FROM uses AS a JOIN uses AS b USING (label, key)"
                " WHERE a.run = ?1 AND b.run = ?2 AND a.value <> b.value AND ?1 <> ?2 ORDER BY 1");
}

/* A run and its merged shards are one. */
#define OF_RUN(number) " IN (SELECT id FROM runs WHERE ?" #number " IN (id, part_of))"

static bool diff_scripts(const Pair *pair, GError **error) {
    static const char sql[] =
        "SELECT name, max(iif(is_old AND key = 'digest', value, NULL)) AS old,"
        " max(iif(NOT is_old AND key = 'digest', value, NULL)) AS new,"
        " max(iif(is_old AND key = 'text', value, NULL)),"
        " max(iif(NOT is_old AND key = 'text', value, NULL)) FROM ("
        "  SELECT 1 AS is_old, * FROM section_keys WHERE run" OF_RUN(
            1) " UNION ALL"
               "  SELECT 0, * FROM section_keys WHERE run" OF_RUN(
                   2) ")"
                      " WHERE type = 'script' GROUP BY name HAVING old IS NOT new";
    bool ok = true;
    for (sqlite3_stmt *row = database_query(pair->database, sql, "ii", pair->before, pair->after);
         database_next(pair->database, row);) {
        bool has_texts = sqlite3_column_text(row, 3) && sqlite3_column_text(row, 4);
        g_autofree char *line =
            g_strconcat(column_text(row, 0),
                        !*column_text(row, 1)   ? " is recorded for the second run alone"
                        : !*column_text(row, 2) ? " is recorded for the first run alone"
                        : has_texts             ? ":"
                                                : " has changed",
                        NULL);
        append_line(pair->text, "  ", line);
        ok = ok && (!has_texts || append_changed_lines(pair->text, column_text(row, 3),
                                                       column_text(row, 4), error));
    }
    diff_uses(pair);
    return ok;
}

static bool diff_data(const Pair *pair, G_GNUC_UNUSED GError **error) {
    append_rows(
        pair,
        "SELECT dataset || CASE WHEN old IS NULL THEN ' is in the second run alone'"
        " WHEN new IS NULL THEN ' is in the first run alone' ELSE ' has other content' END"
        " FROM (SELECT dataset, max(iif(runs.id = ?1, settings ->> 'data_digest', NULL)) AS old,"
        "  max(iif(runs.id = ?2, settings ->> 'data_digest', NULL)) AS new"
        "  FROM runs JOIN cells USING (plan) WHERE runs.id IN (?1, ?2) GROUP BY dataset)"
        " WHERE old IS NOT new");
    return true;
}

static bool diff_program(const Pair *pair, G_GNUC_UNUSED GError **error) {
    append_rows(pair,
                "WITH facts (run, place, what, value) AS (SELECT id, column1, column2, CASE column1"
                "  WHEN 1 THEN source_version WHEN 2 THEN (SELECT settings ->> 'source_digest'"
                "   FROM cells WHERE cells.plan = runs.plan) WHEN 3 THEN compiler WHEN 4 THEN blas"
                "  ELSE cpu END FROM runs, (VALUES (1, 'psdlab'), (2, 'Its code for trials'),"
                "  (3, 'The compiler'), (4, 'BLAS'), (5, 'The processor')))"
                " SELECT format('%s was %s, and is now %s', a.what, a.value, b.value)"
                " FROM facts AS a JOIN facts AS b USING (place)"
                " WHERE a.run = ?1 AND b.run = ?2 AND a.value <> b.value ORDER BY place");
    return true;
}

bool diff_inputs(Database *database, int64_t before, int64_t after, FILE *stream, GError **error) {
    static const struct {
        const char *name;
        bool (*diff)(const Pair *pair, GError **error);
    } parts[] = {{"Config", diff_config},
                 {"Scripts", diff_scripts},
                 {"Data", diff_data},
                 {"Program", diff_program}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        if (!parts[i].diff(&(Pair){database, before, after, text}, error) ||
            !database_check(database, error))
            return false;
        fprintf(stream, "%s:%s\n%s", parts[i].name, text->len ? "" : " the same", text->str);
    }
    return true;
}
