#include "common/csv_write.h"
#include "support/check.h"
#include "support/figure_fixture.h"

#include <glib/gstdio.h>
#include <string.h>

/* The 97.5% quantile of Student's t with two degrees of freedom, from its closed form. */
#define T_2 (0.95 * sqrt(2 / (1 - 0.95 * 0.95)))
#define LINES "type=lines|x=lambda|y=error"

static void add_result(Fixture *f, const char *dataset, const char *method, const char *params,
                       double error) {
    add_cell(f, dataset, method, params);
    add_trial(f, error);
}

static void lines_have_means_intervals_and_level_baselines(void **state) {
    Fixture *f = *state;
    add_figure(f, "f", LINES "|percent=yes");
    add_result(f, "wine", "polar", "{\"lambda\": 1}", 0.1);
    add_trial(f, 0.2);
    add_trial(f, 0.3);
    add_result(f, "wine", "polar", "{\"lambda\": 0.5}", 1.0 / 3);
    add_result(f, "wine", "flat", "{}", 0.5);
    draw(f);
    assert_true(g_str_has_suffix(figure_path(f, "svg"), "/e-f.svg"));
    assert_string_equal(figure_column(f, "x"), "0.5|1|");
    assert_string_equal(figure_column(f, "series"), "polar|polar|flat");
    assert_near(figure_number(f, "y", 0), 1.0 / 3 * 100, 0);
    assert_near(figure_number(f, "ci_high", 1), 20 + T_2 * 10 / sqrt(3), 1e-9);
    assert_contains(figure_words(f), "|Classification error (%)|λ|polar|flat|");
    assert_contains(figure_file(f, "svg"), "rgb(  0, 114, 178)");
    assert_memory_equal(figure_file(f, "png"), "\x89PNG", 4);
    assert_memory_equal(figure_file(f, "pdf"), "%PDF", 4);
}

static void swept_keys_part_series_and_shared_ones_go_unsaid(void **state) {
    Fixture *f = *state;
    add_figure(f, "f", LINES "|series=rank");
    add_result(f, "wine", "polar", "{\"lambda\": 0, \"tol\": 1e-5}", 1);
    add_result(f, "wine", "polar", "{\"lambda\": 0, \"tol\": 0.33333333}", 2);
    add_result(f, "wine", "polar", "{\"lambda\": 0, \"tol\": 0.33341111}", 3);
    draw(f);
    assert_string_equal(figure_column(f, "series"), "tol = 1e-05|tol = 0.3333|tol = 0.3334");
    add_result(f, "wine", "flat", "{}", 4);
    draw(f);
    assert_string_equal(figure_column(f, "series"),
                        "polar, tol = 1e-05|polar, tol = 0.3333|polar, tol = 0.3334|flat");
}

static void only_compares_numbers_and_spares_cells_without_the_key(void **state) {
    Fixture *f = *state;
    add_figure(f, "f", LINES "|only=lambda = 5e-1, lambda=1.0, rank=5");
    add_result(f, "wine", "polar", "{\"lambda\": 0}", 1);
    add_result(f, "wine", "polar", "{\"lambda\": 0.5}", 2);
    add_result(f, "wine", "polar", "{\"lambda\": 1}", 3);
    add_result(f, "wine", "pca", "{\"rank\": 2}", 4);
    add_result(f, "wine", "flat", "{}", 5);
    draw(f);
    assert_string_equal(figure_column(f, "y"), "2|3|5");
}

static void data_sets_make_panels_and_baselines_join_each(void **state) {
    Fixture *f = *state;
    add_figure(f, "f", "type=lines|x=rank|y=error|panel=lambda");
    add_result(f, "wine", "flat", "{}", 1);
    add_result(f, "wine", "polar", "{\"lambda\": 0}", 2);
    add_result(f, "wine", "polar", "{\"lambda\": 1}", 3);
    add_result(f, "iris", "flat", "{}", 4);
    draw(f);
    assert_string_equal(figure_column(f, "panel"),
                        "wine, λ = 0|wine, λ = 0|wine, λ = 1|wine, λ = 1|iris");
    assert_string_equal(figure_column(f, "y"), "1|2|1|3|4");
}

static void a_lone_stand_in_is_named(void **state) {
    Fixture *f = *state;
    add_result(f, "digits", "polar", "{\"lambda\": 0, \"stands_in_for\": \"USPS\"}", 1);
    const char *figures[] = {LINES, LINES "|series=dataset", "type=bars|x=dataset"};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        add_figure(f, "f", figures[i]);
        draw(f);
        assert_contains(figure_words(f), "|digits (stand-in for USPS)|");
        assert_string_equal(figure_column(f, "dataset"), "digits (stand-in for USPS)");
    }
}

static void a_repeat_that_has_ended_keeps_its_last_value(void **state) {
    Fixture *f = *state;
    /* (step, value) until step 0; the seconds are step * repeat. The last repeat diverged. */
    const int curves[4][5][2] = {{{1, 9}, {2, 6}, {3, 1}},
                                 {{1, 8}, {2, 5}, {4, 2}},
                                 {{1, 7}, {2, 4}, {4, 3}, {7, 0}},
                                 {{1, 1000}}};
    add_figure(f, "f", "type=curves|x=step|y=error");
    add_cell(f, "wine", "flat", "{\"step\": 0.1}");
    for (int i = 0; i < 4; i++) {
        add_trial(f, i < 3 ? 1 : NAN);
        for (int j = 0; curves[i][j][0]; j++)
            add_curve_point(f, "error", curves[i][j][0], curves[i][j][0] * (i + 1),
                            curves[i][j][1]);
    }
    draw(f);
    assert_string_equal(figure_column(f, "x"), "1|2|4|7");
    assert_string_equal(figure_column(f, "y"), "8|5|2|1");
    assert_near(figure_number(f, "ci_low", 3), 1 - T_2 / sqrt(3), 1e-9);
    assert_contains(figure_words(f), "|flat: 1 of 4 failed.|");
    add_figure(f, "f", "x=seconds");
    draw(f);
    assert_near(figure_number(f, "x", 3), (3 + 8 + 21) / 3.0, 1e-12);
}

static void a_long_curve_is_thinned_but_keeps_its_ends(void **state) {
    Fixture *f = *state;
    add_figure(f, "f", "type=curves|x=step|y=error|log=xy");
    add_result(f, "wine", "flat", "{}", 1);
    database_execute(
        f->database,
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)"
        " INSERT INTO curve_points SELECT id, 'error', i, 0, 1.0 / i FROM trials, n",
        "");
    draw(f);
    g_auto(GStrv) steps = g_strsplit(figure_column(f, "x"), "|", -1);
    assert_between(g_strv_length(steps), 1000, 2000);
    assert_string_equal(steps[99], "100");
    assert_string_equal(steps[g_strv_length(steps) - 1], "50000");
}

static void references_merge_if_equal_and_do_not_stretch_the_axis(void **state) {
    Fixture *f = *state;
    add_figure(f, "f", "type=curves|x=step|y=error, floor, bound|log=y|colour=method");
    for (int i = 0; i < 2; i++) {
        add_result(f, "wine", i ? "flat" : "polar", "{}", 1);
        for (int step = 1; step <= 2; step++) {
            add_curve_point(f, "error", step + i, 0, pow(1000, 2 - step));
            add_curve_point(f, "floor", step + i, 0, 0.5);
            add_curve_point(f, "bound", step + i, 0, 1e30 / step);
        }
    }
    draw(f);
    assert_string_equal(figure_column(f, "quantity"),
                        "error|error|error|error|floor|bound|bound|bound|bound");
    assert_contains(figure_column(f, "series"), "flat||polar");
    assert_contains(figure_words(f), "|10|0|10|1|10|2|10|3|1|1.5|");
}

static void bars_stand_side_by_side_and_failures_leave_a_gap(void **state) {
    Fixture *f = *state;
    add_figure(f, "f", "type=bars|x=dataset|y=error");
    add_result(f, "wine", "flat", "{}", 1);
    add_result(f, "wine", "polar", "{}", 2);
    add_result(f, "iris", "flat", "{}", NAN);
    add_result(f, "iris", "polar", "{}", 4);
    draw(f);
    assert_string_equal(figure_column(f, "category"), "wine|iris|wine|iris");
    assert_string_equal(figure_column(f, "y"), "1||2|4");
    const double places[] = {0.8, 1.8, 1.2, 2.2};
    for (guint i = 0; i < G_N_ELEMENTS(places); i++)
        assert_near(figure_number(f, "x", i), places[i], 1e-12);
    assert_contains(figure_words(f), "|flat: 1 of 1 failed on iris.|");
}

static void a_shape_common_to_all_cells_is_drawn_once(void **state) {
    Fixture *f = *state;
    add_figure(f, "f", "type=shapes|dots=data|outlines=span");
    for (int i = 0; i < 2; i++) {
        add_result(f, "wine", i ? "flat" : "polar", "{}", 1);
        add_shape_point(f, "data", 7, 8, 9);
        add_shape_point(f, "span", 1, 0, i);
        add_shape_point(f, "span", 2, 1, i);
        add_shape_point(f, "span", 3, 0, i);
        add_trial(f, 1);
        add_shape_point(f, "data", -1, -1, i);
    }
    draw(f);
    assert_string_equal(figure_column(f, "x"), "7|1|2|3|1|1|2|3|1");
    assert_contains(figure_words(f), "|data|span: polar|span: flat|");
    assert_contains(figure_words(f), "|Coordinate 3|");
    database_execute(f->database, "UPDATE shape_points SET z = NULL", "");
    draw(f);
    assert_string_equal(figure_column(f, "x"), "7|1|2|3|1");
    assert_null(strstr(figure_words(f), "Coordinate 3"));
}

static void add_published(Fixture *f, const char *filter, const char *value) {
    database_execute(f->database, "INSERT INTO section_keys VALUES (?, 'published', ?, 'error', ?)",
                     "iss", f->run, filter, value);
}

static int count_in(const char *text, const char *piece) {
    int count = 0;
    for (; (text = strstr(text, piece)); text++)
        count++;
    return count;
}

static void published_values_stand_beside_ours(void **state) {
    Fixture *f = *state;
    add_published(f, "method=polar, lambda=0", "0.5 0.125");
    add_published(f, "method=flat, lambda=1", "4");
    add_result(f, "wine", "polar", "{\"lambda\": 0}", 0.25);
    add_result(f, "wine", "polar", "{\"lambda\": 1}", 0.25);
    add_result(f, "wine", "flat", "{\"lambda\": 1}", NAN);
    add_result(f, "iris", "polar", "{\"lambda\": 0, \"stands_in_for\": \"wine\"}", 0.25);
    const char *figures[] = {LINES "|percent=yes", "type=bars"};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        add_figure(f, "f", figures[i]);
        draw(f);
        assert_string_equal(figure_column(f, "published"), "50||400|");
        assert_string_equal(figure_column(f, "published_low"), "37.5|||");
        assert_string_equal(figure_column(f, "published_high"), "62.5|||");
        assert_int_equal(count_in(figure_words(f), "|Published|"), 1);
        assert_contains(figure_words(f), "|400|"); /* the axis reaches it, though ours failed */
        /* Hollow circles: both values on bars, the first on lines, and the legend's. */
        assert_int_equal(count_in(figure_file(f, "svg"), "href='#gpPt5' transform"), i ? 3 : 2);
    }
    add_figure(f, "f", "published=no");
    draw(f);
    assert_string_equal(figure_column(f, "published"), "|||");
    assert_null(strstr(figure_words(f), "Published"));
}

static void labelled_dots_get_a_style_and_an_entry_each(void **state) {
    enum { CLASSES = 26 };
    Fixture *f = *state;
    add_figure(f, "f", "type=shapes|dots=class|panel=method");
    for (int method = 0; method < 2; method++) {
        add_result(f, "wine", method ? "polar" : "flat", "{}", 0);
        add_shape_point(f, "classy: other", 0, 0, NAN);
        for (int label = CLASSES; label > method; label--) {
            g_autofree char *shape = g_strdup_printf("class: c%d", label);
            add_shape_point(f, shape, label, method, NAN);
        }
    }
    draw(f);
    assert_contains(figure_words(f), "|c1|c2|c3|c4|c5|c6|c7|c8|c9|c10|c11|");
    assert_int_equal(count_in(figure_words(f), "|c26|"), 1);
    assert_null(strstr(figure_file(f, "csv"), "classy"));
    /* As many styles as classes, so the second panel, which lacks one, keeps the first's. */
    g_autoptr(GHashTable) styles = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) pieces = g_strsplit(figure_file(f, "gp"), "with points", -1);
    for (char **piece = pieces + 1; *piece; piece++)
        g_hash_table_add(styles, g_strdelimit(*piece, "*", '\0'));
    assert_int_equal(g_strv_length(pieces) - 1, 2 * CLASSES - 1);
    assert_int_equal(g_hash_table_size(styles), CLASSES);
    assert_string_equal(pieces[CLASSES], pieces[2 * CLASSES - 1]);
}

static void panels_by_method_share_their_series(void **state) {
    Fixture *f = *state;
    add_figure(f, "f", LINES "|panel=method");
    for (int i = 0; i < 4; i++)
        add_result(f, "wine", i < 2 ? "flat" : "polar",
                   i % 2 ? "{\"lambda\": 0, \"tol\": 2}" : "{\"lambda\": 0, \"tol\": 1}", i);
    draw(f);
    assert_string_equal(figure_column(f, "series"), "tol = 1|tol = 2|tol = 1|tol = 2");
    add_result(f, "wine", "pca", "{}", 1);
    draw(f);
    assert_contains(figure_column(f, "series"), "|polar, tol = 2|pca");
}

static void a_wide_band_is_cut_and_can_be_left_out(void **state) {
    Fixture *f = *state;
    add_figure(f, "f", LINES);
    add_result(f, "wine", "polar", "{\"lambda\": 0}", 100);
    add_trial(f, 300); /* 200 ± 1271 */
    add_result(f, "wine", "polar", "{\"lambda\": 1}", 700);
    draw(f);
    assert_contains(figure_words(f), "|200|300|400|500|600|700|");
    assert_contains(figure_file(f, "gp"), "filledcurves");
    add_figure(f, "f", "intervals=no");
    draw(f);
    assert_null(strstr(figure_file(f, "gp"), "filledcurves"));
    assert_near(figure_number(f, "ci_high", 0), 200 + 100 * tan(0.475 * G_PI), 1e-6);
}

static void what_cannot_be_shown_is_told(void **state) {
    Fixture *f = *state;
    add_figure(f, "f", LINES "|log=y");
    draw(f);
    assert_contains(figure_words(f), "|Nothing to draw.|");
    add_result(f, "wine", "polar", "{\"lambda\": 0}", NAN);
    add_trial(f, NAN);
    add_result(f, "wine", "polar", "{\"lambda\": 1}", -1);
    add_result(f, "wine", "polar", "{\"lambda\": 2}", INFINITY);
    database_execute(f->database, "INSERT INTO slots VALUES (1, 3, 'waiting')", "");
    draw(f);
    assert_contains(figure_words(f), "|Nothing to draw.|polar: 2 of 2 failed at λ = 0.|"
                                     "Not shown: 1 point that is not finite.|"
                                     "Not shown: 1 point that is zero or negative on a log axis.|"
                                     "Not run: 1 of 5 trials.|");
    assert_string_equal(figure_column(f, "y"), "|-1|");
}

static void awkward_numbers_and_ranges_still_draw(void **state) {
    Fixture *f = *state;
    const char *figures[] = {"log=|yrange=:",   "log=xy",
                             "yrange=0:1e-400", "yrange=5:5",
                             "yrange=1e9:",     "log=|xrange=7:8|yrange=:-3",
                             "yrange=2:1",      "type=bars|log=y|yrange=:"};
    add_figure(f, "f", LINES);
    add_result(f, "wine", "polar", "{\"lambda\": 1e-300}", 1e-320);
    add_result(f, "wine", "polar", "{\"lambda\": 2}", 1.7e308);
    add_result(f, "wine", "polar", "{\"lambda\": 3}", 0.001);
    add_trial(f, 5);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        add_figure(f, "f", figures[i]);
        draw(f);
        assert_contains(figure_words(f), "|polar|");
    }
}

static void text_stays_text(void **state) {
    Fixture *f = *state;
    add_experiment(f, "../<e");
    add_figure(f, "'`x`\n/..",
               LINES "|title=''a_b' `echo hi` \"q\" @x {#\n<script>\\|xlabel=&#x ]]>");
    add_result(f, "a,\"b\"\n1,2", "=1+1", "{\"lambda\": 1}", 1);
    draw(f);
    g_autofree char *folder = g_path_get_dirname(figure_path(f, "svg"));
    assert_string_equal(folder, f->folder);
    assert_contains(figure_words(f), "|''a_b' `echo hi` \"q\" @x {# <script>\\|");
    assert_string_equal(figure_column(f, "method"), "'=1+1");
    assert_string_equal(figure_column(f, "dataset"), "a,\"b\" 1,2");
}

static void csv_fields_are_quoted_and_guarded(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"", ""},        {"a-b", "a-b"},        {"-a", "'-a"},        {"+a", "'+a"},
        {" @a", "' @a"}, {"=a,b", "\"'=a,b\""}, {"a\nb", "\"a\nb\""}, {"a\"b", "\"a\"\"b\""}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) out = g_string_new(">");
        csv_append_text(out, cases[i][0]);
        assert_string_equal(out->str + 1, cases[i][1]);
    }
}

static void different_names_never_share_a_file(void **state) {
    Fixture *f = *state;
    g_autofree char *long_name = g_strnfill(300, 'n'), *longer_name = g_strnfill(301, 'n');
    const char *names[] = {"b-c", "a/b", "a%2Fb", long_name, longer_name};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        add_figure(f, names[i], LINES);
    add_experiment(f, "e-b");
    add_figure(f, "c", LINES);
    draw(f);
    f->experiment = "e";
    draw(f);
    g_autoptr(GDir) folder = g_dir_open(f->folder, 0, NULL);
    int files = 0;
    while (g_dir_read_name(folder))
        files++;
    assert_int_equal(files, 6 * 5);
}

static void the_script_alone_redraws_the_pictures(void **state) {
    Fixture *f = *state;
    add_figure(f, "f", LINES);
    add_result(f, "wine", "polar", "{\"lambda\": 1}", 1);
    draw(f);
    const char *svg = figure_file(f, "svg");
    const char *formats[] = {"svg", "png", "pdf"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        g_unlink(figure_path(f, formats[i]));
    g_autofree char *warnings = NULL;
    assert_true(g_spawn_sync(f->folder, (char *[]){"gnuplot", "-d", "e-f.gp", NULL}, NULL,
                             G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, &warnings, NULL, NULL));
    assert_string_equal(warnings, "");
    assert_string_equal(figure_file(f, "svg"), svg);
    assert_memory_equal(figure_file(f, "png"), "\x89PNG", 4);
    assert_memory_equal(figure_file(f, "pdf"), "%PDF", 4);
}

/* Draws with no programs but those in the fixture's own folder. */
static bool try_without_gnuplot(Fixture *f, GError **error) {
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_setenv("PATH", f->root, true);
    bool ok = try_drawing(f, error);
    g_setenv("PATH", path, true);
    return ok;
}

static void gnuplot_runs_only_for_a_change_and_failure_leaves_no_picture(void **state) {
    Fixture *f = *state;
    add_figure(f, "f", LINES);
    add_result(f, "wine", "polar", "{\"lambda\": 1}", 1);
    draw(f);
    assert_true(try_without_gnuplot(f, NULL));
    const char *svg_path = figure_path(f, "svg");

    add_trial(f, 2);
    g_autoptr(GError) missing = NULL, broken = NULL;
    assert_false(try_without_gnuplot(f, &missing));
    assert_contains(missing->message, "cannot start gnuplot");
    assert_int_equal(missing->code, ERROR_WORK);

    g_autofree char *mock = g_build_filename(f->root, "gnuplot", NULL);
    assert_true(g_file_set_contents_full(mock, "#!/bin/sh\necho half; echo no ink >&2; exit 1\n",
                                         -1, G_FILE_SET_CONTENTS_NONE, 0700, NULL));
    assert_false(try_without_gnuplot(f, &broken));
    assert_contains(broken->message, "no ink");
    assert_false(g_file_test(svg_path, G_FILE_TEST_EXISTS));
    draw(f);
    assert_contains(figure_words(f), "|polar|");
}

#define figure_test(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        figure_test(lines_have_means_intervals_and_level_baselines),
        figure_test(swept_keys_part_series_and_shared_ones_go_unsaid),
        figure_test(only_compares_numbers_and_spares_cells_without_the_key),
        figure_test(data_sets_make_panels_and_baselines_join_each),
        figure_test(a_lone_stand_in_is_named),
        figure_test(a_repeat_that_has_ended_keeps_its_last_value),
        figure_test(a_long_curve_is_thinned_but_keeps_its_ends),
        figure_test(references_merge_if_equal_and_do_not_stretch_the_axis),
        figure_test(bars_stand_side_by_side_and_failures_leave_a_gap),
        figure_test(a_shape_common_to_all_cells_is_drawn_once),
        figure_test(published_values_stand_beside_ours),
        figure_test(labelled_dots_get_a_style_and_an_entry_each),
        figure_test(panels_by_method_share_their_series),
        figure_test(a_wide_band_is_cut_and_can_be_left_out),
        figure_test(what_cannot_be_shown_is_told),
        figure_test(awkward_numbers_and_ranges_still_draw),
        figure_test(text_stays_text),
        cmocka_unit_test(csv_fields_are_quoted_and_guarded),
        figure_test(different_names_never_share_a_file),
        figure_test(the_script_alone_redraws_the_pictures),
        figure_test(gnuplot_runs_only_for_a_change_and_failure_leaves_no_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
