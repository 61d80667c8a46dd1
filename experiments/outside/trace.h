/* Runs a command, and notes the paths that it and its children touch. A seccomp filter stops them
 * for ptrace at just the system calls that take a path, so this holds for any language. */
#pragma once

#include "outside/file_state.h"

typedef struct {
    FileStamp stamp;     /* when it was first touched */
    bool read;           /* before any write */
    bool written;        /* opened for writing, made, replaced or removed */
    const char *listing; /* a folder's digest when it was listed, if not just for imports */
    int64_t imported_at; /* its time of modification when it was last listed for those */
} Access;

typedef struct {
    const char *folder;
    char **words, **environment;
    int output; /* gets both its streams */
} Launch;

typedef struct {
    int status; /* as from wait() */
    double seconds;
    GHashTable *accesses; /* Access by absolute path; NULL unless all of them were seen */
    bool was_hindered;    /* it wanted what a traced process cannot have: set-user-ID, or ptrace */
} Trace;

void trace_clear(Trace *trace);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trace, trace_clear)

/* The caller must have no other children. Traced processes that outlive the command are killed. */
bool trace_run(Trace *trace, Launch launch, bool traced, GError **error);
