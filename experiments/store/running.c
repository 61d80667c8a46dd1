#include "store/running.h"

#include <fcntl.h>

/* The file stays open, since closing it would drop SQLite's locks. Negative if there is none. */
static int descriptor_of(Database *database) {
    static GHashTable *opened;
    if (!opened)
        opened = g_hash_table_new(g_str_hash, g_str_equal);
    const char *path = sqlite3_db_filename(database_handle(database), "main");
    if (!g_hash_table_contains(opened, path))
        g_hash_table_insert(opened, g_strdup(path),
                            GINT_TO_POINTER(open(path, O_RDONLY | O_CLOEXEC)));
    return GPOINTER_TO_INT(g_hash_table_lookup(opened, path));
}

/* Each run has one byte, far beyond those that SQLite locks. */
static struct flock lock_of(int64_t run, short type) {
    return (struct flock){.l_type = type, .l_start = ((int64_t)1 << 48) + run, .l_len = 1};
}

void running_mark(Database *database, int64_t run) {
    struct flock lock = lock_of(run, F_RDLCK);
    fcntl(descriptor_of(database), F_OFD_SETLK, &lock);
}

bool running_elsewhere(Database *database, int64_t run) {
    struct flock lock = lock_of(run, F_WRLCK);
    return fcntl(descriptor_of(database), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}
