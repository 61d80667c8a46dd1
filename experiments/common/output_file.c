#include "common/output_file.h"

#include "common/files.h"

#include <sys/stat.h>
#include <zlib.h>

bool output_spares(const char *output, const char *input, GError **error) {
    return !g_file_test(output, G_FILE_TEST_IS_REGULAR) ||
           !paths_are_same(output, g_str_equal(input, "-") ? "/dev/stdin" : input) ||
           fail_input(error, "the output would overwrite the input %s", input);
}

bool output_check_kind(const char *path, const char *opening, const char *kind, GError **error) {
    struct stat status;
    if (output_is_stream(path) || stat(path, &status) || status.st_size == 0)
        return true;
    char start[256] = "";
    gzFile file = gzopen(path, "rbe");
    bool matches = file && gzread(file, start, sizeof start - 1) > 0 &&
                   g_regex_match_simple(opening, start, G_REGEX_RAW | G_REGEX_ANCHORED, 0);
    if (file)
        gzclose(file);
    return matches || fail_input(error,
                                 "%s is not %s, and is left as it is; remove it, or choose "
                                 "another name",
                                 path, kind);
}
