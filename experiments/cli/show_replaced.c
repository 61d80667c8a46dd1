#include "cli/show_replaced.h"

#include "cli/command.h"
#include "store/cell_labels.h"
#include "store/history.h"

#include <stdio.h>

/* The cells of the run ?1, and those of the run ?2. */
#define WITH_CELLS                                                                                 \
    "WITH old AS (SELECT cells.* FROM runs JOIN cells USING (plan) WHERE runs.id = ?1),"           \
    " new AS (SELECT cells.* FROM runs JOIN cells USING (plan) WHERE runs.id = ?2) "

static void append_word(GString *command, const char *option, const char *word) {
    bool is_plain = g_regex_match_simple("^[\\w./=,:+-]+\\z", word, G_REGEX_RAW, 0);
    g_autofree char *quoted = is_plain ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(command, " %s%s", option, quoted);
}

static void append_database(GString *command, Database *database) {
    if (!g_str_equal(database_path(database), default_database))
        append_word(command, "--db ", database_path(database));
}

static char *describe_loss(Database *database, int64_t before, int64_t now, int64_t trials) {
    static const char names[] = WITH_CELLS
        "SELECT group_concat(name, ', ') FROM ("
        " SELECT * FROM (SELECT dataset AS name FROM old EXCEPT SELECT dataset FROM new)"
        " UNION ALL SELECT * FROM (SELECT method FROM old EXCEPT SELECT method FROM new))";
    if (!trials)
        return g_strdup("its figures and verdicts");
    g_autofree char *gone = database_text(database, names, "ii", before, now);
    g_autofree char *line = gone ? label_on_one_line(gone) : NULL;
    return g_strdup_printf("its figures, its verdicts and %" G_GINT64_FORMAT " finished trials%s%s",
                           trials, line ? ", with all of " : "", line ? line : "");
}

static void show_replaced(Database *database, const char *experiment, int64_t before, int64_t now) {
    static const char hidden[] =
        WITH_CELLS "SELECT count(*) FROM (SELECT trial FROM old JOIN slots ON cell = old.id"
                   " JOIN trials ON trials.id = trial WHERE status <> 'failed'"
                   " EXCEPT SELECT trial FROM new JOIN slots ON cell = new.id)";
    g_autoptr(StoredRun) old = store_read_run(database, before, NULL);
    g_autoptr(StoredRun) new = store_read_run(database, now, NULL);
    if (!old || !new)
        return;
    bool same_overrides =
        g_strv_equal((const char *const *)old->overrides, (const char *const *)new->overrides);
    int64_t trials = g_str_equal(old->plan_digest, new->plan_digest)
                         ? 0
                         : database_integer(database, hidden, "ii", before, now);
    if (!trials && (same_overrides || !*new->overrides))
        return;
    g_autofree char *loss = describe_loss(database, before, now, trials);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "\n%s: run %" G_GINT64_FORMAT " takes the place of run %" G_GINT64_FORMAT
                    " in the views, and puts out of sight %s. They are kept.\n"
                    "  To see them:        psdlab report --run %" G_GINT64_FORMAT,
                    experiment, now, before, loss, before);
    append_database(text, database);
    g_string_append_printf(
        text, "\n  To compare:         psdlab diff %" G_GINT64_FORMAT " %" G_GINT64_FORMAT, before,
        now);
    append_database(text, database);
    g_string_append_printf(text, "\n  To bring them back: psdlab runs --restore %" G_GINT64_FORMAT,
                           before);
    append_database(text, database);
    fprintf(stderr, "%s\n", text->str);
}

static void show_overtaken(Database *database, const char *experiment, int64_t own, int64_t later) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "\n%s: the results and figures above are of run %" G_GINT64_FORMAT
                    ", but the views show run %" G_GINT64_FORMAT ", which began later.\n"
                    "  To draw that run: psdlab report",
                    experiment, own, later);
    append_database(text, database);
    g_string_append_printf(text, "\n  To show this run: psdlab runs --restore %" G_GINT64_FORMAT,
                           own);
    append_database(text, database);
    fprintf(stderr, "%s\n", text->str);
}

void show_replaced_runs(Database *database, const GPtrArray *experiments, int64_t last_before) {
    static const char sql[] =
        "SELECT id, (SELECT max(id) FROM listed_runs WHERE experiment = ?1),"
        " (SELECT max(id) FROM listed_runs WHERE experiment = ?1 AND id < own.id AND id <= ?2)"
        " FROM latest_runs AS own WHERE experiment = ?1";
    fflush(stdout);
    for (guint i = 0; i < experiments->len; i++)
        for (sqlite3_stmt *row =
                 database_query(database, sql, "si", experiments->pdata[i], last_before);
             database_next(database, row);) {
            int64_t own = sqlite3_column_int64(row, 0), shown = sqlite3_column_int64(row, 1);
            if (shown > own)
                show_overtaken(database, experiments->pdata[i], own, shown);
            else if (sqlite3_column_int64(row, 2))
                show_replaced(database, experiments->pdata[i], sqlite3_column_int64(row, 2), own);
        }
}
