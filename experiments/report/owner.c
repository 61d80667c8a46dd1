#include "report/owner.h"

#include "common/files.h"
#include "report/page_file.h"

#include <glib/gstdio.h>

static const char GROUP[] = "owner";

/* Closing a second descriptor of one of SQLite's side files would release this process's locks. */
static Database *open_if_database(const char *path) {
    bool is_side_file = g_regex_match_simple("-(shm|wal|journal)$", path, G_REGEX_RAW, 0);
    return !is_side_file && g_file_test(path, G_FILE_TEST_IS_REGULAR)
               ? database_open(path, DATABASE_READ, NULL)
               : NULL;
}

static guint64 inode_of(const char *path) {
    GStatBuf file;
    return g_stat(path, &file) == 0 ? file.st_ino : 0;
}

/* A backup has the owner's runs too, and a deleted file's inode is used again, so both count. */
static bool is_renamed_owner(const char *path, GKeyFile *marker) {
    if (inode_of(path) != g_key_file_get_uint64(marker, GROUP, "inode", NULL))
        return false;
    g_autofree char *token = g_key_file_get_string(marker, GROUP, "run", NULL);
    g_autoptr(Database) database = open_if_database(path);
    return database &&
           database_integer(database, "SELECT count(*) FROM runs WHERE token = ?", "s", token);
}

static char *recorded_owner(const char *folder, GKeyFile *marker) {
    g_autofree char *escaped = g_key_file_get_string(marker, GROUP, "name", NULL);
    g_autofree char *name = g_uri_unescape_string(escaped, "/");
    if (!name)
        return NULL;
    g_autofree char *named = g_build_filename(folder, name, NULL);
    if (inode_of(named) != g_key_file_get_uint64(marker, GROUP, "inode", NULL)) {
        g_autoptr(GPtrArray) paths = folder_entries(folder);
        for (guint i = 0; i < paths->len; i++)
            if (is_renamed_owner(paths->pdata[i], marker))
                return g_strdup(paths->pdata[i]);
    }
    return g_file_test(named, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&named) : NULL;
}

static bool has_scripts(const char *folder) {
    g_autofree char *figures = g_build_filename(folder, "figures", NULL);
    g_autoptr(GPtrArray) paths = folder_entries(figures);
    for (guint i = 0; i < paths->len; i++)
        if (g_str_has_suffix(paths->pdata[i], ".gp"))
            return true;
    return false;
}

/* Versions up to 0.2.0 left no marker. Their page names its database. Without one, the figures go
 * to the database that had some first, which a shard never does. */
static char *likely_owner(const char *folder) {
    static const char sql[] = "SELECT min(started) FROM runs WHERE id IN (SELECT run FROM"
                              " section_keys WHERE type = 'figure') HAVING max(shard IS NULL OR"
                              " part_of NOT NULL)";
    g_autofree char *page = page_read(folder), *earliest = NULL;
    if (!page && !has_scripts(folder))
        return NULL;
    g_autoptr(GPtrArray) paths = folder_entries(folder);
    for (guint i = 0; page && i < paths->len; i++)
        if (page_is_about(page, paths->pdata[i]))
            return g_strdup(paths->pdata[i]);
    const char *owner = NULL;
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(Database) database = open_if_database(paths->pdata[i]);
        g_autofree char *started = database ? database_text(database, sql, "") : NULL;
        if (started && (!earliest || g_strcmp0(started, earliest) < 0)) {
            g_free(earliest);
            earliest = g_steal_pointer(&started);
            owner = paths->pdata[i];
        }
    }
    return g_strdup(owner);
}

char *owner_find(const char *folder, GKeyFile *marker) {
    return g_key_file_has_group(marker, GROUP) ? recorded_owner(folder, marker)
                                               : likely_owner(folder);
}

void owner_record(const char *folder, GKeyFile *marker, Database *database) {
    g_autofree char *name = g_path_get_basename(database_path(database));
    g_autofree char *inside = g_build_filename(folder, name, NULL);
    if (!paths_are_same(inside, database_path(database))) {
        g_key_file_remove_key(marker, GROUP, "name", NULL);
        g_key_file_set_uint64(marker, GROUP, "inode", 0);
        return;
    }
    g_autofree char *escaped = g_uri_escape_string(name, NULL, true);
    g_autofree char *token = database_text(database, "SELECT token FROM runs ORDER BY id", "");
    g_key_file_set_string(marker, GROUP, "name", escaped);
    g_key_file_set_uint64(marker, GROUP, "inode", inode_of(inside));
    g_key_file_set_string(marker, GROUP, "run", token ? token : "");
}
