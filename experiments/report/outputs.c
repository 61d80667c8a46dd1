#include "report/outputs.h"

#include "common/files.h"
#include "common/output_file.h"
#include "report/owner.h"
#include "report/page_file.h"
#include "report/unmarked.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

static const char MARKER[] = ".psdlab-outputs";

struct Outputs {
    Database *database;
    char *folder;
    int lock;
    GKeyFile *marker;    /* a group for the owner, and one for each file */
    GHashTable *links;   /* of the page, while there is one */
    GHashTable *current; /* the files that were added or kept */
    bool lost_page;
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

char *outputs_path(const Outputs *outputs, const char *name) {
    return g_build_filename(outputs->folder, name, NULL);
}

static GKeyFile *read_marker(const char *folder) {
    g_autofree char *path = g_build_filename(folder, MARKER, NULL);
    GKeyFile *marker = g_key_file_new();
    g_key_file_load_from_file(marker, path, G_KEY_FILE_NONE, NULL);
    return marker;
}

bool outputs_save(Outputs *outputs, GError **error) {
    g_autofree char *path = outputs_path(outputs, MARKER);
    g_autofree char *text = g_key_file_to_data(outputs->marker, NULL, NULL);
    return file_write(path, text, error);
}

/* A marker or page may come from elsewhere, and must not lead out of the two folders. */
static bool is_output_name(const char *name) {
    return g_regex_match_simple("^(figures|tables|tables/verdicts)/[^/\\[\\][:cntrl:]]+\\z", name,
                                G_REGEX_RAW, 0);
}

static char *digest_of(const Outputs *outputs, const char *name) {
    g_autofree char *path = outputs_path(outputs, name), *content = NULL;
    gsize size = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
        !g_file_get_contents(path, &content, &size, NULL))
        return NULL;
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)content, size);
}

/* A file that was edited keeps its old digest, and so counts as the user's. */
static void record(Outputs *outputs, const char *name, const char *token) {
    if (!g_key_file_has_group(outputs->marker, name)) {
        g_autofree char *digest = digest_of(outputs, name);
        if (!digest)
            return;
        g_key_file_set_string(outputs->marker, name, "sha256", digest);
    }
    g_key_file_set_string(outputs->marker, name, "run", token ? token : "");
}

void outputs_keep(Outputs *outputs, const char *name, const char *experiment) {
    g_autofree char *token = database_text(
        outputs->database, "SELECT token FROM latest_runs WHERE experiment = ?", "s", experiment);
    record(outputs, name, token);
    g_hash_table_add(outputs->current, g_strdup(name));
}

void outputs_add(Outputs *outputs, const char *name, const char *experiment) {
    g_key_file_remove_group(outputs->marker, name, NULL);
    outputs_keep(outputs, name, experiment);
}

static void adopt_unmarked_files(Outputs *outputs) {
    g_autoptr(GHashTable) files = unmarked_files(outputs->database, outputs->folder);
    g_autoptr(GList) names = g_hash_table_get_keys(files);
    for (const GList *name = names; name; name = name->next)
        if (is_output_name(name->data))
            record(outputs, name->data, g_hash_table_lookup(files, name->data));
}

bool outputs_check_owner(const char *folder, const char *database_path, GError **error) {
    g_autoptr(GKeyFile) marker = read_marker(folder);
    g_autofree char *owner = owner_find(folder, marker);
    return !owner || paths_are_same(owner, database_path) ||
           fail_input(error,
                      "%s holds the figures and report of %s, and is left as it is; choose "
                      "another folder",
                      folder, owner);
}

Outputs *outputs_open(Database *database, const char *folder, GError **error) {
    if (!folder_make(folder, error))
        return NULL;
    /* A file system that has no locks can still hold figures. */
    int lock = g_open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
    while (flock(lock, LOCK_EX) != 0 && errno == EINTR)
        continue;
    g_autoptr(Outputs) outputs = g_new(Outputs, 1);
    *outputs = (Outputs){.database = database,
                         .folder = g_strdup(folder),
                         .lock = lock,
                         .marker = read_marker(folder),
                         .links = page_links(folder),
                         .current = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (!outputs_check_owner(folder, database_path(database), error))
        return NULL;
    g_autofree char *first_group = g_key_file_get_start_group(outputs->marker);
    owner_record(folder, outputs->marker, database);
    if (!first_group)
        adopt_unmarked_files(outputs);
    return outputs_save(outputs, error) ? g_steal_pointer(&outputs) : NULL;
}

void outputs_close(Outputs *outputs) {
    if (outputs->lock >= 0)
        g_close(outputs->lock, NULL);
    g_key_file_unref(outputs->marker);
    g_hash_table_unref(outputs->links);
    g_hash_table_unref(outputs->current);
    g_free(outputs->folder);
    g_free(outputs);
}

static bool remove_file(const char *path, GError **error) {
    return g_unlink(path) == 0 || errno == ENOENT ||
           fail_work(error, "cannot remove %s: %s", path, g_strerror(errno));
}

static bool remove_page_if_it_shows(Outputs *outputs, const char *name, GError **error) {
    if (!g_hash_table_contains(outputs->links, name))
        return true;
    g_autofree char *page = page_path(outputs->folder);
    if (!remove_file(page, error))
        return false;
    g_hash_table_remove_all(outputs->links);
    outputs->lost_page = true;
    return true;
}

bool outputs_prepare(Outputs *outputs, const char *name, GError **error) {
    g_autofree char *path = outputs_path(outputs, name);
    return output_spares_inputs(outputs->database, path, error) &&
           remove_page_if_it_shows(outputs, name, error);
}

bool outputs_lost_page(const Outputs *outputs) {
    return outputs->lost_page;
}

static bool is_stale(const Outputs *outputs, const char *name, const GPtrArray *experiments) {
    if (!is_output_name(name) || g_hash_table_contains(outputs->current, name))
        return false;
    if (!experiments)
        return true;
    g_autofree char *token = g_key_file_get_string(outputs->marker, name, "run", NULL);
    if (!token || !*token)
        return !g_hash_table_contains(outputs->links, name);
    g_autofree char *experiment = database_text(
        outputs->database, "SELECT experiment FROM listed_runs WHERE token = ?", "s", token);
    return !experiment || g_ptr_array_find_with_equal_func((GPtrArray *)experiments, experiment,
                                                           g_str_equal, NULL);
}

/* A file that was edited, or that a run has read as its data, is only forgotten. */
static bool discard(Outputs *outputs, const char *name, GError **error) {
    g_autofree char *path = outputs_path(outputs, name), *digest = digest_of(outputs, name);
    g_autofree char *written = g_key_file_get_string(outputs->marker, name, "sha256", NULL);
    bool is_ours = digest && g_strcmp0(digest, written) == 0 &&
                   output_spares_inputs(outputs->database, path, NULL);
    /* After a failed query, every file would look stale. */
    return database_check(outputs->database, error) &&
           remove_page_if_it_shows(outputs, name, error) &&
           (!is_ours || remove_file(path, error)) &&
           g_key_file_remove_group(outputs->marker, name, NULL);
}

bool outputs_prune(Outputs *outputs, const GPtrArray *experiments, GError **error) {
    g_auto(GStrv) names = g_key_file_get_groups(outputs->marker, NULL);
    for (GStrv name = names; *name; name++)
        if (is_stale(outputs, *name, experiments) && !discard(outputs, *name, error))
            return false;
    return outputs_save(outputs, error);
}

/* Whatever the user put there stays, and with it the folder. */
static bool clear_side_folder(Database *database, const char *folder, GError **error) {
    static const char *const subfolders[] = {"figures", "tables/verdicts", "tables", ""};
    g_autofree char *marker = g_build_filename(folder, MARKER, NULL);
    if (!g_file_test(marker, G_FILE_TEST_EXISTS) ||
        !outputs_check_owner(folder, database_path(database), NULL))
        return true;
    g_autoptr(Outputs) outputs = outputs_open(database, folder, error);
    if (!outputs || !outputs_prune(outputs, NULL, error))
        return false;
    g_unlink(marker);
    for (size_t i = 0; i < G_N_ELEMENTS(subfolders); i++) {
        g_autofree char *path = outputs_path(outputs, subfolders[i]);
        g_rmdir(path);
    }
    return true;
}

char *outputs_claim_folder(Database *database, GError **error) {
    g_autofree char *own = g_path_get_dirname(database_path(database));
    g_autofree char *side = g_strconcat(database_path(database), "-report", NULL);
    g_autoptr(GError) refusal = NULL;
    g_autoptr(Outputs) outputs = outputs_open(database, own, &refusal);
    if (outputs)
        return clear_side_folder(database, side, error) ? g_steal_pointer(&own) : NULL;
    if (refusal->code == ERROR_INPUT)
        return g_steal_pointer(&side);
    g_propagate_error(error, g_steal_pointer(&refusal));
    return NULL;
}
