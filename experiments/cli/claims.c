#include "verdicts/claims.h"
#include "cli/command.h"
#include "cli/run_option.h"
#include "common/cores.h"
#include "run/controls.h"
#include "run/pool.h"
#include "verdicts/record.h"
#include "verdicts/table.h"

static gboolean strict, verbose, controls;
static char *record;

static const GOptionEntry options[] = {
    {"strict", 0, 0, G_OPTION_ARG_NONE, &strict,
     "Exit with 1 unless every claim is reproduced or, with --controls, is shown able to fail",
     NULL},
    {"verbose", 'v', 0, G_OPTION_ARG_NONE, &verbose, "Give each claim's words, and what decided it",
     NULL},
    {"controls", 0, 0, G_OPTION_ARG_NONE, &controls,
     "Run each claim's control, under which it must not be reproduced", NULL},
    {"record", 0, 0, G_OPTION_ARG_FILENAME, &record, "Also write the verdicts as CSV", "FILE"},
    {0},
};

/* A claim's first judgement is on its own data; a verdict on a stand-in never counts for it. */
static bool opens_claim(const GPtrArray *judgements, guint index) {
    const Judgement *j = judgements->pdata[index], *before = judgements->pdata[MAX(index, 1) - 1];
    return index == 0 || !g_str_equal(j->claim, before->claim) ||
           !g_str_equal(j->experiment, before->experiment);
}

static bool show_controls(Database *database, const GPtrArray *claims, GError **error) {
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)judgement_free);
    guint without = 0, lacking_data = 0;
    stop_at_interrupt();
    for (guint i = 0; i < claims->len; i++) {
        const Judgement *claim = claims->pdata[i];
        if (!opens_claim(claims, i))
            continue;
        fprintf(stderr, "%s, %s: %s\n", claim->experiment, claim->claim,
                claim->control ? claim->control : "it has no control");
        without += !claim->control;
        Judgement *judgement =
            claim->control ? control_run(database, claim, cores_available(), error) : NULL;
        if (claim->control && !judgement)
            return false;
        if (judgement) {
            g_ptr_array_add(found, judgement);
            lacking_data += judgement->lacks_data;
        }
    }
    guint passed = claims_with(found, REPRODUCED);
    guint broken = claims_with(found, NOT_RUN) - lacking_data;
    g_autoptr(TextTable) table = claims_table(found);
    puts("Verdicts under the controls, none of which may be reproduced");
    text_table_print(table, stdout);
    g_autofree char *count = claims_count(found);
    printf("Under the controls: %s; %u without a control\n", count, without);
    if (passed || broken)
        return fail_work(error,
                         "%u claims are reproduced under their controls, and %u controls "
                         "could not be judged",
                         passed, broken);
    return !strict || without + lacking_data == 0 ||
           fail_work(error, "%u of the claims are not shown able to fail", without + lacking_data);
}

static bool show_verdicts(const GPtrArray *judgements, GError **error) {
    if (verbose)
        claims_explain(judgements, stdout);
    claims_print(judgements, stdout);
    if (record && !record_write(judgements, record, error))
        return false;
    guint wanting = 0;
    for (guint i = 0; i < judgements->len; i++) {
        const Judgement *j = judgements->pdata[i];
        wanting += opens_claim(judgements, i) && (j->stand_in || j->found.verdict != REPRODUCED);
    }
    return !strict || wanting == 0 ||
           fail_work(error, "%u of the claims fall short of being reproduced", wanting);
}

static bool run(char **arguments, const char *path, GError **error) {
    if (controls && (record || verbose))
        return fail_input(error, "--controls goes with neither --record nor --verbose");
    g_autoptr(Database) database =
        open_chosen_run(path, controls ? DATABASE_WRITE : DATABASE_READ, error);
    g_autoptr(GPtrArray) judgements = database ? claims_judge(database, arguments[0], error) : NULL;
    if (!judgements)
        return false;
    if (judgements->len == 0) {
        fprintf(stderr, "%s holds no claims%s%s\n", path, arguments[0] ? " of " : "",
                arguments[0] ? arguments[0] : "");
        return !strict || fail_work(error, "nothing is reproduced");
    }
    return controls ? show_controls(database, judgements, error) : show_verdicts(judgements, error);
}

const Command claims_command = {
    .name = "claims",
    .usage = "[EXPERIMENT]",
    .summary = "Print the verdict on each claim, or run the claims' controls",
    .most_arguments = 1,
    .options = options,
    .shared_options = run_option_entries,
    .takes_database = true,
    .run = run,
};
