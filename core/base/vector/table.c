#include "base/vector/lanes.h"

#define QUOTED(word) #word
#define NAME_OF(variant) QUOTED(variant)
#define ENTRY(type, name, parameters) .name = VARIANT(name),

const psd_kernel_set VARIANT(kernels) = {.name = NAME_OF(PSD_VARIANT), PSD_KERNELS(ENTRY)};
