/* One page on all that a database holds, which works offline and needs no script. */
#pragma once

#include "figures/folder/outputs.h"

/* Refuses a folder with an index.html that is no report, or one that is not the database's own
 * and belongs to another. */
bool report_check_folder(const char *folder, const char *database_path, GError **error);

/* Writes index.html, with figures/ and tables/ beside it, and only reads the database. If a figure
 * cannot be drawn, the page is written with its table, and then the call fails. The connection
 * stays focused on the runs that the page shows. */
bool report_write(Database *database, Outputs *outputs, GError **error);
