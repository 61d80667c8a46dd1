#include "plan/compare_config.h"

#include "base/text.h"
#include "common/files.h"
#include "common/ini_file.h"
#include "data/source.h"
#include "model/request.h"
#include "preprocess/folds.h"

#include <string.h>

static const char heading[] =
    "; Written by psdlab compare, which overwrites it unless this line is removed.\n";

/* Refuses text that a config would read as something else, such as a comment or a second line. */
static bool append_key(GString *config, const char *key, const char *value, GError **error) {
    if (!value)
        return true;
    g_autofree char *line = g_strdup_printf("%s = %s\n", key, value);
    g_autofree char *alone = g_strconcat("[data]\n", line, NULL);
    g_autoptr(IniFile) file =
        g_utf8_validate(value, -1, NULL) ? ini_file_parse("", alone, NULL) : NULL;
    const IniEntry *entry = file ? ini_section_find(ini_file_find(file, "data", ""), key) : NULL;
    if (!entry || !g_str_equal(entry->value, value))
        return fail_input(
            error, "a config cannot hold '%s' as its %s; rename it, or give a column's number",
            value, key);
    g_string_append(config, line);
    return true;
}

/* What the config calls the data. */
static char *source_text(const DataSource *source, const char *folder, GError **error) {
    if (source->entry)
        return g_strdup(source->name);
    g_autofree char *path = g_canonicalize_filename(source->paths->pdata[0], NULL);
    if (source->copy) {
        g_autofree char *name = g_strdup_printf("piped-%.16s", source->digest);
        g_autofree char *copy = g_build_filename(folder, name, NULL);
        g_autoptr(GMappedFile) bytes =
            g_mapped_file_new_from_fd(fileno(source->copy), false, error);
        if (!bytes || !file_write_bytes(copy, g_mapped_file_get_contents(bytes),
                                        g_mapped_file_get_length(bytes), error))
            return NULL;
        return g_strconcat("./", name, NULL);
    }
    if (strchr(path, ',') && strchr(path, '"')) {
        fail_input(error,
                   "a config cannot name %s, which has both a comma and a quote; rename it, "
                   "or pipe it in",
                   path);
        return NULL;
    }
    return strchr(path, ',') ? g_strconcat("\"", path, "\"", NULL) : g_steal_pointer(&path);
}

/* It gets the keys that `fit` would give it. */
static void append_method(GString *config, const Method *method, const Dataset *dataset,
                          size_t rank) {
    g_string_append_printf(config, "\n[method %s]\n", method->name);
    if (rank)
        g_string_append_printf(config, "rank = %zu\n", rank);
    Rows rows = dataset_rows(dataset);
    g_autoptr(GPtrArray) entries = default_entries(method, &rows);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        if (!rank || !g_str_equal(entry->key, "rank"))
            g_string_append_printf(config, "%s = %s\n", entry->key, entry->value);
    }
}

static bool append_methods(GString *config, const ComparisonRequest *request,
                           const Dataset *dataset, GError **error) {
    /* ITML and LMNN grow faster with the rows than the others. */
    const char *usual = dataset->rows > 20000 ? "auto, flat, euclidean"
                                              : "auto, flat, polar, itml, lmnn, sgd, euclidean";
    g_auto(GStrv) names = split_list(request->methods ? request->methods : usual);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const Method *const *method = all_methods; *method; method++)
        if (words_include((*method)->kinds, "metric"))
            g_ptr_array_add(known, (char *)(*method)->name);
    for (char **name = names; *name; name++) {
        const Method *method = method_find(*name);
        if (!method || !names_include(known, method->name))
            return refuse_name("--methods", "method", *name, known, error);
        append_method(config, method, dataset, method->rank == RANK_NONE ? 0 : request->rank);
    }
    g_string_append(
        config,
        "\n[figure error]\nx = method\npercent = yes\n\n[figure embedding]\ndots = class\n"
        "panel = method\ntitle = Test rows, in the two principal coordinates of each metric\n");
    return true;
}

static bool compose(GString *config, const char *name, const char *source,
                    const ComparisonRequest *request, const Dataset *dataset, GError **error) {
    Rows rows = dataset_rows(dataset);
    if (groups_hold_whole_classes(&rows))
        return fail_input(
            error,
            "%s: a held-out group takes its whole class with it, so no method could predict it; "
            "give --group none, or score unseen classes by `recall_at` in a config",
            request->data);
    /* The test for new data gains much from more folds, which only a small set can afford. */
    bool has_five_folds = dataset->rows <= 2000 && !dataset->train_rows && group_count(&rows) >= 10;
    size_t repeats = has_five_folds           ? 4
                     : dataset->rows <= 2000  ? 10
                     : dataset->rows <= 20000 ? 3
                                              : 2;
    g_autofree char *labels =
        request->labels ? g_canonicalize_filename(request->labels, NULL) : NULL;
    g_string_append_printf(
        config,
        "[experiment]\nname = %s\ntitle = Metrics for nearest neighbours\nkind = metric\n"
        "repeats = %zu\n\n[data]\n",
        name, request->repeats ? request->repeats : repeats);
    if (!append_key(config, "source", source, error) ||
        !append_key(config, "labels", labels, error) ||
        !append_key(config, "header", request->header, error))
        return false;
    for (const ReadKey *key = read_keys; key->name; key++) {
        const char *value = READ_OPTION(&request->reading, key);
        if (!append_key(config, key->name, value && !*value ? "\"\"" : value, error))
            return false;
    }
    g_string_append_printf(config, "%s%s\n[score]\nvote = weighted\nshapes = yes\n",
                           dataset->features ? "" : "scale = none\n",
                           has_five_folds ? "folds = 5\n" : "");
    return append_methods(config, request, dataset, error);
}

static bool save_config(const char *path, const GString *config, GError **error) {
    g_autofree char *before = NULL;
    if (g_file_get_contents(path, &before, NULL, NULL) && !g_str_has_prefix(before, heading))
        return fail_input(
            error, "%s is yours, and is left as it is; run it, or choose another --out", path);
    return file_write(path, config->str, error);
}

static bool is_about_other_data(const char *config, const char *source) {
    g_autoptr(IniFile) file = config ? ini_file_parse("", config, NULL) : NULL;
    const IniSection *data = file ? ini_file_find(file, "data", "") : NULL;
    const IniEntry *entry = data ? ini_section_find(data, "source") : NULL;
    if (!entry)
        return config != NULL;
    return !g_str_equal(entry->value, source) &&
           !(g_path_is_absolute(entry->value) && g_path_is_absolute(source) &&
             paths_are_same(entry->value, source));
}

static char *config_path(const char *folder, const char *name) {
    g_autofree char *file_name = g_strconcat(name, ".ini", NULL);
    return g_build_filename(folder, file_name, NULL);
}

static char *experiment_name(const char *data_name, const char *source, const char *folder,
                             GHashTable *stored) {
    g_autofree char *first =
        g_strdelimit(g_strconcat("compare-", data_name, NULL), " ;#\\\t\r\n", '-');
    for (unsigned number = 1;; number++) {
        g_autofree char *name =
            number == 1 ? g_strdup(first) : g_strdup_printf("%s-%u", first, number);
        g_autofree char *path = config_path(folder, name), *written = NULL;
        g_file_get_contents(path, &written, NULL, NULL);
        if (!is_about_other_data(written, source) &&
            !is_about_other_data(stored ? g_hash_table_lookup(stored, name) : NULL, source))
            return g_steal_pointer(&name);
    }
}

char *comparison_write(const ComparisonRequest *request, const char *folder, GError **error) {
    g_autoptr(DataSource) source =
        data_source_find(request->data, ".", request->labels, true, error);
    if (source && source->missing)
        fail_input(error, "%s", source->missing);
    if (!source || source->missing)
        return NULL;
    ReadOptions options = request->reading;
    if (!header_choice(request->header, &options.header, error))
        return NULL;
    g_autoptr(Dataset) dataset = data_source_read(source, &options, error);
    g_autofree char *text = dataset ? source_text(source, folder, error) : NULL;
    if (!text)
        return NULL;
    g_autofree char *name = experiment_name(source->name, text, folder, request->stored);
    g_autofree char *path = config_path(folder, name);
    g_autoptr(GString) config = g_string_new(heading);
    return compose(config, name, text, request, dataset, error) && save_config(path, config, error)
               ? g_steal_pointer(&path)
               : NULL;
}
