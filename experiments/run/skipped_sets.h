/* A shard's plan lacks the catalogue sets that its machine lacks, whatever any database holds. */
#pragma once

#include "store/database.h"

/* Adds such sets to a merged run's plan, if the database has finished trials on them. The run stays
 * as it is if its config cannot be planned here as it was there. */
bool keep_skipped_sets(Database *database, int64_t run, GError **error);
