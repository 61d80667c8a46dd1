#pragma once

#include <stddef.h>

/* The cores that taskset, Slurm or a container leaves to this process; at least 1. */
size_t cores_available(void);
