#include "store/verdicts.h"

void judgement_free(Judgement *judgement) {
    g_free(judgement->experiment);
    g_free(judgement->claim);
    g_free(judgement->text);
    g_free(judgement->paper);
    g_free(judgement->note);
    g_free(judgement->why_not);
    g_free(judgement->control);
    g_free(judgement->lack);
    g_free(judgement->caveat);
    g_array_unref(judgement->needs);
    g_free(judgement->stand_in);
    g_free(judgement->wanted);
    g_free(judgement->detail);
    g_free(judgement);
}

const char *judgement_why_not(const Judgement *judgement) {
    bool falls_short = judgement->found.verdict != REPRODUCED && !judgement->lack;
    return falls_short && !judgement->stand_in ? judgement->why_not : NULL;
}

const char *verdict_name(Verdict verdict) {
    static const char *const names[] = {"reproduced", "inconclusive", "not reproduced", "not run"};
    return names[verdict];
}

GPtrArray *experiments_to_judge(Database *database) {
    static const char sql[] = "SELECT experiment FROM latest_runs WHERE (SELECT"
                              " ifnull(max(verdict = 'not run'), 1) FROM verdicts WHERE run = id)";
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (sqlite3_stmt *row = database_query(database, sql, ""); database_next(database, row);)
        g_ptr_array_add(names, g_strdup(column_text(row, 0)));
    return names;
}

void store_forget_verdicts(Database *database, int64_t run) {
    database_execute(database, "DELETE FROM verdicts WHERE run = ?", "i", run);
}

bool store_verdicts(Database *database, const char *experiment, const GPtrArray *judgements,
                    GError **error) {
    database_execute(database, "BEGIN IMMEDIATE", "");
    store_forget_verdicts(
        database, database_integer(database, "SELECT id FROM latest_runs WHERE experiment = ?", "s",
                                   experiment));
    for (guint i = 0; i < judgements->len; i++) {
        const Judgement *j = judgements->pdata[i];
        database_execute(database,
                         "INSERT INTO verdicts SELECT id, ?, ?, ?, ?, ?, ?, ?, ? FROM latest_runs"
                         " WHERE experiment = ?",
                         "sssdddsss", j->claim, j->stand_in, verdict_name(j->found.verdict),
                         j->found.estimate, j->found.ci_low, j->found.ci_high, j->wanted, j->detail,
                         j->experiment);
    }
    database_execute(database, "COMMIT", "");
    return database_check(database, error);
}

bool store_control(Database *database, int64_t run, const Judgement *control, GError **error) {
    database_execute(database,
                     "REPLACE INTO section_keys VALUES (?, 'control', ?, 'verdict', ? || ifnull(' "
                     "on ' || ?, ''))",
                     "isss", run, control->claim, verdict_name(control->found.verdict),
                     control->stand_in);
    return database_check(database, error);
}

char *stored_control(Database *database, const Judgement *claim) {
    return database_text(database,
                         "SELECT value FROM latest_runs JOIN section_keys ON run = id"
                         " WHERE experiment = ? AND type = 'control' AND name = ?",
                         "ss", claim->experiment, claim->claim);
}
