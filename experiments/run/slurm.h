/* Slurm's commands, and the scripts of a submission's two jobs. */
#pragma once

#include "common/error.h"

typedef struct {
    size_t tasks, workers;
    const char *partition, *time, *memory; /* NULL for the cluster's default */
} SlurmRequest;

bool slurm_is_installed(GError **error);

/* How many an array may have. */
size_t slurm_most_tasks(void);

/* Both return the job as sbatch names it, ID or ID;CLUSTER. The merge job starts once every task
 * has ended, in any way. */
char *slurm_submit_tasks(const char *folder, const SlurmRequest *request, GError **error);
char *slurm_submit_merge(const char *folder, const SlurmRequest *request, const char *tasks_job,
                         const char *database_path, GError **error);

/* Whether a job of the submission is waiting or running. */
bool slurm_is_queued(const char *folder, bool *queued, GError **error);
