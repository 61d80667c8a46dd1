#include "report/claims.h"
#include "cli/command.h"

static gboolean strict, verbose;

static const GOptionEntry options[] = {
    {"strict", 0, 0, G_OPTION_ARG_NONE, &strict, "Exit with 1 unless every claim is reproduced",
     NULL},
    {"verbose", 'v', 0, G_OPTION_ARG_NONE, &verbose, "Give each claim's words, and what decided it",
     NULL},
    {0},
};

static bool run(char **arguments, const char *database_path, GError **error) {
    g_autoptr(Database) database = database_open(database_path, DATABASE_READ, error);
    g_autoptr(GPtrArray) judgements = database ? claims_judge(database, arguments[0], error) : NULL;
    if (!judgements)
        return false;
    if (judgements->len == 0) {
        fprintf(stderr, "%s holds no claims%s%s\n", database_path, arguments[0] ? " of " : "",
                arguments[0] ? arguments[0] : "");
        return !strict || fail_work(error, "nothing is reproduced");
    }
    if (verbose)
        claims_explain(judgements, stdout);
    claims_print(judgements, stdout);
    /* A verdict on a stand-in never counts for its claim; the one before it is on the real data. */
    guint wanting = 0;
    for (guint i = 0; i < judgements->len; i++) {
        const Judgement *j = judgements->pdata[i], *before = judgements->pdata[MAX(i, 1) - 1];
        bool opens_claim = i == 0 || !g_str_equal(j->claim, before->claim) ||
                           !g_str_equal(j->experiment, before->experiment);
        wanting += opens_claim && (j->stand_in || j->verdict != REPRODUCED);
    }
    return !strict || wanting == 0 ||
           fail_work(error, "%u of the claims fall short of being reproduced", wanting);
}

const Command claims_command = {
    .name = "claims",
    .usage = "[EXPERIMENT]",
    .summary = "Print the verdict on each claim",
    .most_arguments = 1,
    .options = options,
    .takes_database = true,
    .run = run,
};
