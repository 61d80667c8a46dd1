/* Column statistics against a naive version, whatever the rows' storage. */
#include "preprocess/moments.h"
#include "support/check.h"

enum { COUNT = 50, DIM = 4 };

static void check_moments(const Rows *rows, const double *dense) {
    g_autofree Moments *found = column_moments(rows, &(Limits){0}, NULL);
    for (size_t j = 0; j < DIM; j++) {
        long double sum = 0, squares = 0, count = 0, nonzeros = 0;
        for (const double *x = dense + j; x < dense + COUNT * DIM; x += DIM) {
            sum += isnan(*x) ? 0 : *x;
            count += !isnan(*x);
            nonzeros += !isnan(*x) && *x != 0;
        }
        for (const double *x = dense + j; x < dense + COUNT * DIM; x += DIM)
            squares += isnan(*x) ? 0 : powl(*x - sum / count, 2);
        assert_near(found[j].mean, sum / count, 1e-14 * fabsl(sum / count));
        assert_near(found[j].deviation, sqrtl(squares / count), 1e-9);
        assert_near(found[j].density, nonzeros / count, 1e-15);
    }
}

static void dense_sparse_and_shuffled_rows_give_the_same_moments(void **state) {
    double dense[COUNT * DIM], entries[COUNT * DIM];
    uint32_t columns[COUNT * DIM];
    size_t starts[COUNT + 1] = {0}, stored = 0;
    psdlab_random random = psdlab_random_stream(1, "rows", 0);
    for (size_t at = 0; at < COUNT * DIM; at++) {
        double draw = psdlab_random_uniform(&random);
        double kinds[DIM] = {1e9 + draw, draw < 0.3 ? draw : 0, 0,
                             draw < 0.2 ? NAN : floor(2 * draw)};
        if ((dense[at] = kinds[at % DIM]) != 0) {
            columns[stored] = at % DIM;
            entries[stored++] = dense[at];
        }
        starts[at / DIM + 1] = stored;
    }
    Rows sparse = {COUNT, DIM, COUNT, entries, starts, columns};
    g_autoptr(Rows) shuffled = rows_shuffled(&sparse, random, "", NULL);
    g_autoptr(Rows) gathered = rows_gathered(shuffled, NULL, "", NULL);
    const Rows *all[] = {&(Rows){COUNT, DIM, COUNT, dense}, &sparse, shuffled, gathered};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        check_moments(all[i], dense);
}

static void a_constant_column_has_no_deviation_at_all(void **state) {
    g_autofree Moments *found =
        column_moments(&(Rows){3, 1, 3, (double[]){0.1, 0.1, 0.3 - 0.2}}, &(Limits){0}, NULL);
    assert_near(found->mean, 0.1, 1e-16);
    assert_near(found->deviation, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dense_sparse_and_shuffled_rows_give_the_same_moments),
        cmocka_unit_test(a_constant_column_has_no_deviation_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
