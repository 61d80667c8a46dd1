#include "base/cores.h"
#include "cli/command.h"
#include "cli/show_merge.h"

static bool run(char **arguments, const char *path, GError **error) {
    g_autoptr(GPtrArray) shards = shards_in_order(arguments, path, error);
    g_autoptr(Database) database = shards ? database_open(path, DATABASE_WRITE, error) : NULL;
    g_auto(Merge) merge = merge_new();
    bool ok = database != NULL;
    for (guint i = 0; ok && i < shards->len; i++) {
        g_autoptr(Database) shard = database_open(shards->pdata[i], DATABASE_READ, error);
        ok = shard && store_merge(database, shard, &merge, error);
    }
    return ok && show_merge(database, &merge, NULL, cores_available(), error);
}

const Command merge_command = {
    .name = "merge",
    .usage = "SHARD...",
    .summary = "Join the databases of shards, and report missing and conflicting trials",
    .least_arguments = 1,
    .most_arguments = -1,
    .takes_database = true,
    .run = run,
};
