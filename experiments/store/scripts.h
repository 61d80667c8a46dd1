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

/* Going through the runs lets SQLite use the table's index. */
#define FROM_KEYS " FROM runs CROSS JOIN section_keys ON run = runs.id"

/* Gives the plans (of Plan) the identities that the database's record calls for. The caller checks
 * the database. */
void scripts_recall(const GPtrArray *plans, Database *database);

/* Gives a plan on frozen copies the identities of its stored run. False if a file that was not
 * copied has changed. */
bool scripts_restore(Plan *plan, Database *database, int64_t run);

/* Within the transaction that begins the run. */
void store_scripts(Database *database, int64_t run, const Plan *plan);

/* Within a transaction, these add one file, and one row. False if the row was there. */
void store_script_file(Database *database, int64_t run, const Script *script,
                       const ScriptFile *file);
bool scripts_keep(Database *database, int64_t run, const char *type, const char *name,
                  const char *key, const char *value);
