#include "common/output_file.h"

#include "common/files.h"

bool output_spares(const char *output, const char *input, GError **error) {
    return !g_file_test(output, G_FILE_TEST_IS_REGULAR) ||
           !paths_are_same(output, g_str_equal(input, "-") ? "/dev/stdin" : input) ||
           fail_input(error, "the output would overwrite the input %s", input);
}
