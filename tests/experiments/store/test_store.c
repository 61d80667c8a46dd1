/* Runs and trials, from the calls that write them to the views that show them. */
#include "plan/identity.h"
#include "store/history.h"
#include "store/runs.h"
#include "support/check.h"
#include "support/plans.h"

static void put(Database *database, int64_t run, const char *trial, double value) {
    g_auto(Outcome) outcome = outcome_new();
    outcome_add_metric(&outcome, "test_mse", value);
    if (isnan(value))
        outcome_spoil(&outcome, TRIAL_FAILED, "killed", (const char *[]){"test_mse", NULL});
    assert_true(store_trial(database, run, trial, &outcome, NULL));
}

/* A run of one setting, whose two repeats give these values. NaN stands for a failure. */
static int64_t add_run(Database *database, const Plan *plan, double first, double second) {
    int64_t run = store_begin_run(database, plan, &(RunScope){0}, NULL);
    put(database, run, trial_id(plan_cell(plan, 0), 1).text, first);
    put(database, run, trial_id(plan_cell(plan, 0), 2).text, second);
    assert_true(store_finish_run(database, run, NULL));
    return run;
}

static void check_summary(Database *database, const char *expected) {
    g_autofree char *found = database_text(
        database,
        "SELECT group_concat(format('%s %d %d %g', method, n, failed, mean)) FROM summary", "");
    assert_string_equal(found, expected);
}

static void a_failed_trial_is_counted_apart_and_is_not_finished(void **state) {
    g_autoptr(Database) database = database_open_scratch();
    g_autoptr(Plan) plan = plan_of("[method flat]\n", NULL);
    database_run_script(database, "PRAGMA foreign_keys = ON");
    int64_t run = add_run(database, plan, 1, NAN);
    Digest second = trial_id(plan_cell(plan, 0), 2);
    check_summary(database, "flat 1 1 1");
    assert_false(store_is_finished(database, second.text));
    put(database, run, second.text, 4);
    check_summary(database, "flat 2 0 2.5");
    assert_true(store_is_finished(database, second.text));
}

static void the_views_follow_the_latest_run_through_restoring_and_deleting(void **state) {
    g_autoptr(Database) database = database_open_scratch();
    g_autoptr(Plan) flat = plan_of("[method flat]\n", NULL),
                    polar = plan_of("[method polar]\n", NULL);
    int64_t first = add_run(database, flat, 1, 3);
    add_run(database, polar, 5, 7);
    check_summary(database, "polar 2 0 6");
    int64_t copy = store_restore_run(database, first, NULL);
    check_summary(database, "flat 2 0 2");
    size_t deleted = 99;
    assert_true(store_delete_run(database, copy, &deleted, NULL));
    assert_int_equal(deleted, 0);
    check_summary(database, "polar 2 0 6");
    assert_true(store_delete_run(database, first, &deleted, NULL));
    assert_int_equal(deleted, 2);
}

static void a_failed_statement_undoes_its_transaction(void **state) {
    g_autoptr(Database) database = database_open_scratch();
    g_autoptr(Plan) plan = plan_of("[method flat]\n", NULL);
    add_run(database, plan, 1, 3);
    g_autoptr(GError) error = NULL;
    database_begin(database);
    database_execute(database, "UPDATE measurements SET value = 0", "");
    database_execute(database, "DELETE FROM absent", "");
    assert_false(database_commit(database, &error));
    assert_contains(error->message, "absent");
    check_summary(database, "flat 2 0 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_trial_is_counted_apart_and_is_not_finished),
        cmocka_unit_test(the_views_follow_the_latest_run_through_restoring_and_deleting),
        cmocka_unit_test(a_failed_statement_undoes_its_transaction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
