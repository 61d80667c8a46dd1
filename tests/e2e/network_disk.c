/* For LD_PRELOAD: makes the disk act as a network file system, in the ways that DISK_FAULTS lists.
 *
 *   maps   shared memory maps of files are refused
 *   type   it says that it is NFS
 *   locks  there are no locks
 *   quota  writes to a database fail once there have been DISK_WRITES
 *   crash  the process is killed in place of that write */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static bool has_fault(const char *name) {
    const char *faults = getenv("DISK_FAULTS");
    return faults && strstr(faults, name);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc has its own names.
void *mmap64(void *address, size_t length, int protection, int flags, int file, off64_t offset) {
    if (file < 0 || !(flags & MAP_SHARED) || !has_fault("maps"))
        return REAL(mmap64)(address, length, protection, flags, file, offset);
    errno = ENODEV;
    return MAP_FAILED;
}

void *mmap(void *address, size_t length, int protection, int flags, int file, off_t offset) {
    return mmap64(address, length, protection, flags, file, offset);
}

int statfs(const char *path, struct statfs *system) {
    int result = REAL(statfs)(path, system);
    if (has_fault("type"))
        system->f_type = NFS_SUPER_MAGIC;
    return result;
}

int fcntl64(int file, int command, ...) {
    va_list rest;
    va_start(rest, command);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    if (command != F_SETLK || !has_fault("locks"))
        return REAL(fcntl64)(file, command, argument);
    errno = ENOLCK;
    return -1;
}

static bool is_database(int file) {
    char link[64], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    ssize_t length = readlink(link, path, sizeof path - 1);
    return length > 3 && strcmp(path + length - 3, ".db") == 0;
}

ssize_t pwrite64(int file, const void *bytes, size_t count, off64_t offset) {
    static long writes;
    const char *most = getenv("DISK_WRITES");
    if (!most || !is_database(file) || writes++ < strtol(most, NULL, 10))
        return REAL(pwrite64)(file, bytes, count, offset);
    if (has_fault("crash"))
        raise(SIGKILL);
    errno = EDQUOT;
    return -1;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
