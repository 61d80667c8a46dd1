#include "report/unmarked.h"

#include "report/file_names.h"
#include "report/page_file.h"
#include "report/script.h"

static void add_figure(GHashTable *files, const char *folder, const char *stem, const char *token) {
    g_autofree char *path = g_strdup_printf("%s/figures/%s.gp", folder, stem), *script = NULL;
    if (!g_file_get_contents(path, &script, NULL, NULL) || !script_draws(script, stem))
        return;
    for (const char *const *extension = figure_extensions; *extension; extension++)
        g_hash_table_insert(files, figure_file_name(stem, *extension), g_strdup(token));
}

/* A user's copy of a script looks like ours, so only the page and the database can name a file. */
GHashTable *unmarked_files(Database *database, const char *folder) {
    static const char sql[] = "SELECT experiment, name, token FROM runs JOIN section_keys"
                              " ON run = id WHERE type = 'figure' GROUP BY id, name ORDER BY id";
    static const char unknown[] = "unknown";
    GHashTable *files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) links = page_links(folder);
    g_autoptr(GList) names = g_hash_table_get_keys(links);
    for (const GList *name = names; name; name = name->next) {
        g_hash_table_insert(files, g_strdup(name->data), g_strdup(unknown));
        if (g_str_has_suffix(name->data, ".svg")) {
            g_autofree char *stem = g_path_get_basename(name->data);
            *strrchr(stem, '.') = '\0';
            add_figure(files, folder, stem, unknown);
        }
    }
    for (sqlite3_stmt *row = database_query(database, sql, ""); database_next(database, row);) {
        g_autofree char *stem = figure_stem(database, column_text(row, 0), column_text(row, 1));
        add_figure(files, folder, stem, column_text(row, 2));
    }
    return files;
}
