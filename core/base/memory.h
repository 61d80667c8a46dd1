/* How much memory the program may use. Linux grants more than it has and kills the process that
 * then uses it, so large needs are checked beforehand. */
#pragma once

#include "base/error.h"

/* In bytes, and within a container's or a Slurm job's limit. The second is less under `ulimit -v`.
 */
double memory_installed(void);
double memory_available(void);

double memory_address_limit(void); /* that of `ulimit -v`, or infinite */

/* Refuses with "ORIGIN: WORK would need about ...". */
bool memory_check(double bytes, const char *origin, const char *work, GError **error);
