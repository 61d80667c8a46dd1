#include "common/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>

enum { OPEN_FOLDERS = 16 };

static char *assigned;

void scratch_assign(const char *path) {
    assigned = g_strdup(path);
}

char *scratch_make(GError **error) {
    if (!assigned)
        return g_dir_make_tmp("psdlab-XXXXXX", error);
    if (mkdir(assigned, 0700) == 0)
        return g_strdup(assigned);
    fail_work(error, "cannot create %s: %s", assigned, g_strerror(errno));
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status;
    (void)type;
    (void)place;
    remove(path);
    return 0;
}

void scratch_remove(const char *path) {
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

char *scratch_last_words(const char *path) {
    g_autofree char *name = g_build_filename(path, SCRATCH_LOG, NULL);
    FILE *log = fopen(name, "rb");
    if (!log)
        return g_strdup("");
    char words[SCRATCH_LOG_SIZE];
    size_t length = fread(words, 1, sizeof words, log);
    fclose(log);
    g_autofree char *valid = g_strchomp(g_utf8_make_valid(words, (gssize)length));
    return g_strconcat(*valid ? ":\n" : "", valid, NULL);
}
