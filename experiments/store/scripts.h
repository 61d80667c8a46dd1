/* The files of a run's outside methods, as rows of section_keys.
 *
 *   type           name             key                   value
 *   script         a file's path    digest, text          its SHA-256, its text
 *   script_digest  a script's label digest                the script's digest in this run
 *   script_use     a script's digest a use (file_uses.h)  what the use found
 *   script_output  a script's label a use that wrote      nothing
 *
 * A script's digest is used only while every use that was seen under it would find the same again.
 * Otherwise the differences go into it, which gives new trials and leaves the old ones alone. */
#pragma once

#include "plan/plan.h"
#include "store/database.h"

/* Gives the plans (of Plan) the identities that the database's record calls for. The file need not
 * exist. */
bool scripts_recall(const GPtrArray *plans, const char *database_path, GError **error);
bool scripts_recall_one(Plan *plan, Database *database, GError **error);

/* Gives a plan on frozen copies the identities of its stored run. False if a file that was not
 * copied has changed. */
bool scripts_restore(Plan *plan, Database *database, int64_t run);

/* Within the transaction that begins the run. */
void store_scripts(Database *database, int64_t run, const Plan *plan);

/* Adds a line (of char *) for each file that a merged shard's run and its fellow shards read with
 * different content. Their trials' ids do not tell. */
void scripts_compare_shards(Database *database, int64_t run, GPtrArray *conflicts);

/* Stores what file_uses_send() wrote, which must come before the trial's result. */
bool store_script_uses(Database *database, int64_t run, const Script *script, const guint8 *bytes,
                       const guint8 *end, GError **error);
