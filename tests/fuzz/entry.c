/* libFuzzer's entry; FUZZ_TARGET names the parser. */
#include "support/fuzz_targets.h"

#include <glib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    for (const FuzzTarget *target = fuzz_targets; target->name; target++)
        if (g_strcmp0(target->name, g_getenv("FUZZ_TARGET")) == 0)
            target->feed(bytes, size);
    return 0;
}
