/* How much memory the program may use. Linux grants more than it has and kills the process that
 * then uses it, so large needs are checked beforehand. */
#pragma once

#include "common/error.h"

/* The limit that a container or a Slurm job sets, given /proc/self/cgroup and /sys/fs/cgroup.
 * Infinite if there is none. */
double memory_group_limit(const char *membership, const char *mount);

/* These are in bytes, and within that limit. The second is less under `ulimit -v`. */
double memory_installed(void);
double memory_available(void);

/* Refuses with "ORIGIN: WORK would need about ...". */
bool memory_check(double bytes, const char *origin, const char *work, GError **error);
