#include "methods/file_uses.h"

#include "common/files.h"
#include "methods/trace.h"

#include <string.h>
#include <sys/stat.h>

char *file_use_path(const Script *script, const char *use) {
    return g_canonicalize_filename(strchr(use, ' ') + 1, script->folder);
}

const char *file_use_state(const Script *script, const char *use) {
    g_autofree char *path = file_use_path(script, use);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return "absent";
    if (g_str_has_prefix(use, USE_LISTED))
        return folder_digest(path);
    const char *digest = g_str_has_prefix(use, USE_PROBED) ? NULL : file_digest(path);
    return digest ? digest : "present";
}

static void add_use(const Script *script, const char *verb, const char *path, const char *state) {
    g_autofree char *name = script_name_of(script, path);
    char *use = g_strconcat(verb, name, NULL);
    const char *earlier = g_hash_table_lookup(script->uses, use);
    g_hash_table_insert(script->uses, use,
                        (char *)(earlier && !g_str_equal(earlier, state) ? STATE_UNKNOWN : state));
}

/* Python lists each folder that it imports from, and that is no reason to rerun after a note is
 * added there. */
static bool is_for_imports(const Script *script, const char *folder) {
    g_autoptr(GPtrArray) search = search_folders(script->folder);
    for (guint i = 0; i < search->len; i++)
        if (paths_are_same(search->pdata[i], folder))
            return true;
    for (guint i = 0; i < script->files->len; i++) {
        const char *path = ((ScriptFile *)script->files->pdata[i])->path;
        if (g_str_has_suffix(path, ".py") && path_is_within(path, folder))
            return true;
    }
    return false;
}

static bool writes_into(GHashTable *accesses, const char *folder) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, accesses);
    for (void *path = NULL, *access = NULL; g_hash_table_iter_next(&each, &path, &access);)
        if (((Access *)access)->written && path_is_within(path, folder) &&
            !strstr(path, "/__pycache__/"))
            return true;
    return false;
}

static void note_folder(const Script *script, GHashTable *accesses, const char *path) {
    if (!path_is_within(script->folder, path) && !is_for_imports(script, path) &&
        !writes_into(accesses, path))
        add_use(script, USE_LISTED, path, folder_digest(path));
}

static void note_file(const Script *script, const char *path, const Access *access) {
    FileStamp now = file_stamp(path);
    bool changed = !file_stamps_equal(access->stamp, now);
    bool was_read = access->read && S_ISREG(access->stamp.mode);
    bool is_in_identity = script_files_find(script->files, path) != NULL;
    if (access->written && changed) {
        if (S_ISREG(now.mode))
            add_use(script, USE_WROTE, path, "");
        if (was_read)
            add_use(script, USE_REWROTE, path, "");
    } else if (was_read && !is_in_identity) {
        const char *digest = file_digest(path);
        add_use(script, USE_READ, path, changed ? STATE_UNKNOWN : digest ? digest : "present");
    } else if (!is_in_identity && !changed && !access->written &&
               path_is_within(path, script->folder)) {
        add_use(script, USE_PROBED, path, now.mode ? "present" : "absent");
    }
}

/* Python opens a module's compiled form in place of its source. */
static char *source_of(const char *path) {
    const char *cache = strstr(path, "/__pycache__/");
    if (!cache || !g_str_has_suffix(path, ".pyc"))
        return NULL;
    const char *name = strrchr(path, '/');
    return g_strdup_printf("%.*s%.*s.py", (int)(cache - path), path, (int)strcspn(name, "."), name);
}

void file_uses_note(const Script *script, GHashTable *accesses, const char *job) {
    g_autofree char *real_job = folder_absolute(job);
    g_autofree char *given_job = g_canonicalize_filename(job, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, accesses);
    for (void *key = NULL, *value = NULL; g_hash_table_iter_next(&each, &key, &value);) {
        g_autofree char *source = source_of(key);
        const char *path = source ? source : key;
        const Access *found = source ? g_hash_table_lookup(accesses, source) : value;
        if (!found || path_is_within(path, given_job) || path_is_within(path, real_job) ||
            !file_is_users(path, script->folder))
            continue;
        Access access = *found;
        access.read |= source != NULL;
        if (!S_ISDIR(access.stamp.mode))
            note_file(script, path, &access);
        else if (access.read)
            note_folder(script, accesses, path);
    }
}

void file_uses_send(const Script *script, GByteArray *reply) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, script->uses);
    for (void *use = NULL, *state = NULL; g_hash_table_iter_next(&each, &use, &state);) {
        g_byte_array_append(reply, use, (guint)strlen(use) + 1);
        g_byte_array_append(reply, state, (guint)strlen(state) + 1);
    }
    g_hash_table_remove_all(script->uses);
}
