#include "figures/folder/outputs.h"

#include "common/files.h"
#include "common/output_file.h"
#include "figures/folder/old_outputs.h"
#include "figures/folder/page_file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

static const char LIST[] = ".psdlab-outputs", OWNER[] = "database";

struct Outputs {
    Database *database;
    char *folder;
    int lock;
    GKeyFile *list;      /* a group for the owner, and one for each file */
    GHashTable *current; /* the files that were added or kept */
    bool had_page;
};

bool output_spares_inputs(Database *database, const char *path, GError **error) {
    static const char sql[] = "SELECT DISTINCT value FROM section_keys WHERE type = 'input'";
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    bool ok = output_spares(path, database_path(database), error);
    for (sqlite3_stmt *row = database_query(database, sql, ""); database_next(database, row);)
        ok = ok && output_spares(path, column_text(row, 0), error);
    return ok;
}

const char *outputs_folder(const Outputs *outputs) {
    return outputs->folder;
}

char *outputs_path(const Outputs *outputs, const char *name) {
    return g_build_filename(outputs->folder, name, NULL);
}

bool outputs_had_page(const Outputs *outputs) {
    return outputs->had_page;
}

/* NULL if the folder has none. */
static GKeyFile *read_list(const char *folder) {
    g_autofree char *path = g_build_filename(folder, LIST, NULL);
    g_autoptr(GKeyFile) list = g_key_file_new();
    return g_key_file_load_from_file(list, path, G_KEY_FILE_NONE, NULL) ? g_steal_pointer(&list)
                                                                        : NULL;
}

static bool remove_file(const char *path, GError **error) {
    return g_unlink(path) == 0 || errno == ENOENT ||
           fail_work(error, "cannot remove %s: %s", path, g_strerror(errno));
}

/* A database with no files in the folder leaves it free for another. */
bool outputs_save(Outputs *outputs, GError **error) {
    gsize groups = 0;
    g_strfreev(g_key_file_get_groups(outputs->list, &groups));
    g_autofree char *path = outputs_path(outputs, LIST);
    g_autofree char *text = g_key_file_to_data(outputs->list, NULL, NULL);
    return groups > 1 ? file_write(path, text, error) : remove_file(path, error);
}

/* The path of the database in the folder whose files these are, or NULL. */
static char *owner_of(const char *folder) {
    g_autoptr(GKeyFile) list = read_list(folder);
    if (!list)
        return old_outputs_owner(folder);
    g_autofree char *escaped = g_key_file_get_string(list, OWNER, "name", NULL);
    g_autofree char *name = g_uri_unescape_string(escaped, "/");
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

/* A database that lies elsewhere does not own the folder, and any other may replace its report. */
static void set_owner(Outputs *outputs) {
    const char *path = database_path(outputs->database);
    g_autofree char *name = g_path_get_basename(path), *inside = outputs_path(outputs, name);
    g_autofree char *escaped = g_uri_escape_string(name, NULL, true);
    g_key_file_set_string(outputs->list, OWNER, "name",
                          paths_are_same(inside, path) ? escaped : "");
}

bool outputs_check_owner(const char *folder, const char *database_path, GError **error) {
    g_autofree char *owner = owner_of(folder);
    return !owner || paths_are_same(owner, database_path) ||
           fail_input(error,
                      "%s holds the figures and report of %s, and is left as it is; choose "
                      "another folder",
                      folder, owner);
}

/* A list or a page may come from elsewhere, and must not lead out of these folders. */
static bool is_output_name(const char *name) {
    return g_regex_match_simple("^(figures|tables|tables/verdicts)/[^/\\[\\][:cntrl:]]+\\z", name,
                                G_REGEX_RAW, 0);
}

/* Empty for anything but an ordinary file. */
static char *digest_of(const Outputs *outputs, const char *name) {
    g_autofree char *path = outputs_path(outputs, name), *content = NULL;
    gsize size = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
        !g_file_get_contents(path, &content, &size, NULL))
        return g_strdup("");
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)content, size);
}

static void list_digest(Outputs *outputs, const char *name) {
    g_autofree char *digest = digest_of(outputs, name);
    g_key_file_set_string(outputs->list, name, "sha256", digest);
}

static void list_file(Outputs *outputs, const char *name, const char *experiment) {
    g_key_file_set_string(outputs->list, name, "experiment", experiment ? experiment : "");
}

static void list_old_file(void *outputs, const char *name, const char *experiment) {
    if (!is_output_name(name))
        return;
    list_file(outputs, name, experiment);
    list_digest(outputs, name);
}

static Outputs *open_folder(Database *database, const char *folder, GError **error) {
    if (!folder_make(folder, error))
        return NULL;
    /* A file system that has no locks can still hold figures. */
    int lock = g_open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
    while (lock >= 0 && flock(lock, LOCK_EX) != 0 && errno == EINTR)
        continue;
    g_autofree char *page = page_read(folder);
    GKeyFile *list = read_list(folder);
    g_autoptr(Outputs) outputs = g_new(Outputs, 1);
    *outputs = (Outputs){.database = database,
                         .folder = g_strdup(folder),
                         .lock = lock,
                         .list = list ? list : g_key_file_new(),
                         .current = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .had_page = page != NULL};
    if (!outputs_check_owner(folder, database_path(database), error))
        return NULL;
    set_owner(outputs);
    if (!list)
        old_outputs_visit(database, folder, list_old_file, outputs);
    return outputs_save(outputs, error) ? g_steal_pointer(&outputs) : NULL;
}

Outputs *outputs_open(Database *database, const char *folder, GError **error) {
    if (folder)
        return open_folder(database, folder, error);
    g_autofree char *own = g_path_get_dirname(database_path(database));
    g_autofree char *side = g_strconcat(database_path(database), "-report", NULL);
    /* A database keeps its second folder, so that no outdated copy stays behind there. */
    if (g_file_test(side, G_FILE_TEST_IS_DIR))
        return open_folder(database, side, error);
    g_autoptr(GError) refusal = NULL;
    Outputs *outputs = open_folder(database, own, &refusal);
    if (outputs)
        return outputs;
    if (refusal->code == ERROR_INPUT)
        return open_folder(database, side, error);
    g_propagate_error(error, g_steal_pointer(&refusal));
    return NULL;
}

void outputs_close(Outputs *outputs) {
    if (outputs->lock >= 0)
        g_close(outputs->lock, NULL);
    g_key_file_unref(outputs->list);
    g_hash_table_unref(outputs->current);
    g_free(outputs->folder);
    g_free(outputs);
}

static bool remove_page(const Outputs *outputs, GError **error) {
    g_autofree char *page = page_path(outputs->folder);
    return !outputs->had_page || remove_file(page, error);
}

bool outputs_prepare(Outputs *outputs, const char *name, GError **error) {
    g_autofree char *path = outputs_path(outputs, name);
    if (!output_spares_inputs(outputs->database, path, error))
        return false;
    if (g_key_file_has_group(outputs->list, name))
        return remove_page(outputs, error);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !old_outputs_has_script(outputs->folder, name))
        return fail_input(error,
                          "%s is not among the files that psdlab wrote, and is left as it is; "
                          "move it, or choose another folder",
                          path);
    /* The name is listed first, so that an interrupt cannot leave a file that seems foreign. */
    list_file(outputs, name, NULL);
    return outputs_save(outputs, error) && remove_page(outputs, error);
}

void outputs_keep(Outputs *outputs, const char *name, const char *experiment) {
    /* A file that was edited keeps its old digest, and so is never deleted. */
    if (!g_key_file_has_key(outputs->list, name, "sha256", NULL))
        list_digest(outputs, name);
    list_file(outputs, name, experiment);
    g_hash_table_add(outputs->current, g_strdup(name));
}

void outputs_add(Outputs *outputs, const char *name, const char *experiment) {
    g_key_file_remove_key(outputs->list, name, "sha256", NULL);
    outputs_keep(outputs, name, experiment);
}

static bool is_stale(const Outputs *outputs, const char *name, const GPtrArray *experiments) {
    if (!is_output_name(name) || g_hash_table_contains(outputs->current, name))
        return false;
    g_autofree char *experiment = g_key_file_get_string(outputs->list, name, "experiment", NULL);
    return !experiment ||
           g_ptr_array_find_with_equal_func((GPtrArray *)experiments, experiment, g_str_equal,
                                            NULL) ||
           !database_integer(outputs->database,
                             "SELECT count(*) FROM listed_runs WHERE experiment = ?", "s",
                             experiment);
}

/* A file that was edited, or that a run has read as its data, is only taken off the list. */
static bool discard(Outputs *outputs, const char *name, GError **error) {
    g_autofree char *path = outputs_path(outputs, name), *digest = digest_of(outputs, name);
    g_autofree char *written = g_key_file_get_string(outputs->list, name, "sha256", NULL);
    bool is_ours = *digest && g_strcmp0(digest, written) == 0 &&
                   output_spares_inputs(outputs->database, path, NULL);
    /* After a failed query, every file would look stale. */
    return database_check(outputs->database, error) && remove_page(outputs, error) &&
           (!is_ours || remove_file(path, error)) &&
           g_key_file_remove_group(outputs->list, name, NULL);
}

bool outputs_prune(Outputs *outputs, const GPtrArray *experiments, GError **error) {
    g_auto(GStrv) names = g_key_file_get_groups(outputs->list, NULL);
    for (GStrv name = names; *name; name++)
        if (is_stale(outputs, *name, experiments) && !discard(outputs, *name, error))
            return false;
    return outputs_save(outputs, error);
}
