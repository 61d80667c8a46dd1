/* The public estimator, as a C program uses it. */
#include "psdlab.h"
#include "support/check.h"
#include "support/data_files.h"

enum { COUNT = 240, DIM = 5, HALF = COUNT / 2 };

/* Column 0 tells three classes apart. The others are noise in much larger units. */
static double values[COUNT * DIM];
static uint32_t classes[COUNT];

static int draw_rows(void **state) {
    psdlab_random random = psdlab_random_stream(1, "rows", 0);
    psdlab_random_gaussians(&random, COUNT * DIM, values);
    for (size_t i = 0; i < COUNT * DIM; i++) {
        uint32_t class = classes[i / DIM] = i / DIM % 3;
        values[i] = i % DIM ? 1000 * values[i] + 1e6 : values[i] + 8.0 * class;
    }
    return 0;
}

static psdlab_data half(size_t which) {
    return (psdlab_data){.rows = {HALF, DIM, values + which * HALF * DIM},
                         .classes = classes + which * HALF,
                         .class_count = 3};
}

static psdlab_model *fit(psdlab_data data, const char *method, const char *const *settings) {
    psdlab_model *model = NULL;
    assert_int_equal(psdlab_model_fit(&data, &(psdlab_options){method, settings, 1}, &model), 0);
    return model;
}

static void every_method_learns_and_survives_its_file(void **state) {
    psdlab_data test = half(1);
    g_autofree char *path = g_build_filename(scratch_folder(), "model", NULL);
    const char *method = NULL;
    for (size_t m = 0; (method = psdlab_method_name(m)); m++) {
        psdlab_model *model = fit(half(0), method, NULL), *loaded = NULL;
        assert_int_equal(psdlab_model_save(model, path), PSDLAB_OK);
        assert_int_equal(psdlab_model_load(path, &loaded), PSDLAB_OK);
        psdlab_model_info info = psdlab_model_describe(loaded);
        assert_string_equal(info.method, method);
        assert_string_equal(info.class_names[2], "2");
        double predicted[HALF], z[2][HALF * DIM] = {{0}}, right = 0;
        assert_int_equal(psdlab_model_transform(model, &test, z[0]), PSDLAB_OK);
        assert_int_equal(psdlab_model_transform(loaded, &test, z[1]), PSDLAB_OK);
        assert_all_near(z[1], z[0], HALF * DIM, 0);
        assert_int_equal(psdlab_model_predict(loaded, &test, predicted), PSDLAB_OK);
        for (size_t i = 0; i < HALF; i++)
            right += predicted[i] == test.classes[i];
        assert_between(right / HALF, 0.75, 1);
        psdlab_model_free(model);
        psdlab_model_free(loaded);
    }
}

static void the_linear_map_is_the_embedding(void **state) {
    psdlab_data data = half(0);
    psdlab_model *model = fit(data, "flat", (const char *[]){"rank = 2", NULL});
    double map[2 * DIM], offset[2], z[2 * HALF], expected[2 * HALF];
    psdlab_model_linear_map(model, map, offset);
    psdlab_model_transform(model, &data, z);
    for (size_t at = 0; at < 2 * HALF; at++) {
        expected[at] = offset[at % 2];
        for (size_t j = 0; j < DIM; j++)
            expected[at] += map[at % 2 * DIM + j] * values[at / 2 * DIM + j];
    }
    assert_all_near(z, expected, 2 * HALF, 1e-10);
    psdlab_model_free(model);
}

static void a_table_learns_what_its_matrix_does(void **state) {
    psdlab_column columns[DIM];
    for (size_t j = 0; j < DIM; j++)
        columns[j] = (psdlab_column){.numbers = values + j, .step = DIM};
    psdlab_data matrix = half(0), table = half(0);
    table.rows.values = NULL;
    table.columns = columns;
    psdlab_model *models[] = {fit(matrix, "itml", NULL), fit(table, "itml", NULL)};
    double z[2][HALF * DIM];
    psdlab_model_transform(models[0], &table, z[0]);
    psdlab_model_transform(models[1], &matrix, z[1]);
    assert_all_near(z[0], z[1], HALF * DIM, 0);
    psdlab_model_free(models[0]);
    psdlab_model_free(models[1]);
}

static void a_row_without_a_class_is_not_learnt_from(void **state) {
    uint32_t some[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        some[i] = i < HALF ? classes[i] : PSDLAB_NO_CLASS;
    psdlab_data all = {.rows = {COUNT, DIM, values}, .classes = some, .class_count = 3};
    psdlab_model *models[] = {fit(all, "euclidean", NULL), fit(half(0), "euclidean", NULL)};
    double z[2][COUNT * DIM];
    for (size_t m = 0; m < 2; m++) {
        psdlab_model_transform(models[m], &all, z[m]);
        psdlab_model_free(models[m]);
    }
    assert_all_near(z[0], z[1], COUNT * DIM, 1e-10);
}

static void check_refusal(psdlab_data data, const char *method, const char *words) {
    psdlab_model *model = NULL;
    assert_int_equal(psdlab_model_fit(&data, &(psdlab_options){method}, &model), PSDLAB_INVALID);
    assert_contains(psdlab_last_error(), words);
    assert_null(model);
}

static void bad_data_is_refused_with_its_cause(void **state) {
    psdlab_data data = half(0);
    check_refusal(data, "ksr", "is for kind kernel");
    data.class_names = (const char *[]){"a", "b", "a"};
    check_refusal(data, NULL, "class 2 needs a name of its own");
    data.class_count = SIZE_MAX;
    check_refusal(data, NULL, "class_count is far above");
    data.class_count = 2;
    check_refusal(data, NULL, "the class of row 3");
    data.classes = NULL;
    check_refusal(data, NULL, "neither classes nor pairs");
    check_refusal(data, "sgd", "neither classes nor targets");
    data.pairs = &(psdlab_pair){0, HALF};
    data.relations = &(int8_t){PSDLAB_AT_MOST};
    data.pair_count = 1;
    check_refusal(data, NULL, "pair 1");
    data = half(0);
    data.rows = (psdlab_samples){1, DIM, values, NULL, (size_t[]){0, 2}, (uint32_t[]){3, 3}};
    check_refusal(data, NULL, "must rise");
    data = half(0);
    data.classes = (uint32_t[HALF]){0};
    check_refusal(data, NULL, "one class only");
}

static void a_method_that_needs_no_labels_takes_none(void **state) {
    psdlab_data data = {.rows = half(0).rows};
    psdlab_model *model = fit(data, "pca", (const char *[]){"rank=1", NULL});
    double z[HALF];
    assert_int_equal(psdlab_model_transform(model, &data, z), PSDLAB_OK);
    assert_int_equal(psdlab_model_predict(model, &data, z), PSDLAB_INVALID);
    assert_contains(psdlab_last_error(), "can transform but not predict");
    psdlab_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_learns_and_survives_its_file),
        cmocka_unit_test(the_linear_map_is_the_embedding),
        cmocka_unit_test(a_table_learns_what_its_matrix_does),
        cmocka_unit_test(a_row_without_a_class_is_not_learnt_from),
        cmocka_unit_test(bad_data_is_refused_with_its_cause),
        cmocka_unit_test(a_method_that_needs_no_labels_takes_none),
    };
    return cmocka_run_group_tests(tests, draw_rows, NULL);
}
