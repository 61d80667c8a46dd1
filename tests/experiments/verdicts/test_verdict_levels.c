/* The level and the power of every kind of check, by simulation. Ours has a known mean, which is
 * exactly at the claim's limit or one standard deviation inside it. */
#include "psdlab.h"
#include "support/check.h"
#include "verdicts/claims.h"

enum { BUDGET = 40, SIMULATIONS = 400 };

static const char *const claims[][2] = {
    {"number", "this=method=a, x=1;metric=plain;below=10"},
    {"range", "this=method=a, x=1;metric=plain;between=0:10"},
    {"difference", "this=method=a, x=1;metric=plain;below=method=b"},
    {"upward", "this=method=b;metric=plain;above=method=a, x=1"},
    {"factor", "this=method=a, x=1;metric=halved;below=method=b;factor=2"},
    {"margin", "this=method=a, x=1;metric=raised;near=method=b;margin=3"},
    {"percent", "this=method=a, x=1;metric=raised;near=method=b;margin=30%"},
    {"negative", "this=method=b;metric=slope;below=method=a, x=1;margin=25%"},
    {"metric", "this=method=a, x=1;metric=plain;below=other"},
    {"published", "this=method=a, x=1;metric=plain;below=published"},
    {"slope", "this=method=a;metric=growing;slope_over=x;below=1"},
    {"reach", "this=method=a, x=1;metric=loss;reach=50;reach_in=passes;below=method=b"},
    {"bound", "this=method=a, x=1;metric=loss;under=bound"},
    {"query", "only=method=a, x=1;metric=plain;below=10;sql=SELECT value FROM results"
              " WHERE method = 'a' AND params ->> 'x' = 1 AND metric = 'plain'"},
    {"skewed", "this=method=a, x=1;metric=skewed;below=1"},
    {"skewed ratio", "this=method=a, x=1;metric=skewed;below=method=b;factor=1"},
    {"skewed difference", "this=method=a, x=1;metric=skewed;below=method=b"},
};
enum { CLAIMS = G_N_ELEMENTS(claims) };

static const char set_up[] =
    "INSERT INTO plans VALUES (1, '');"
    "INSERT INTO runs (experiment, kind, plan, started, config_path, config_text, overrides,"
    " source_version, compiler, blas, cpu) VALUES ('e', '', 1, '', '', '', '[]', '', '', '', '');"
    "INSERT INTO cells SELECT column1, 1, 'synthetic', column2, column3, '', '', '{}' FROM"
    " (VALUES (1, 'a', '{\"x\":1}'), (2, 'a', '{\"x\":2}'), (3, 'b', '{}'));"
    "INSERT INTO slots SELECT id, freedom, id || '-' || freedom FROM cells, student_t"
    " WHERE freedom <= 40;"
    "INSERT INTO trials SELECT trial, 1, 'ok', '' FROM slots;"
    "INSERT INTO section_keys VALUES (1, 'published', 'method=a', 'plain', '10'),"
    " (1, 'experiment', '', 'repeats', '10'), (1, 'experiment', '', 'repeat_budget', '40');";

/* ?1 is the effect, which only the first cell has. The skewed values are exponential. */
static const char draw_metrics[] =
    "REPLACE INTO measurements SELECT trial, column1, CASE column1"
    " WHEN 'plain' THEN 10 + gaussian() - (cell = 1) * ?1"
    " WHEN 'other' THEN 10 + gaussian()"
    " WHEN 'halved' THEN (10 + gaussian() - (cell = 1) * ?1) / iif(cell = 1, 2, 1)"
    " WHEN 'raised' THEN 10 + gaussian() + (cell = 1) * (3 - ?1)"
    " WHEN 'slope' THEN iif(cell = 1, -10 + ?1, -7.5) + gaussian() / 2"
    " WHEN 'growing' THEN iif(cell = 2, 2, 1) * exp((gaussian() + (cell = 1) * ?1) / 10)"
    " ELSE (pow(gaussian(), 2) + pow(gaussian(), 2)) / 2 / (1 + (cell = 1) * 2 * ?1) END"
    " FROM slots, (VALUES ('plain'), ('other'), ('halved'), ('raised'), ('slope'), ('growing'),"
    " ('skewed'))";
static const char draw_curves[] =
    "REPLACE INTO curve_points SELECT trial, 'loss', 1, 0, 100 FROM slots"
    " UNION ALL SELECT trial, 'loss', 2, 0, 10 + gaussian() - ?1 FROM slots"
    " UNION ALL SELECT trial, 'passes', 2, 0, 10 + gaussian() - (cell = 1) * ?1 FROM slots"
    " UNION ALL SELECT trial, 'bound', 2, 0, 10 FROM slots WHERE repeat = 1";

static void gaussian(sqlite3_context *context, int count, sqlite3_value **values) {
    double value = 0;
    psdlab_random_gaussians(sqlite3_user_data(context), 1, &value);
    sqlite3_result_double(context, value);
}

static void add_claims(Database *database) {
    static const char sql[] = "INSERT INTO section_keys VALUES (1, 'claim', ?, ?, ?)";
    for (size_t c = 0; c < CLAIMS; c++) {
        database_execute(database, sql, "sss", claims[c][0], "text", "Words.");
        g_auto(GStrv) keys = g_strsplit(claims[c][1], ";", 0);
        for (char **key = keys; *key; key++) {
            g_auto(GStrv) sides = g_strsplit(*key, "=", 2);
            database_execute(database, sql, "sss", claims[c][0], sides[0], sides[1]);
        }
    }
}

/* The share of each verdict, for each claim. */
static void simulate(double shares[CLAIMS][NOT_RUN + 1], double effect, int simulations) {
    psdlab_random random = psdlab_random_stream(1, "levels", 1);
    g_autoptr(Database) database = database_open_scratch();
    sqlite3_create_function(database_handle(database), "gaussian", 0, SQLITE_UTF8, &random,
                            gaussian, NULL, NULL);
    database_run_script(database, set_up);
    add_claims(database);
    for (int s = 0; s < simulations; s++) {
        database_execute(database, draw_metrics, "d", effect);
        database_execute(database, draw_curves, "d", effect);
        g_autoptr(GError) error = NULL;
        g_autoptr(GPtrArray) judgements = claims_judge(database, "e", &error);
        if (!judgements) {
            fail_msg("%s", error->message);
            return;
        }
        assert_int_equal(judgements->len, CLAIMS);
        for (size_t c = 0; c < CLAIMS; c++) {
            const Judgement *judgement = judgements->pdata[c];
            assert_between((double)judgement->repeats, 10, BUDGET);
            shares[c][judgement->found.verdict] += 1.0 / simulations;
        }
    }
}

static void a_claim_at_its_limit_is_seldom_decided_either_way(void **state) {
    double shares[CLAIMS][NOT_RUN + 1] = {0};
    simulate(shares, 0, SIMULATIONS);
    for (size_t c = 0; c < CLAIMS; c++) {
        print_message("%s: %.3f reproduced, %.3f not\n", claims[c][0], shares[c][REPRODUCED],
                      shares[c][NOT_REPRODUCED]);
        assert_below(shares[c][REPRODUCED], 0.05);
        assert_below(shares[c][NOT_REPRODUCED], 0.05);
    }
}

static void a_true_claim_is_found_within_the_budget(void **state) {
    double shares[CLAIMS][NOT_RUN + 1] = {0};
    simulate(shares, 1, SIMULATIONS / 4);
    for (size_t c = 0; c < CLAIMS; c++) {
        print_message("%s: %.3f reproduced\n", claims[c][0], shares[c][REPRODUCED]);
        assert_between(shares[c][REPRODUCED], 0.8, 1.001);
        assert_below(shares[c][NOT_REPRODUCED], 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_claim_at_its_limit_is_seldom_decided_either_way),
        cmocka_unit_test(a_true_claim_is_found_within_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
