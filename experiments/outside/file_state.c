#include "outside/file_state.h"

#include "common/files.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_TEXT = 1 << 20, BLOCK = 1 << 16 };

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec);
}

FileStamp file_stamp(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0)
        return (FileStamp){0};
    return (FileStamp){file.st_mode, (int64_t)file.st_ino, file.st_size, nanoseconds(file.st_mtim),
                       nanoseconds(file.st_ctim)};
}

bool file_stamps_equal(FileStamp first, FileStamp second) {
    return memcmp(&first, &second, sizeof first) == 0;
}

static const char *digest_of_content(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return NULL;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guchar block[BLOCK];
    while (!feof(file) && !ferror(file))
        g_checksum_update(checksum, block, (gssize)fread(block, 1, BLOCK, file));
    bool whole = !ferror(file);
    fclose(file);
    return whole ? g_intern_string(g_checksum_get_string(checksum)) : NULL;
}

/* Every fold asks again, so a file is read only when its stamp is new. */
const char *file_digest(const char *path) {
    typedef struct {
        FileStamp stamp;
        const char *digest;
    } Known;
    static GHashTable *cache;
    if (!cache)
        cache = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    FileStamp stamp = file_stamp(path);
    const Known *known = g_hash_table_lookup(cache, path);
    if (known && file_stamps_equal(known->stamp, stamp))
        return known->digest;
    Known now = {stamp, S_ISREG(stamp.mode) ? digest_of_content(path) : NULL};
    g_hash_table_insert(cache, g_strdup(path), g_memdup2(&now, sizeof now));
    return now.digest;
}

static bool holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Only names are used, since closing a database's file would drop this process's locks on it. */
bool file_is_psdlabs(const char *path) {
    static GRegex *stores, *pages;
    if (!stores) {
        stores = g_regex_new("(\\.db(-report|\\.slurm)?|-wal|-shm|-journal)$"
                             "|/\\.psdlab-outputs$",
                             G_REGEX_RAW, 0, NULL);
        pages = g_regex_new("^(.*)/(figures|tables|index\\.html)(/|$)", G_REGEX_RAW, 0, NULL);
    }
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *folder =
        g_regex_match(pages, path, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return (folder && holds(folder, ".psdlab-outputs")) || g_regex_match(stores, path, 0, NULL);
}

const char *folder_digest(const char *path) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GPtrArray) entries = folder_entries(path);
    for (guint i = 0; i < entries->len; i++) {
        const char *name = strrchr(entries->pdata[i], '/');
        if (name[1] != '.' && !g_str_equal(name, "/__pycache__") &&
            !g_str_equal(name, "/results") && !file_is_psdlabs(entries->pdata[i]))
            g_checksum_update(checksum, (const guchar *)name, -1);
    }
    return g_intern_string(g_checksum_get_string(checksum));
}

char *file_text(const char *path) {
    FileStamp stamp = file_stamp(path);
    g_autofree char *text = NULL;
    gsize length = 0;
    bool is_text = S_ISREG(stamp.mode) && stamp.size <= LARGEST_TEXT &&
                   g_file_get_contents(path, &text, &length, NULL) && strlen(text) == length;
    return is_text ? g_utf8_make_valid(text, -1) : NULL;
}

bool path_is_within(const char *path, const char *folder) {
    size_t length = folder[1] ? strlen(folder) : 0;
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

char *path_relative(const char *path, const char *folder) {
    GString *relative = g_string_new(NULL);
    g_autofree char *common = g_strdup(folder);
    while (!path_is_within(path, common)) {
        char *slash = strrchr(common, '/');
        slash[slash == common] = '\0';
        g_string_append(relative, "../");
    }
    const char *rest = path + strlen(common);
    g_string_append(relative, *rest ? rest + (*rest == '/') : ".");
    return g_string_free(relative, false);
}

static bool is_foreign_folder(const char *folder) {
    static GRegex *names;
    if (!names)
        names = g_regex_new("^/(proc|sys|dev|run|etc|nix|snap|var/(cache|run))$"
                            "|^(/usr(/local)?)?/(s?bin|lib(32|64|exec)?|share|include)$"
                            "|/(site-packages|dist-packages|node_modules|__pycache__)$",
                            G_REGEX_RAW, 0, NULL);
    g_autofree char *hidden = g_build_filename(g_get_home_dir(), ".", NULL);
    return g_regex_match(names, folder, 0, NULL) ||
           (g_str_has_prefix(folder, hidden) && !strchr(folder + strlen(hidden), '/') &&
            !g_str_has_suffix(folder, "/.config")) ||
           holds(folder, "pyvenv.cfg") || holds(folder, "conda-meta") ||
           (strstr(folder, "/python") && holds(folder, "os.py"));
}

/* A folder that holds the config is the user's, whatever it is called. */
bool file_is_users(const char *path, const char *config_folder) {
    for (const char *slash = path; *slash;) {
        slash = strchrnul(slash + 1, '/');
        g_autofree char *folder = g_strndup(path, (gsize)(slash - path));
        if (!path_is_within(config_folder, folder) && is_foreign_folder(folder))
            return false;
    }
    return true;
}
