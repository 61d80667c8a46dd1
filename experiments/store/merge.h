/* Copies runs and trials from shards into one database. */
#pragma once

#include "store/database.h"

typedef struct {
    size_t added, known;  /* trials */
    GPtrArray *conflicts; /* char *: a line for each trial whose two results differ */
    GArray *runs;         /* int64_t: the listed runs that the shards' latest ones belong to */
    int64_t last_before;  /* the last run that the database had; negative until a shard is merged */
} Merge;

Merge merge_new(void);
void merge_clear(Merge *merge);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Merge, merge_clear)

/* Checks the shards for merging into the file `target`. Returns their paths, each once,
 * in the order of their last runs' starts, so that the order given does not matter. */
GPtrArray *shards_in_order(char *const *shards, const char *target, GError **error);

/* One transaction, which only reads the shard. A stored result is never replaced; a stored
 * failure is. */
bool store_merge(Database *database, Database *shard, Merge *merge, GError **error);
