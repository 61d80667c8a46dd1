#include "data/catalogue/catalogue.h"

#include "common/ini_file.h"
#include "data/catalogue/folders.h"

#include <string.h>

static const char *text_of(const IniSection *section, const char *key) {
    const IniEntry *entry = ini_section_find(section, key);
    return entry ? g_intern_string(entry->value) : NULL;
}

static bool parse_count(const char *text, size_t *count) {
    guint64 value = 0;
    bool valid = text && g_ascii_string_to_unsigned(text, 10, 1, G_MAXUINT32, &value, NULL);
    *count = value;
    return valid;
}

/* "NAME:ROWS, NAME:ROWS, ..." */
static bool parse_class_counts(const char *text, GArray *counts) {
    g_auto(GStrv) items = g_strsplit(text ? text : "", ",", -1);
    for (char **item = items; *item; item++) {
        char *colon = strrchr(g_strstrip(*item), ':');
        ClassCount count;
        if (!colon || !parse_count(colon + 1, &count.rows))
            return false;
        count.name = g_strndup(*item, (size_t)(colon - *item));
        g_array_append_val(counts, count);
    }
    return true;
}

/* "WORDS:CLASS, WORDS:CLASS, ..." */
static bool parse_class_folders(const char *text, GArray *folders) {
    g_auto(GStrv) items = g_strsplit(text ? text : "", ",", -1);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) sides = g_strsplit(g_strstrip(*item), ":", -1);
        if (g_strv_length(sides) != 2)
            return false;
        ClassFolder folder = {g_intern_string(sides[0]), g_intern_string(sides[1])};
        g_array_append_val(folders, folder);
    }
    return folders->len > 0;
}

static Layout parse_layout(const char *text) {
    static const char *const names[] = {[LAYOUT_LABEL_FIRST] = "label-first",
                                        [LAYOUT_LABEL_LAST] = "label-last",
                                        [LAYOUT_LABELS_APART] = "labels-apart",
                                        [LAYOUT_LIBSVM] = "libsvm",
                                        [LAYOUT_SPECTRA] = "spectra"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (!g_strcmp0(text, names[i]))
            return (Layout)i;
    return LAYOUT_NONE;
}

static bool describe_originals(CatalogueEntry *entry, const IniSection *section, GError **error) {
    const char *listed = text_of(section, entry->downloadable ? "download" : "originals");
    const char *layout = text_of(section, "layout");
    entry->originals = g_regex_split_simple("\\s+", listed ? listed : "", 0, 0);
    entry->archive = text_of(section, "archive");
    entry->publisher = text_of(section, "publisher");
    entry->first_rows = !g_strcmp0(text_of(section, "first_rows"), "yes");
    entry->layout = parse_layout(layout);
    guint count = g_strv_length(entry->originals);
    if (!listed && !layout && !entry->publisher)
        return true;
    if (entry->layout == LAYOUT_NONE)
        return fail_input(error,
                          "%s: `layout` must be label-first, label-last, labels-apart, libsvm or "
                          "spectra",
                          section->origin);
    if (entry->layout == LAYOUT_SPECTRA)
        return (!listed &&
                parse_class_folders(text_of(section, "class_folders"), entry->class_folders)) ||
               fail_input(error,
                          "%s: spectra need `class_folders`, which lists WORDS:CLASS, and "
                          "take no `download` or `originals`",
                          section->origin);
    if (!count || (entry->layout == LAYOUT_LABELS_APART && count % 2))
        return fail_input(error,
                          "%s: `download` or `originals` must list the files, in pairs for "
                          "labels-apart",
                          section->origin);
    return !entry->downloadable || entry->class_counts->len ||
           fail_input(error, "%s: `download` needs `class_counts`, to check what arrives",
                      section->origin);
}

static bool describe_file(CatalogueEntry *entry, const IniSection *section) {
    const char *classes = text_of(section, "classes");
    g_ptr_array_add(entry->parts, entry);
    entry->credit = text_of(section, "credit");
    entry->source = text_of(section, "source");
    entry->file = text_of(section, "file");
    entry->shipped = !g_strcmp0(text_of(section, "shipped"), "yes");
    entry->downloadable = text_of(section, "download") != NULL;
    return entry->credit && entry->source && entry->file &&
           parse_count(text_of(section, "rows"), &entry->rows) &&
           parse_count(text_of(section, "features"), &entry->dim) &&
           (!classes || parse_count(classes, &entry->classes)) &&
           parse_class_counts(text_of(section, "class_counts"), entry->class_counts);
}

static bool describe_split(CatalogueEntry *entry, const char *parts, const Catalogue *catalogue) {
    g_auto(GStrv) names = g_strsplit(parts, ",", -1);
    for (char **name = names; *name; name++) {
        CatalogueEntry *part = (CatalogueEntry *)catalogue_find(catalogue, g_strstrip(*name));
        if (!part || !part->file)
            return false;
        g_ptr_array_add(entry->parts, part);
        part->whole = entry->name;
        entry->credit = part->credit;
        entry->source = part->source;
        entry->rows += part->rows;
        entry->dim = part->dim;
        entry->classes = MAX(entry->classes, part->classes);
    }
    return entry->parts->len == 2;
}

static void entry_free(void *pointer) {
    CatalogueEntry *entry = pointer;
    for (guint i = 0; i < entry->class_counts->len; i++)
        g_free(g_array_index(entry->class_counts, ClassCount, i).name);
    g_array_unref(entry->class_counts);
    g_array_unref(entry->class_folders);
    g_strfreev(entry->originals);
    g_ptr_array_unref(entry->parts);
    g_free(entry);
}

static bool add_entry(Catalogue *catalogue, const IniSection *section, GError **error) {
    CatalogueEntry *entry = g_new0(CatalogueEntry, 1);
    entry->name = entry->whole = g_intern_string(section->name);
    entry->about = text_of(section, "about");
    entry->parts = g_ptr_array_new();
    entry->class_counts = g_array_new(false, false, sizeof(ClassCount));
    entry->class_folders = g_array_new(false, false, sizeof(ClassFolder));
    const char *parts = text_of(section, "parts");
    bool valid = parts ? describe_split(entry, parts, catalogue) : describe_file(entry, section);
    g_ptr_array_add(catalogue->entries, entry);
    if (valid && entry->about)
        return parts || describe_originals(entry, section, error);
    return fail_input(error,
                      "%s: a set needs `about`, and either `parts` (two sets above it) or `file`, "
                      "`credit`, `source`, `rows` and `features`; `class_counts` lists NAME:ROWS",
                      section->origin);
}

static bool load(Catalogue *catalogue, GError **error) {
    g_autofree char *configs = configs_folder(error);
    if (!configs)
        return false;
    g_autofree char *path = g_build_filename(configs, "datasets", "catalogue.ini", NULL);
    g_autoptr(IniFile) file = ini_file_read(path, error);
    if (!file)
        return false;
    catalogue->entries = g_ptr_array_new_with_free_func(entry_free);
    for (guint i = 0; i < file->sections->len; i++) {
        if (!add_entry(catalogue, file->sections->pdata[i], error)) {
            g_ptr_array_unref(g_steal_pointer(&catalogue->entries));
            return false;
        }
    }
    catalogue->folder = g_path_get_dirname(path);
    return true;
}

const Catalogue *catalogue_get(GError **error) {
    static Catalogue catalogue;
    static GMutex mutex;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    return catalogue.entries || load(&catalogue, error) ? &catalogue : NULL;
}

const CatalogueEntry *catalogue_find(const Catalogue *catalogue, const char *name) {
    for (guint i = 0; i < catalogue->entries->len; i++) {
        const CatalogueEntry *entry = catalogue->entries->pdata[i];
        if (!g_ascii_strcasecmp(entry->name, name))
            return entry;
    }
    return NULL;
}

static char *locate_in(const char *folder, const char *file) {
    g_autofree char *path = g_canonicalize_filename(folder, NULL);
    g_autofree char *twin = g_str_has_suffix(file, ".gz") ? g_strndup(file, strlen(file) - 3)
                                                          : g_strconcat(file, ".gz", NULL);
    const char *names[] = {file, twin};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *candidate = g_build_filename(path, names[i], NULL);
        if (g_file_test(candidate, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&candidate);
    }
    return NULL;
}

char *catalogue_locate(const Catalogue *catalogue, const CatalogueEntry *part) {
    if (part->shipped)
        return locate_in(catalogue->folder, part->file);
    g_auto(GStrv) folders = data_folders();
    char *path = NULL;
    for (char **folder = folders; *folder && !path; folder++)
        path = locate_in(*folder, part->file);
    return path;
}

char *catalogue_how_to_get(const CatalogueEntry *part) {
    if (part->shipped)
        return g_strdup_printf("%s is missing from configs/datasets/; reinstall psdlab",
                               part->file);
    g_autofree char *cache = cache_folder();
    if (part->downloadable)
        return g_strdup_printf("run `psdlab data %s` or `make data`, or put %s in %s or in a "
                               "folder on PSDLAB_DATA",
                               part->whole, part->file, cache);
    if (part->publisher)
        return g_strdup_printf("get it from %s and run `psdlab data %s --from PATH`",
                               part->publisher, part->name);
    return g_strdup_printf("it has no download; if you have it, put %s (%zu rows of %zu numbers, "
                           "then the class) in %s or in a folder on PSDLAB_DATA",
                           part->file, part->rows, part->dim, cache);
}

static size_t rows_of_class(const Dataset *dataset, const char *name) {
    guint class = 0;
    if (!g_ptr_array_find_with_equal_func(dataset->class_names, name, g_str_equal, &class))
        return 0;
    size_t rows = 0;
    for (size_t row = 0; row < dataset->rows; row++)
        rows += dataset->classes[row] == class;
    return rows;
}

char *catalogue_difference(const CatalogueEntry *part, const Dataset *dataset) {
    if (dataset->rows != part->rows || dataset->dim != part->dim)
        return g_strdup_printf("%zu rows of %zu features, not %zu of %zu", dataset->rows,
                               dataset->dim, part->rows, part->dim);
    if (part->classes && dataset->class_names->len != part->classes)
        return g_strdup_printf("%u classes, not %zu", dataset->class_names->len, part->classes);
    for (guint i = 0; i < part->class_counts->len; i++) {
        const ClassCount *expected = &g_array_index(part->class_counts, ClassCount, i);
        size_t rows = rows_of_class(dataset, expected->name);
        if (rows != expected->rows)
            return g_strdup_printf("%zu rows of class '%s', not %zu", rows, expected->name,
                                   expected->rows);
    }
    return NULL;
}

bool catalogue_check(const CatalogueEntry *part, const Dataset *dataset, const char *path,
                     GError **error) {
    g_autofree char *difference = catalogue_difference(part, dataset);
    if (!difference)
        return true;
    return fail_input(error, "%s: this is not the catalogue's set '%s': it has %s. Replace it%s",
                      path, part->name, difference,
                      part->downloadable ? ", or delete it and run `psdlab data`" : "");
}
