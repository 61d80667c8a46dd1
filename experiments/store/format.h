/* The database's format: creating it, checking it, and migrating an older one. */
#pragma once

#include "store/database.h"

enum { APPLICATION_ID = 0x5053444c }; /* "PSDL" */

/* Creates the tables and views in a blank database. */
void format_create(Database *database);

/* Refuses a file of another program or of a newer format. For writing, a blank file gets the
 * schema and an older one is migrated. For reading, the file is left as it is, and what an older
 * format lacks is made in temporary tables and views. */
bool format_prepare(Database *database, DatabaseMode mode, GError **error);

/* Makes temporary copies of the views, unless they are there. They hide the stored ones from this
 * connection, and refer to any other temporary table or view before a stored one of its name. */
void format_copy_views(Database *database);
