#pragma once

#include <stddef.h>

/* The cores that taskset, Slurm or a container leaves to this process; at least 1. */
size_t cores_available(void);

/* Threads for one process: as many, or fewer under `ulimit -v`. */
size_t threads_available(void);
