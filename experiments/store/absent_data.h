/* Keeps finished trials in a plan when their catalogue set is no longer installed. */
#pragma once

#include "store/database.h"

/* Replaces each plan (of Plan) for whose absent sets the database has finished trials. The file
 * need not exist. */
bool recall_absent_data(GPtrArray *plans, const char *database_path, GError **error);
