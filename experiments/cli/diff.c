#include "cli/command.h"
#include "diff/inputs.h"
#include "diff/results.h"
#include "store/history.h"

static char *experiment_of(Database *database, const GArray *runs, guint index) {
    return database_text(database, "SELECT experiment FROM runs WHERE id = ?", "i",
                         g_array_index(runs, int64_t, index));
}

static bool diff_runs(Database *database, int64_t before, int64_t after, GError **error) {
    static const char sql[] =
        "SELECT format('run %d%s of %s', id, ifnull(' (' || tag || ')', ''), experiment)"
        " FROM runs LEFT JOIN tags ON run = id WHERE id = ?";
    g_autofree char *first = database_text(database, sql, "i", before);
    g_autofree char *second = database_text(database, sql, "i", after);
    printf("From %s to %s\n\n", first, second);
    return diff_inputs(database, before, after, stdout, error) &&
           diff_results(database, before, after, stdout, error);
}

/* Two single runs are compared whatever their experiments. Tags are paired by experiment. */
static bool run(char **arguments, const char *path, GError **error) {
    g_autoptr(Database) database = database_open(path, DATABASE_READ, error);
    g_autoptr(GArray) before = database ? runs_named(database, arguments[0], error) : NULL;
    g_autoptr(GArray) after = before ? runs_named(database, arguments[1], error) : NULL;
    if (!after)
        return false;
    guint pairs = 0;
    for (guint b = 0; b < before->len; b++)
        for (guint a = 0; a < after->len; a++) {
            g_autofree char *first = experiment_of(database, before, b);
            g_autofree char *second = experiment_of(database, after, a);
            if (before->len + after->len > 2 && g_strcmp0(first, second) != 0)
                continue;
            if (pairs++)
                putchar('\n');
            if (!diff_runs(database, g_array_index(before, int64_t, b),
                           g_array_index(after, int64_t, a), error))
                return false;
        }
    if (pairs == 0)
        return fail_input(error, "'%s' and '%s' have no experiment in common", arguments[0],
                          arguments[1]);
    if (before->len + after->len > 2 * pairs)
        printf("\n%u experiments are in only one of the two.\n",
               before->len + after->len - 2 * pairs);
    return true;
}

const Command diff_command = {
    .name = "diff",
    .usage = "RUN RUN",
    .summary = "Show what differs between two runs, in their inputs, results and verdicts",
    .least_arguments = 2,
    .most_arguments = 2,
    .takes_database = true,
    .run = run,
};
