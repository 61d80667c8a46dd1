#include "store/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

enum {
    PAUSE_NS = 1000000,
    QUIET_PAUSES = 5000,
    USUAL_PAUSES = 60000,
    MOST_PAUSES = 60 * USUAL_PAUSES
};

/* A file system that is not known to be local is taken to be shared. */
static bool is_local(const char *folder) {
    enum { ZFS_MAGIC = 0x2fc12fc1 };
    static const uint32_t local[] = {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,      BTRFS_SUPER_MAGIC,
                                     F2FS_SUPER_MAGIC, TMPFS_MAGIC,          RAMFS_MAGIC,
                                     ZFS_MAGIC,        OVERLAYFS_SUPER_MAGIC};
    struct statfs system = {0};
    statfs(folder, &system);
    for (size_t i = 0; i < G_N_ELEMENTS(local); i++)
        if ((uint32_t)system.f_type == local[i])
            return true;
    return false;
}

/* SQLite finds this out only after it has marked the database as needing shared memory. */
static bool can_share_memory(const char *path) {
    g_autofree char *name = g_strconcat(path, "-XXXXXX-shm", NULL);
    int file = g_mkstemp_full(name, O_RDWR | O_CLOEXEC, 0600);
    if (file < 0)
        return false;
    unlink(name);
    void *map = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return map != MAP_FAILED && munmap(map, 1) == 0;
}

bool journal_can_use_wal(const char *path) {
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *folder = g_path_get_dirname(real ? real : path);
    return is_local(folder) && can_share_memory(real ? real : path);
}

/* SQLite's own pauses grow, and a reader would then miss the gaps between a run's commits. It
 * also takes a file system without locks for a busy one. */
static int pause_for_lock(void *most, int count) {
    if (errno == ENOLCK)
        return false;
    if (count == QUIET_PAUSES)
        fputs("Waiting for another program to let go of the database\n", stderr);
    return count < GPOINTER_TO_INT(most) &&
           nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL) == 0;
}

void journal_wait_for_locks(sqlite3 *handle, bool waits_for_readers) {
    sqlite3_busy_handler(handle, pause_for_lock,
                         GINT_TO_POINTER(waits_for_readers ? MOST_PAUSES : USUAL_PAUSES));
}

/* Changing the mode does not call the busy handler, hence the loop. */
int journal_enter_wal(sqlite3 *handle) {
    sqlite3_busy_handler(handle, NULL, NULL);
    int code = SQLITE_BUSY;
    for (int count = 0; code == SQLITE_BUSY &&
                        (count == 0 || pause_for_lock(GINT_TO_POINTER(2 * USUAL_PAUSES), count));
         count++)
        code = sqlite3_exec(handle,
                            "PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 8000;"
                            "PRAGMA synchronous = NORMAL",
                            NULL, NULL, NULL);
    journal_wait_for_locks(handle, false);
    return code;
}

/* At rest the database is one file, readable from a read-only folder. If others have it open this
 * fails, and the next run does it. */
void journal_leave_wal(sqlite3 *handle) {
    sqlite3_busy_handler(handle, NULL, NULL);
    sqlite3_exec(handle, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL);
}

/* The header of an SQLite file, as its file format has it. */
enum { HEADER_SIZE = 100, WRITE_VERSION_AT = 18, WAL_VERSION = 2, APPLICATION_AT = 68 };

/* Closing a descriptor of our own would drop the locks of this process's other connections. */
static bool read_header(sqlite3 *handle, uint8_t *header) {
    sqlite3_file *file = NULL;
    return sqlite3_file_control(handle, "main", SQLITE_FCNTL_FILE_POINTER, &file) == SQLITE_OK &&
           file->pMethods && file->pMethods->xRead(file, header, HEADER_SIZE, 0) == SQLITE_OK;
}

void journal_recover(const char *path, int application_id) {
    sqlite3 *handle = NULL;
    uint8_t header[HEADER_SIZE];
    uint32_t owner = GUINT32_TO_BE((uint32_t)application_id);
    if (sqlite3_open_v2(path, &handle, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK &&
        read_header(handle, header) && memcmp(header + APPLICATION_AT, &owner, sizeof owner) == 0) {
        /* Any read rolls back an unfinished commit, which a read-only connection cannot do. With
         * an exclusive lock, a write-ahead log can be folded in without shared memory. */
        if (header[WRITE_VERSION_AT] != WAL_VERSION) {
            if (g_file_test(sqlite3_filename_journal(sqlite3_db_filename(handle, "main")),
                            G_FILE_TEST_EXISTS))
                journal_wait_for_locks(handle, false);
            sqlite3_exec(handle, "PRAGMA schema_version", NULL, NULL, NULL);
        } else if (!journal_can_use_wal(path)) {
            sqlite3_exec(handle, "PRAGMA locking_mode = EXCLUSIVE", NULL, NULL, NULL);
            journal_leave_wal(handle);
        }
    }
    sqlite3_close(handle);
}
