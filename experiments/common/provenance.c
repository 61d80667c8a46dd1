#include "common/provenance.h"

#include "psdlab.h"
#include "source.inc"

#include <cblas.h>
#include <glib.h>
#include <sys/utsname.h>

const char *source_digest(void) {
    return TRIAL_DIGEST;
}

const char *source_version(void) {
    return PSDLAB_VERSION " (commit " SOURCE_COMMIT ", source " SOURCE_DIGEST
                          ", trials " TRIAL_DIGEST ")";
}

const char *compiler_version(void) {
#ifdef __clang__
    return __VERSION__;
#else
    return "GCC " __VERSION__;
#endif
}

const char *blas_version(void) {
    return openblas_get_config();
}

char *cpu_description(void) {
    struct utsname system = {0};
    uname(&system);
    g_autofree char *info = NULL;
    g_file_get_contents("/proc/cpuinfo", &info, NULL, NULL);
    g_auto(GStrv) parts =
        g_regex_split_simple("^model name\\s*: (.*)$", info ? info : "", G_REGEX_MULTILINE, 0);
    return g_strdup_printf("%s (%s, %u cores)", parts[0] && parts[1] ? parts[1] : "unknown",
                           system.machine, g_get_num_processors());
}
