/* From a config's text to its settings and their identities. */
#include "plan/identity.h"
#include "support/check.h"
#include "support/plans.h"

static void check_cells(const char *sections, const char *expected) {
    g_autoptr(Plan) plan = plan_of(sections, NULL);
    g_autoptr(GString) all = g_string_new(NULL);
    for (guint i = 0; i < plan->cells->len; i++) {
        g_autofree char *params = cell_params(plan_cell(plan, i));
        g_string_append(all, params);
    }
    assert_string_equal(g_strdelimit(all->str, "\"", '\''), expected);
    assert_int_equal(plan_trial_count(plan), 2 * plan->cells->len);
}

static void lists_sweep_their_product_unless_they_go_together(void **state) {
    check_cells("[data]\ndim = 4, 6\n[method polar]\nlambda = 0:1:1\n",
                "{'dim':4,'lambda':0}{'dim':4,'lambda':1}{'dim':6,'lambda':0}{'dim':6,'lambda':1}");
    check_cells("[method polar]\nrank = 1, 2\nlambda = 0, 1\ntogether = rank, lambda\n",
                "{'rank':1,'lambda':0}{'rank':2,'lambda':1}");
}

static void a_key_adds_no_trials_where_it_does_not_apply(void **state) {
    check_cells("[method flat]\nsolver = batch, online\nepochs = 1, 2\n",
                "{'solver':'batch'}{'solver':'online','epochs':1}{'solver':'online','epochs':2}");
    check_cells("[method flat]\nrank = 1, 2\ntune = rank\n",
                "{'rank':'best of 1, 2','tune':'rank'}");
}

static Digest first_digest(const char *sections) {
    g_autoptr(Plan) plan = plan_of(sections, NULL);
    return plan_cell(plan, 0)->digest;
}

static void a_trials_identity_follows_its_settings_and_not_their_spelling(void **state) {
    Digest plain = first_digest("[method polar]\n");
    assert_string_equal(plain.text,
                        first_digest("[method mine]\nuse = POLAR\nlambda = 1/2\n").text);
    assert_string_not_equal(plain.text, first_digest("[method polar]\nlambda = 0.4\n").text);
    assert_string_not_equal(plain.text, first_digest("seed = 2\n[method polar]\n").text);
}

static void a_fault_names_its_line_and_cause(void **state) {
    const char *cases[][2] = {
        {"[method polar]\nlambda = 2\n", "c.ini:6: bad value for 'lambda': 2 is above 1"},
        {"[method polar]\nlamda = 1\n", "c.ini:6: unknown key 'lamda'; did you mean 'lambda'?"},
        {"[method itml]\n", "c.ini:5: the method 'itml' is for kind metric, not regression"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(plan_of(cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_sweep_their_product_unless_they_go_together),
        cmocka_unit_test(a_key_adds_no_trials_where_it_does_not_apply),
        cmocka_unit_test(a_trials_identity_follows_its_settings_and_not_their_spelling),
        cmocka_unit_test(a_fault_names_its_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
