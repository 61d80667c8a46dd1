#include "base/text.h"
#include "cli/command.h"
#include "common/text_table.h"
#include "data/catalogue/catalogue.h"
#include "data/catalogue/folders.h"
#include "plan/claim_keys.h"
#include "plan/configs.h"
#include "plan/experiment_keys.h"
#include "plan/figure_keys.h"
#include "plan/published_keys.h"
#include "plan/sections.h"
#include "settings/ties.h"

static TextTable *key_table(void) {
    return text_table_with((const char *[]){"section", "key", "default", "meaning", NULL});
}

static void add_keys(TextTable *table, const char *section, const Param *params) {
    for (const Param *param = params; param->name; param++) {
        g_autoptr(GString) meaning = g_string_new(param->help);
        if (param->words && param->type == PARAM_WORD)
            g_string_append_printf(meaning, " (%s)", param->words);
        if (param->when)
            g_string_append_printf(meaning, " [when %s]", param->when);
        text_table_put(table, section);
        text_table_put(table, param->name);
        text_table_put(table, param->fallback ? param->fallback : "");
        text_table_put(table, meaning->str);
    }
}

static void describe_kind(const Kind *kind) {
    g_autoptr(TextTable) table = key_table();
    add_keys(table, "experiment", experiment_params);
    for (const ParamGroup *group = kind->groups; group->section; group++)
        add_keys(table, group->section, group->params);
    g_autoptr(GPtrArray) shared = estimator_tables(kind->learner, NULL);
    for (guint t = 0; t < shared->len; t++)
        add_keys(table, "method", shared->pdata[t]);
    add_keys(table, "data", together_params);
    add_keys(table, "method", use_params);
    add_keys(table, "method", together_params);
    add_keys(table, "figure", figure_params);
    add_keys(table, "claim", claim_params);
    add_keys(table, "published", published_params);
    g_autofree char *metrics = g_strjoinv(", ", (char **)kind->metrics);
    printf("%s: %s\nMetrics: %s\n\n", kind->name, kind->summary, metrics);
    text_table_print(table, stdout);
}

static void describe_method(const Method *method) {
    g_autoptr(TextTable) table = key_table();
    for (size_t i = 0; method->tables[i]; i++)
        add_keys(table, "method", method->tables[i]);
    printf("%s: %s\nKinds: %s\n\n", method->name, method->summary, method->kinds);
    text_table_print(table, stdout);
}

static bool list_datasets(GError **error) {
    const Catalogue *catalogue = catalogue_get(error);
    if (!catalogue)
        return false;
    g_autoptr(TextTable) table = text_table_with(
        (const char *[]){"data set", "rows", "features", "installed", "what", NULL});
    for (guint i = 0; i < catalogue->entries->len; i++) {
        const CatalogueEntry *entry = catalogue->entries->pdata[i];
        const char *installed = "yes";
        for (guint p = 0; p < entry->parts->len; p++) {
            const CatalogueEntry *part = entry->parts->pdata[p];
            g_autofree char *path = catalogue_locate(catalogue, part);
            if (!path)
                installed = part->downloadable ? "no: psdlab data" : "no";
        }
        text_table_put(table, entry->name);
        text_table_add(table, "%zu", entry->rows);
        text_table_add(table, "%zu", entry->dim);
        text_table_put(table, installed);
        text_table_put(table, entry->about);
    }
    putchar('\n');
    text_table_print(table, stdout);
    return true;
}

static bool list_experiments(GError **error) {
    g_autofree char *folder = configs_folder(error);
    g_autoptr(GPtrArray) paths = folder ? configs_in(folder, error) : NULL;
    if (!paths)
        return false;
    g_autoptr(TextTable) table = text_table_with((const char *[]){"config", "kind", "title", NULL});
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(IniFile) file = ini_file_read(paths->pdata[i], error);
        if (!file)
            return false;
        text_table_put(table, file->path + strlen(folder) + 1);
        for (const char *const *key = (const char *[]){"kind", "title", NULL}; *key; key++) {
            const IniEntry *entry = ini_section_find(ini_file_find(file, "experiment", ""), *key);
            text_table_put(table, entry ? entry->value : "");
        }
    }
    printf("\nExperiments in %s:\n\n", folder);
    text_table_print(table, stdout);
    return true;
}

static bool list_all(GError **error) {
    g_autoptr(TextTable) kinds = text_table_with((const char *[]){"kind", "task", NULL});
    for (const Kind *const *kind = all_kinds; *kind; kind++) {
        text_table_put(kinds, (*kind)->name);
        text_table_put(kinds, (*kind)->summary);
    }
    g_autoptr(TextTable) methods =
        text_table_with((const char *[]){"method", "kinds", "what", NULL});
    g_autoptr(GPtrArray) known = config_methods();
    for (guint i = 0; i < known->len; i++) {
        const Method *method = known->pdata[i];
        text_table_put(methods, method->name);
        text_table_put(methods, method->kinds);
        text_table_put(methods, method->summary);
    }
    text_table_print(kinds, stdout);
    putchar('\n');
    text_table_print(methods, stdout);
    if (!list_datasets(error) || !list_experiments(error))
        return false;
    puts("\npsdlab list NAME gives the keys of a kind or a method.");
    return true;
}

static bool run(char **arguments, const char *database_path, GError **error) {
    (void)database_path;
    const char *name = arguments[0];
    if (!name)
        return list_all(error);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    bool found = config_method(name) != NULL;
    for (const Kind *const *kind = all_kinds; *kind; kind++) {
        g_ptr_array_add(names, (char *)(*kind)->name);
        if (g_ascii_strcasecmp((*kind)->name, name) == 0) {
            describe_kind(*kind);
            found = true;
        }
    }
    for (const Method *const *method = all_methods; *method; method++)
        g_ptr_array_add(names, (char *)(*method)->name);
    if (config_method(name))
        describe_method(config_method(name));
    return found || refuse_name("list", "kind or method", name, names, error);
}

const Command list_command = {
    .name = "list",
    .usage = "[KIND|METHOD]",
    .summary = "List kinds, methods, data sets and experiments, or the keys of one",
    .most_arguments = 1,
    .run = run,
};
