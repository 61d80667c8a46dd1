/* Retrieval scores of points on a line, worked out by hand. */
#include "psdlab.h"
#include "support/check.h"

static const double points[] = {0, 1, 3, 7, 20};
static const uint32_t classes[] = {0, 1, 0, 0, 1};

static void check_scores(const uint32_t *groups, size_t k, double recall, double map_at_r) {
    double found[2];
    assert_int_equal(psdlab_retrieval(points, classes, groups, 5, 1, k, found, found + 1), 0);
    assert_near(found[0], recall, 1e-15);
    assert_near(found[1], map_at_r, 1e-15);
}

/* The first hits come in places 2, 4, 2, 1 and 3. The points of class 0 have R = 2. */
static void each_point_looks_for_the_others_of_its_class(void **state) {
    double map_at_r = (0.5 / 2 + 0 + 0.5 / 2 + 1.0 / 2 + 0) / 5;
    check_scores(NULL, 1, 0.2, map_at_r);
    check_scores(NULL, 2, 0.6, map_at_r);
    check_scores(NULL, 99, 1, map_at_r);
}

/* The points at 3 and 7 can then find only the one at 0, and those of class 1 nothing. */
static void a_point_does_not_retrieve_its_own_group(void **state) {
    check_scores((uint32_t[]){0, 1, 2, 2, 1}, 2, 1, 0.25 / 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_point_looks_for_the_others_of_its_class),
        cmocka_unit_test(a_point_does_not_retrieve_its_own_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
