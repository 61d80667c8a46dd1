#include "support/figure_fixture.h"

#include "figures/figures.h"
#include "support/check.h"

#include <csv.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>

static const char *keep(Fixture *fixture, char *text) {
    g_ptr_array_add(fixture->texts, text);
    return text;
}

int fixture_set_up(void **state) {
    Fixture *fixture = *state = g_new0(Fixture, 1);
    fixture->texts = g_ptr_array_new_with_free_func(g_free);
    fixture->drawn = g_ptr_array_new_with_free_func(g_free);
    fixture->root = g_dir_make_tmp("psdlab-figures-XXXXXX", NULL);
    fixture->folder = g_build_filename(fixture->root, "it's a folder", "figures", NULL);
    g_autofree char *path = g_build_filename(fixture->root, "results.db", NULL);
    fixture->database = database_open(path, DATABASE_WRITE, NULL);
    add_experiment(fixture, "e");
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

int fixture_tear_down(void **state) {
    Fixture *fixture = *state;
    database_close(fixture->database);
    int status = nftw(fixture->root, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    g_ptr_array_unref(fixture->texts);
    g_ptr_array_unref(fixture->drawn);
    g_free(fixture->root);
    g_free(fixture->folder);
    g_free(fixture);
    return status;
}

void add_experiment(Fixture *fixture, const char *name) {
    fixture->experiment = name;
    fixture->run++;
    database_execute(fixture->database, "INSERT INTO plans VALUES (?1, ?1)", "i", fixture->run);
    database_execute(fixture->database,
                     "INSERT INTO runs (id, experiment, kind, plan, started, finished, config_path,"
                     " config_text, overrides, source_version, compiler, blas, cpu)"
                     " VALUES (?1, ?2, '', ?1, '', '', '', '', '', '', '', '', '')",
                     "is", fixture->run, name);
}

void add_figure(Fixture *fixture, const char *name, const char *keys) {
    g_auto(GStrv) entries = g_strsplit(keys, "|", -1);
    for (GStrv entry = entries; *entry; entry++) {
        g_auto(GStrv) sides = g_strsplit(*entry, "=", 2);
        database_execute(fixture->database,
                         "REPLACE INTO section_keys VALUES (?, 'figure', ?, ?, ?)", "isss",
                         fixture->run, name, sides[0], sides[1]);
    }
}

void add_cell(Fixture *fixture, const char *dataset, const char *method, const char *params) {
    fixture->repeat = 0;
    database_execute(fixture->database,
                     "INSERT INTO cells VALUES (?1, ?2, ?3, ?4, ?5, ?4,"
                     " iif(?4 = 'flat', '#0072b2', '#d55e00'), json_insert(?5, '$.rank', 5))",
                     "iisss", ++fixture->cell, fixture->run, dataset, method, params);
}

static const char *trial_id(Fixture *fixture) {
    return keep(fixture, g_strdup_printf("%d/%d", (int)fixture->cell, (int)fixture->repeat));
}

void add_trial(Fixture *fixture, double error) {
    fixture->repeat++;
    const char *id = trial_id(fixture);
    database_execute(fixture->database, "INSERT INTO slots VALUES (?, ?, ?)", "iis", fixture->cell,
                     fixture->repeat, id);
    database_execute(fixture->database, "INSERT INTO trials VALUES (?, ?, ?, '')", "sis", id,
                     fixture->run, isnan(error) ? "diverged" : "ok");
    database_execute(fixture->database, "INSERT INTO measurements VALUES (?, 'error', ?)", "sd", id,
                     error);
}

void add_curve_point(Fixture *fixture, const char *metric, int64_t step, double seconds,
                     double value) {
    database_execute(fixture->database, "INSERT INTO curve_points VALUES (?, ?, ?, ?, ?)", "ssidd",
                     trial_id(fixture), metric, step, seconds, value);
}

void add_shape_point(Fixture *fixture, const char *shape, double x, double y, double z) {
    database_execute(fixture->database,
                     "INSERT INTO shape_points SELECT ?, ?, count(*), ?, ?, ? FROM shape_points",
                     "ssddd", trial_id(fixture), shape, x, y, z);
}

bool try_drawing(Fixture *fixture, GError **error) {
    g_ptr_array_set_size(fixture->drawn, 0);
    g_autofree char *parent = g_path_get_dirname(fixture->folder);
    g_autoptr(Outputs) outputs = outputs_open(fixture->database, parent, error);
    g_autoptr(GPtrArray) experiments = g_ptr_array_new();
    g_ptr_array_add(experiments, (char *)fixture->experiment);
    return outputs && figures_draw(fixture->database, experiments, outputs, fixture->drawn, error);
}

void draw(Fixture *fixture) {
    g_autoptr(GError) error = NULL;
    if (!try_drawing(fixture, &error))
        fail_msg("%s", error->message);
}

const char *figure_path(Fixture *fixture, const char *extension) {
    return keep(fixture, g_strconcat(fixture->drawn->pdata[0], ".", extension, NULL));
}

const char *figure_file(Fixture *fixture, const char *extension) {
    char *content = NULL;
    assert_true(g_file_get_contents(figure_path(fixture, extension), &content, NULL, NULL));
    return keep(fixture, content);
}

static void collect_words(GMarkupParseContext *context, const char *text, gsize length, void *words,
                          GError **error) {
    (void)context, (void)error;
    g_autofree char *piece = g_strndup(text, length);
    if (*g_strstrip(piece))
        g_string_append_printf(words, "%s|", piece);
}

const char *figure_words(Fixture *fixture) {
    static const GMarkupParser parser = {.text = collect_words};
    GString *words = g_string_new("|");
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, words, NULL);
    assert_true(g_markup_parse_context_parse(context, figure_file(fixture, "svg"), -1, NULL));
    assert_true(g_markup_parse_context_end_parse(context, NULL));
    return keep(fixture, g_string_free(words, false));
}

static void collect_field(void *text, size_t length, void *fields) {
    g_ptr_array_add(fields, g_strndup(length ? text : "", length));
}

const char *figure_column(Fixture *fixture, const char *name) {
    const char *csv = figure_file(fixture, "csv");
    g_autoptr(GPtrArray) fields = g_ptr_array_new_with_free_func(g_free);
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT);
    size_t header_length = strcspn(csv, "\n") + 1, rest = strlen(csv) - header_length;
    csv_parse(&parser, csv, header_length, collect_field, NULL, fields);
    guint columns = fields->len, column = 0;
    assert_int_equal(csv_parse(&parser, csv + header_length, rest, collect_field, NULL, fields),
                     rest);
    csv_free(&parser);
    assert_true(g_ptr_array_find_with_equal_func(fields, name, g_str_equal, &column));
    GString *joined = g_string_new(NULL);
    for (guint i = columns + column; i < fields->len; i += columns)
        g_string_append_printf(joined, "%s%s", i < 2 * columns ? "" : "|",
                               (char *)fields->pdata[i]);
    return keep(fixture, g_string_free(joined, false));
}

double figure_number(Fixture *fixture, const char *name, guint row) {
    g_auto(GStrv) fields = g_strsplit(figure_column(fixture, name), "|", -1);
    return row < g_strv_length(fields) && *fields[row] ? g_ascii_strtod(fields[row], NULL) : NAN;
}
