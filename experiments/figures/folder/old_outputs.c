#include "figures/folder/old_outputs.h"

#include "common/files.h"
#include "figures/drawing/script.h"
#include "figures/folder/file_names.h"
#include "figures/folder/page_file.h"

#include <string.h>

char *old_outputs_owner(const char *folder) {
    g_autofree char *page = page_read(folder);
    g_autoptr(GPtrArray) paths = folder_entries(folder);
    for (guint i = 0; page && i < paths->len; i++)
        if (page_is_about(page, paths->pdata[i]))
            return g_strdup(paths->pdata[i]);
    /* Figures do not name their database, so the one with the default name gets them. */
    g_autofree char *usual = g_build_filename(folder, "results.db", NULL);
    g_autofree char *figures = g_build_filename(folder, "figures", NULL);
    return g_file_test(usual, G_FILE_TEST_IS_REGULAR) && g_file_test(figures, G_FILE_TEST_IS_DIR)
               ? g_steal_pointer(&usual)
               : NULL;
}

static bool has_script(const char *folder, const char *stem) {
    g_autofree char *path = g_strdup_printf("%s/figures/%s.gp", folder, stem), *script = NULL;
    return g_file_get_contents(path, &script, NULL, NULL) && script_draws(script, stem);
}

/* NULL unless the name is that of one of a figure's five files. */
static char *stem_of(const char *name) {
    const char *slash = strrchr(name, '/'), *dot = strrchr(name, '.');
    return g_str_has_prefix(name, "figures/") && slash && dot && dot > slash &&
                   g_strv_contains(figure_extensions, dot + 1)
               ? g_strndup(slash + 1, (size_t)(dot - slash - 1))
               : NULL;
}

bool old_outputs_has_script(const char *folder, const char *name) {
    g_autofree char *stem = stem_of(name);
    return stem && has_script(folder, stem);
}

typedef struct {
    const char *folder;
    VisitOutput visit;
    void *context;
} Visitor;

static bool starts_with(const Visitor *visitor, const char *name, const char *opening) {
    g_autofree char *path = g_build_filename(visitor->folder, name, NULL), *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && g_str_has_prefix(text, opening);
}

/* A report writes each table both as LaTeX and as Markdown. Returns whether there is such a pair.
 */
static bool visit_table(const Visitor *visitor, const char *base, const char *experiment) {
    g_autofree char *latex = g_strconcat(base, ".tex", NULL);
    g_autofree char *markdown = g_strconcat(base, ".md", NULL);
    if (!starts_with(visitor, latex, "\\begin{tabular}{") || !starts_with(visitor, markdown, "| "))
        return false;
    visitor->visit(visitor->context, latex, experiment);
    visitor->visit(visitor->context, markdown, experiment);
    return true;
}

static void visit_summary(const Visitor *visitor, const char *experiment) {
    g_autofree char *name = safe_file_name(experiment);
    g_autofree char *base = g_build_filename("tables", name, NULL);
    g_autofree char *csv = g_strconcat(base, ".csv", NULL);
    if (visit_table(visitor, base, experiment))
        visitor->visit(visitor->context, csv, experiment);
}

static void visit_figure(const Visitor *visitor, const char *stem, const char *experiment) {
    if (!has_script(visitor->folder, stem))
        return;
    for (const char *const *extension = figure_extensions; *extension; extension++) {
        g_autofree char *name = figure_file_name(stem, *extension);
        visitor->visit(visitor->context, name, experiment);
    }
    g_autofree char *base = g_build_filename("figures", stem, NULL);
    visit_table(visitor, base, experiment);
}

/* A user's copy of a script looks like ours, so only the page and the database can name a file. */
void old_outputs_visit(Database *database, const char *folder, VisitOutput visit, void *context) {
    static const char sql[] = "SELECT DISTINCT experiment, name FROM runs JOIN section_keys"
                              " ON run = id WHERE type = 'figure'";
    const Visitor visitor = {folder, visit, context};
    g_autoptr(GPtrArray) links = page_links(folder);
    for (guint i = 0; i < links->len; i++) {
        const char *name = links->pdata[i];
        g_autofree char *stem = g_str_has_suffix(name, ".csv") ? stem_of(name) : NULL;
        visit(context, name, NULL);
        if (stem)
            visit_figure(&visitor, stem, NULL);
    }
    visit_table(&visitor, "tables/verdicts/claims", NULL);
    visit_table(&visitor, "tables/verdicts/stand-ins", NULL);
    for (sqlite3_stmt *row = database_query(database, "SELECT DISTINCT experiment FROM runs", "");
         database_next(database, row);)
        visit_summary(&visitor, column_text(row, 0));
    for (sqlite3_stmt *row = database_query(database, sql, ""); database_next(database, row);) {
        g_autofree char *stem = figure_stem(database, column_text(row, 0), column_text(row, 1));
        visit_figure(&visitor, stem, column_text(row, 0));
    }
}
