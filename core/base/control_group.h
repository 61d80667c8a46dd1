/* The limits that a container or a Slurm job sets. Each is infinite if there is none. */
#pragma once

typedef struct {
    double bytes, cores;
} GroupLimits;

/* Given /proc/self/cgroup and /sys/fs/cgroup. */
GroupLimits group_limits_at(const char *membership, const char *mount);

/* This process's, read once. */
GroupLimits group_limits(void);
