#include "cli/command.h"
#include "figures/labels.h"
#include "report/rows.h"
#include "run/submission.h"

static const char counts[] =
    "SELECT experiment, count(trial) AS trials, count(iif(status = 'ok', 1, NULL)) AS done,"
    " count(iif(status = 'diverged', 1, NULL)) AS diverged,"
    " count(iif(status = 'failed', 1, NULL)) AS failed,"
    " count(iif(status = 'pending', 1, NULL)) AS pending"
    " FROM latest_runs LEFT JOIN planned USING (experiment) GROUP BY experiment";

/* Whole, as an outside method's last words take several lines; but with no control character. */
static void print_message(const char *message) {
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(valid), "\n", 0);
    for (char **line = lines; *line; line++) {
        g_autofree char *plain = label_on_one_line(*line);
        printf("    %s\n", plain);
    }
}

static bool print_failures(Database *database, GError **error) {
    static const char sql[] =
        "SELECT format('%s: %s on %s: %d failed, such as trial %s', experiment, method, dataset,"
        " count(*), min(trial)), message FROM planned WHERE status = 'failed'"
        " GROUP BY experiment, method, dataset, message";
    for (sqlite3_stmt *row = database_query(database, sql, ""); database_next(database, row);) {
        g_autofree char *heading = label_on_one_line(column_text(row, 0));
        printf("\n%s\n", heading);
        print_message(column_text(row, 1));
    }
    return database_check(database, error);
}

static bool run(char **arguments, const char *database_path, GError **error) {
    (void)arguments;
    g_autoptr(Database) database = database_open(database_path, DATABASE_READ, error);
    if (!database || !rows_print(database, counts, ROWS_TABLE, stdout, error) ||
        !print_failures(database, error))
        return false;
    fflush(stdout);
    g_autoptr(GPtrArray) submissions = submissions_unmerged(database_path);
    for (guint i = 0; i < submissions->len; i++)
        fprintf(stderr, "%s is not merged yet, so its trials count as pending\n",
                (char *)submissions->pdata[i]);
    return true;
}

const Command status_command = {
    .name = "status",
    .usage = "",
    .summary = "Count each experiment's trials by how they ended, and explain the failures",
    .takes_database = true,
    .run = run,
};
