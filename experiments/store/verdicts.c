#include "store/verdicts.h"

void judgement_free(Judgement *judgement) {
    g_free(judgement->experiment);
    g_free(judgement->claim);
    g_free(judgement->text);
    g_free(judgement->note);
    g_free(judgement->stand_in);
    g_free(judgement->wanted);
    g_free(judgement->detail);
    g_free(judgement);
}

const char *verdict_name(Verdict verdict) {
    static const char *const names[] = {"reproduced", "inconclusive", "not reproduced", "not run"};
    return names[verdict];
}

bool store_verdicts(Database *database, const GPtrArray *judgements, GError **error) {
    database_execute(database, "BEGIN IMMEDIATE", "");
    database_execute(database, "DELETE FROM verdicts WHERE run IN (SELECT id FROM latest_runs)",
                     "");
    for (guint i = 0; i < judgements->len; i++) {
        const Judgement *j = judgements->pdata[i];
        database_execute(database,
                         "INSERT INTO verdicts SELECT id, ?, ?, ?, ?, ?, ?, ?, ? FROM latest_runs"
                         " WHERE experiment = ?",
                         "sssdddsss", j->claim, j->stand_in, verdict_name(j->verdict), j->estimate,
                         j->ci_low, j->ci_high, j->wanted, j->detail, j->experiment);
    }
    database_execute(database, "COMMIT", "");
    return database_check(database, error);
}
