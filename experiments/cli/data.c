#include "base/text.h"
#include "cli/command.h"
#include "data/catalogue/fetch.h"

static char *from;
static gboolean best_effort;

static const GOptionEntry options[] = {
    {"from", 0, 0, G_OPTION_ARG_FILENAME, &from,
     "Take one SET from its publisher's files: a folder, an archive or a file", "PATH"},
    {"best-effort", 0, 0, G_OPTION_ARG_NONE, &best_effort,
     "Fetch as reproduce does: never fail, and give up at once without a network", NULL},
    {0},
};

/* With no arguments, every set that has an address. */
static bool choose_sets(const Catalogue *catalogue, char **arguments, GPtrArray *sets,
                        GError **error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (guint i = 0; i < catalogue->entries->len; i++) {
        CatalogueEntry *entry = catalogue->entries->pdata[i];
        g_ptr_array_add(known, (char *)entry->name);
        if (!*arguments && entry->downloadable)
            g_ptr_array_add(sets, entry);
    }
    for (char **name = arguments; *name; name++) {
        const CatalogueEntry *entry = catalogue_find(catalogue, *name);
        if (!entry) {
            g_autofree char *suggestion = suggest_name(*name, known);
            return fail_input(error, "unknown data set '%s'; %s", *name, suggestion);
        }
        g_ptr_array_add(sets, (CatalogueEntry *)entry);
    }
    return true;
}

static bool run(char **arguments, const char *database_path G_GNUC_UNUSED, GError **error) {
    if (from && (g_strv_length(arguments) != 1 || best_effort))
        return fail_input(error, "usage: psdlab data SET --from PATH");
    const Catalogue *catalogue = catalogue_get(error);
    g_autoptr(GPtrArray) sets = g_ptr_array_new(), names = g_ptr_array_new();
    if (!catalogue || !choose_sets(catalogue, arguments, sets, error))
        return false;
    if (from)
        return fetch_set_from(catalogue, sets->pdata[0], from, error);
    if (!best_effort)
        return fetch_sets(catalogue, sets, error);
    for (guint i = 0; i < sets->len; i++)
        g_ptr_array_add(names, (char *)((CatalogueEntry *)sets->pdata[i])->name);
    fetch_missing_sets(names);
    return true;
}

const Command data_command = {
    .name = "data",
    .usage = "[SET...]",
    .summary = "Fetch the catalogue's large data sets",
    .most_arguments = -1,
    .options = options,
    .run = run,
};
