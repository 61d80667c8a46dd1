#include "outside/trace.h"

#include "common/files.h"
#include "outside/listings.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum { OPEN, OPEN_HOW, EXECUTE, PROBE, CREATE, REPLACE, DEBUG } Action;

/* `path` is the argument that has it. With `at`, the one before is the folder it starts from. A
 * call with two paths has two entries. */
static const struct {
    unsigned number;
    Action action;
    int path;
    bool at;
} calls[] = {
    {SYS_openat, OPEN, 1, true},       {SYS_openat2, OPEN_HOW, 1, true},
    {SYS_execve, EXECUTE, 0, false},   {SYS_execveat, EXECUTE, 1, true},
    {SYS_statx, PROBE, 1, true},       {SYS_faccessat, PROBE, 1, true},
    {SYS_faccessat2, PROBE, 1, true},  {SYS_renameat2, REPLACE, 3, true},
    {SYS_unlinkat, REPLACE, 1, true},  {SYS_ptrace, DEBUG, 0, false},
    {SYS_renameat2, REPLACE, 1, true}, {SYS_readlinkat, PROBE, 1, true},
    {SYS_chdir, PROBE, 0, false},      {SYS_mkdirat, CREATE, 1, true},
    {SYS_symlinkat, CREATE, 2, true},  {SYS_linkat, CREATE, 3, true},
    {SYS_mknodat, CREATE, 1, true},    {SYS_truncate, REPLACE, 0, false},
#ifdef SYS_newfstatat
    {SYS_newfstatat, PROBE, 1, true},
#endif
#ifdef SYS_renameat
    {SYS_renameat, REPLACE, 3, true},  {SYS_renameat, REPLACE, 1, true},
#endif
#ifdef SYS_open /* 64-bit Arm has none of these */
    {SYS_open, OPEN, 0, false},        {SYS_creat, REPLACE, 0, false},
    {SYS_stat, PROBE, 0, false},       {SYS_lstat, PROBE, 0, false},
    {SYS_access, PROBE, 0, false},     {SYS_rename, REPLACE, 1, false},
    {SYS_unlink, REPLACE, 0, false},   {SYS_rename, REPLACE, 0, false},
    {SYS_readlink, PROBE, 0, false},   {SYS_mkdir, CREATE, 0, false},
    {SYS_rmdir, REPLACE, 0, false},    {SYS_symlink, CREATE, 1, false},
    {SYS_link, CREATE, 1, false},
#endif
};

enum { CALLS = G_N_ELEMENTS(calls), CANNOT_RUN = 127 };

typedef struct {
    Trace *trace;
    GHashTable *processes;
    uint32_t architecture; /* of the first call, which is our own execve() */
    bool missed;
    Listings listings;
} Tracer;

void trace_clear(Trace *trace) {
    g_clear_pointer(&trace->accesses, g_hash_table_unref);
}

/* io_uring opens files with no system call. Programs do without it, as on older kernels. */
static void install_filter(void) {
    struct sock_filter steps[CALLS + 5] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_io_uring_setup, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        [CALLS + 3] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE),
    };
    for (size_t i = 0; i < CALLS; i++)
        steps[3 + i] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls[i].number,
                                                    (uint8_t)(CALLS - i), 0);
    prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
    /* Without the flag, some kernels would slow the command's arithmetic. */
    syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
            &(struct sock_fprog){G_N_ELEMENTS(steps), steps});
}

/* With no tracer the filter would fail each call, so the child waits to hear that it has one. */
static void G_GNUC_NORETURN become_command(Launch launch, int socket) {
    bool has_tracer = false;
    signal(SIGPIPE, SIG_DFL);
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (dup2(launch.output, STDOUT_FILENO) >= 0 && dup2(launch.output, STDERR_FILENO) >= 0 &&
        nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 && chdir(launch.folder) == 0 &&
        read(socket, &has_tracer, sizeof has_tracer) > 0) {
        if (has_tracer)
            install_filter();
        execvpe(launch.words[0], launch.words, launch.environment);
    }
    dprintf(STDERR_FILENO, "cannot run '%s': %s\n", launch.words[0], strerror(errno));
    _exit(CANNOT_RUN);
}

/* Whole words are read, since those never cross the end of a page. */
static bool peek_text(pid_t process, uint64_t address, GString *text) {
    for (size_t skip = address % sizeof(long); text->len < PATH_MAX; skip = 0) {
        errno = 0;
        long word = ptrace(PTRACE_PEEKDATA, process, (void *)(address + text->len - skip), NULL);
        if (errno)
            return false;
        size_t length = strnlen((char *)&word + skip, sizeof word - skip);
        g_string_append_len(text, (char *)&word + skip, (gssize)length);
        if (length < sizeof word - skip)
            break;
    }
    return true;
}

static char *resolve(pid_t process, int folder, const char *name) {
    g_autofree char *link = folder == AT_FDCWD ? g_strdup_printf("/proc/%d/cwd", process)
                                               : g_strdup_printf("/proc/%d/fd/%d", process, folder);
    g_autofree char *base = *name == '/' ? g_strdup("/") : g_file_read_link(link, NULL);
    if (!base || *base != '/')
        return NULL;
    g_autofree char *whole = g_build_filename(base, name, NULL);
    /* After a symbolic link, ".." cannot be resolved in the text. */
    g_autofree char *real = strstr(whole, "/../") ? path_absolute(whole) : NULL;
    return g_canonicalize_filename(real ? real : whole, NULL);
}

static void note_access(Tracer *tracer, const char *path, Action action, uint64_t flags) {
    Trace *trace = tracer->trace;
    Access *access = g_hash_table_lookup(trace->accesses, path);
    if (!access) {
        access = g_memdup2(&(Access){.stamp = file_stamp(path)}, sizeof(Access));
        g_hash_table_insert(trace->accesses, g_strdup(path), access);
    }
    bool opens = (action == OPEN || action == OPEN_HOW) && !(flags & O_PATH);
    bool reads = opens && (flags & O_ACCMODE) != O_WRONLY && !(flags & O_TRUNC);
    listings_note(&tracer->listings, access, path, action == PROBE, reads);
    access->read |= (reads || action == EXECUTE) && !access->written;
    access->written |= action == REPLACE || (action == CREATE && !access->stamp.mode) ||
                       (opens && (flags & O_ACCMODE) != O_RDONLY);
    trace->was_hindered |= action == EXECUTE && (access->stamp.mode & (S_ISUID | S_ISGID));
}

/* This and the next are false if the call could not be made out. */
static bool note_path(Tracer *tracer, pid_t process, size_t entry, const uint64_t *arguments) {
    const uint64_t *argument = arguments + calls[entry].path;
    Action action = calls[entry].action;
    tracer->trace->was_hindered |= action == DEBUG;
    if (action == DEBUG || !argument[0])
        return true;
    g_autoptr(GString) name = g_string_new(NULL);
    if (!peek_text(process, argument[0], name))
        return errno == ESRCH;
    uint64_t flags = action == OPEN_HOW
                         ? (uint64_t)ptrace(PTRACE_PEEKDATA, process, (void *)argument[1], NULL)
                         : argument[1];
    int folder = calls[entry].at ? (int)argument[-1] : AT_FDCWD;
    g_autofree char *path = name->len ? resolve(process, folder, name->str) : NULL;
    if (path)
        note_access(tracer, path, action, flags);
    return path || !name->len || folder != AT_FDCWD; /* a bad descriptor opens nothing */
}

static bool note_call(Tracer *tracer, pid_t process) {
    struct __ptrace_syscall_info call = {0};
    if (ptrace(PTRACE_GET_SYSCALL_INFO, process, (void *)sizeof call, &call) < 0)
        return errno == ESRCH;
    if (!tracer->architecture)
        tracer->architecture = call.arch;
    bool ok = call.arch == tracer->architecture;
    for (size_t i = 0; ok && i < CALLS; i++)
        if (calls[i].number == call.seccomp.nr)
            ok = note_path(tracer, process, i, call.seccomp.args);
    return ok;
}

static void resume(Tracer *tracer, pid_t process, int status) {
    int event = status >> 16;
    g_hash_table_add(tracer->processes, GINT_TO_POINTER(process));
    if (event == PTRACE_EVENT_SECCOMP && !note_call(tracer, process))
        tracer->missed = true;
    if (event == PTRACE_EVENT_STOP && WSTOPSIG(status) != SIGTRAP)
        ptrace(PTRACE_LISTEN, process, NULL, NULL);
    else
        ptrace(PTRACE_CONT, process, NULL, (void *)(intptr_t)(event ? 0 : WSTOPSIG(status)));
}

static void follow(Tracer *tracer, pid_t command) {
    struct rusage usage = {0};
    int status = 0;
    for (pid_t process = 0; process != command || WIFSTOPPED(status);) {
        process = wait4(-1, &status, __WALL, &usage);
        if (process < 0 && errno != EINTR)
            break;
        if (process > 0 && WIFSTOPPED(status))
            resume(tracer, process, status);
        else
            g_hash_table_remove(tracer->processes, GINT_TO_POINTER(process));
    }
    tracer->trace->status = status;
    tracer->trace->seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                             1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

/* Only a process that we trace can be interrupted, so an id that was reused is never killed. */
static void kill_survivors(const Tracer *tracer) {
    g_autoptr(GList) processes = g_hash_table_get_keys(tracer->processes);
    for (const GList *process = processes; process; process = process->next)
        if (ptrace(PTRACE_INTERRUPT, GPOINTER_TO_INT(process->data), NULL, NULL) == 0)
            kill(GPOINTER_TO_INT(process->data), SIGKILL);
    int status = 0;
    for (pid_t process; (process = waitpid(-1, &status, __WALL)) > 0;)
        if (WIFSTOPPED(status))
            kill(process, SIGKILL);
}

bool trace_run(Trace *trace, Launch launch, bool traced, GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_work(error, "cannot start the command: %s", g_strerror(errno));
    pid_t command = fork();
    if (command == 0)
        become_command(launch, ends[1]);
    int cause = errno;
    intptr_t options = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                       PTRACE_O_TRACECLONE | PTRACE_O_EXITKILL;
    traced = traced && command > 0 && ptrace(PTRACE_SEIZE, command, NULL, (void *)options) == 0;
    send(ends[0], &traced, sizeof traced, MSG_NOSIGNAL);
    close(ends[0]);
    close(ends[1]);
    if (command < 0)
        return fail_work(error, "cannot start the command: %s", g_strerror(cause));

    trace_clear(trace);
    *trace = (Trace){.accesses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_autoptr(GHashTable) processes = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) recent = g_ptr_array_new();
    Tracer tracer = {.trace = trace, .processes = processes, .listings.recent = recent};
    follow(&tracer, command);
    kill_survivors(&tracer);
    if (tracer.missed || !tracer.architecture)
        trace_clear(trace);
    return true;
}
