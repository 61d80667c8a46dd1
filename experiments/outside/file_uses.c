#include "outside/file_uses.h"

#include "common/files.h"
#include "outside/trace.h"

#include <string.h>
#include <sys/stat.h>

enum { LARGEST_PROBED = 16 << 20 };

char *file_use_path(const Script *script, const char *use) {
    return g_canonicalize_filename(strchr(use, ' ') + 1, script->folder);
}

/* A look at a very large file must not cost a pass over it. */
static const char *state_when_probed(const Script *script, const char *path) {
    FileStamp stamp = file_stamp(path);
    g_autofree char *state = NULL;
    if (S_ISDIR(stamp.mode)) {
        g_autofree char *real = folder_absolute(path), *name = script_name_of(script, real);
        state = g_strconcat("folder ", name, NULL);
    } else if (stamp.size > LARGEST_PROBED) {
        state = g_strdup_printf("%" G_GINT64_FORMAT " bytes at %" G_GINT64_FORMAT, stamp.size,
                                stamp.modified);
    }
    const char *found = state ? g_intern_string(state) : file_digest(path);
    return found ? found : stamp.mode ? "present" : "absent";
}

const char *file_use_state(const Script *script, const char *use) {
    g_autofree char *path = file_use_path(script, use);
    if (g_str_has_prefix(use, USE_PROBED))
        return state_when_probed(script, path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return folder_digest(path);
    return file_digest(path) ? file_digest(path) : state_when_probed(script, path);
}

static void add_use(const Script *script, const char *verb, const char *path, const char *state) {
    g_autofree char *name = script_name_of(script, path);
    char *use = g_strconcat(verb, name, NULL);
    const char *earlier = g_hash_table_lookup(script->uses, use);
    g_hash_table_insert(script->uses, use,
                        (char *)(earlier && !g_str_equal(earlier, state) ? STATE_UNKNOWN : state));
}

static bool path_is_entry_of(const char *path, const char *folder) {
    g_autofree char *parent = g_path_get_dirname(path);
    return g_str_equal(parent, folder);
}

bool file_use_is_of_output(const Script *script, const char *use, const GPtrArray *outputs) {
    g_autofree char *path = file_use_path(script, use);
    bool found = g_str_has_prefix(use, USE_REWROTE);
    for (guint i = 0; !found && i < outputs->len; i++)
        found = g_str_equal(outputs->pdata[i], path) ||
                (g_str_has_prefix(use, USE_LISTED) && path_is_entry_of(outputs->pdata[i], path));
    return found;
}

/* A file also changes with a folder above it, and under another name. */
static bool is_changed_through(const char *written, const char *path) {
    return path_is_within(path, written) || paths_are_same(written, path);
}

static bool wrote_any(GHashTable *accesses, bool (*matches)(const char *, const char *),
                      const char *path) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, accesses);
    for (void *other = NULL, *access = NULL; g_hash_table_iter_next(&each, &other, &access);)
        if (((Access *)access)->written && !strstr(other, "/__pycache__") && matches(other, path))
            return true;
    return false;
}

/* Every program keeps files in these. */
static bool is_shared_folder(const char *path) {
    return !path[1] || paths_are_same(path, g_get_home_dir()) ||
           paths_are_same(path, g_get_tmp_dir()) || g_str_equal(path, "/tmp");
}

static void note_folder(const Script *script, GHashTable *accesses, const char *path,
                        const Access *access) {
    if (access->listing && !is_shared_folder(path))
        add_use(script, wrote_any(accesses, path_is_entry_of, path) ? USE_REWROTE : USE_LISTED,
                path, access->listing);
    /* What is opened through a link may be seen only under the link's target. */
    g_autofree char *real = folder_absolute(path);
    if (!access->written && !path_is_within(script->folder, real) &&
        (path_is_within(path, script->folder) || !g_str_equal(real, path)))
        add_use(script, USE_PROBED, path, state_when_probed(script, path));
}

static void note_file(const Script *script, GHashTable *accesses, const char *path,
                      const Access *access) {
    FileStamp then = access->stamp, now = file_stamp(path);
    /* A new mode or link leaves the content as it was. */
    bool changed = then.inode != now.inode || then.size != now.size ||
                   then.modified != now.modified ||
                   (access->written && then.changed != now.changed);
    bool was_read = access->read && S_ISREG(then.mode);
    if (changed && (access->written || wrote_any(accesses, is_changed_through, path))) {
        add_use(script, USE_WROTE, path, "");
        if (was_read)
            add_use(script, USE_REWROTE, path, "");
    } else if (script_files_find(script->files, path)) {
        return;
    } else if (was_read) {
        const char *digest = file_digest(path);
        add_use(script, USE_READ, path, changed ? STATE_UNKNOWN : digest ? digest : "present");
    } else if (!access->written && !file_is_psdlabs(path)) {
        add_use(script, USE_PROBED, path,
                changed ? STATE_UNKNOWN : state_when_probed(script, path));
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
            note_file(script, accesses, path, &access);
        else if (!file_is_psdlabs(path))
            note_folder(script, accesses, path, &access);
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
