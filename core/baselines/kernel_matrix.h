/* What the methods that start from a kernel K share. */
#pragma once

#include "base/dense.h"

/* Checks 1 ≤ rank ≤ count, and that K is finite and symmetric. */
psdlab_status psd_check_kernel(const double *kernel, size_t count, size_t rank);
