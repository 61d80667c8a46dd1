/* What must hold for every method in the table. */
#include "base/text.h"
#include "model/request.h"
#include "settings/values.h"
#include "support/check.h"

static const Learner *const learners[] = {&metric_learner, &regression_learner, &kernel_learner};
static const char *const kinds[] = {"metric", "regression", "kernel"};

static void each_has_its_own_name_and_one_way_to_fit(void **state) {
    for (const Method *const *method = all_methods; *method; method++) {
        g_autofree char *shouted = g_ascii_strup((*method)->name, -1);
        assert_ptr_equal(method_find(shouted), *method);
        assert_true(*(*method)->summary && *(*method)->kinds);
        assert_int_equal(!(*method)->fit, (*method)->input == INPUT_NONE);
    }
    assert_null(method_find("outside"));
}

static void check_key(const Param *param, GPtrArray *earlier) {
    assert_false(names_include(earlier, param->name));
    assert_true(param->help && *param->help);
    g_autoptr(GPtrArray) values =
        param->fallback ? values_parse(param, param->fallback, NULL, NULL) : NULL;
    assert_true(!param->fallback || (values && values->len == 1));
    g_auto(GStrv) conditions = g_strsplit(param->when ?: "", " & ", 0);
    for (char **condition = conditions; *condition; condition++) {
        (*condition)[strcspn(*condition, "!=")] = '\0';
        assert_true(names_include(earlier, *condition));
    }
    g_ptr_array_add(earlier, (char *)param->name);
}

static void check_tables(GPtrArray *tables) {
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    for (guint t = 0; t < tables->len; t++)
        for (const Param *param = tables->pdata[t]; param->name; param++)
            check_key(param, earlier);
    g_ptr_array_unref(tables);
}

static void keys_are_distinct_have_valid_defaults_and_follow_their_conditions(void **state) {
    for (const Method *const *method = all_methods; *method; method++) {
        for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++)
            if (words_include((*method)->kinds, kinds[k]))
                check_tables(estimator_tables(learners[k], *method));
        if (method_makes_models(*method))
            check_tables(request_tables(*method));
    }
}

static void the_public_list_is_that_of_the_table(void **state) {
    size_t index = 0;
    for (const Method *const *method = all_methods; *method; method++)
        if (method_makes_models(*method))
            assert_string_equal(psdlab_method_name(index++), (*method)->name);
    assert_null(psdlab_method_name(index));
    const char *help = NULL;
    assert_string_equal(psdlab_method_key("itml", 0, &help), "rank");
    assert_contains(help, "of the model");
    assert_null(psdlab_method_key("itml", 99, NULL));
    assert_null(psdlab_method_key("none", 0, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_has_its_own_name_and_one_way_to_fit),
        cmocka_unit_test(keys_are_distinct_have_valid_defaults_and_follow_their_conditions),
        cmocka_unit_test(the_public_list_is_that_of_the_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
