/* Keeps finished trials in a plan when their catalogue set is no longer installed. */
#pragma once

#include "plan/plan.h"
#include "store/database.h"

/* Replaces each plan (of Plan) for whose absent sets the database has finished trials. The file
 * need not exist. */
bool recall_absent_data(GPtrArray *plans, const char *database_path, GError **error);

/* The same for one plan. The caller checks the database. */
bool recall_absent_sets(Plan **plan, Database *database, GError **error);
