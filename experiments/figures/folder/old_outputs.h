/* Recognises psdlab's files in a folder that has no list of them, as versions up to 0.2.0 left it.
 * Files are named by their paths from the folder. */
#pragma once

#include "store/database.h"

/* The path of the database in the folder that the page or the figures are about, or NULL. */
char *old_outputs_owner(const char *folder);

/* Whether the file is one of the five of a figure whose script psdlab wrote. */
bool old_outputs_has_script(const char *folder, const char *name);

/* Visits the files that the page links to, with no experiment, and then the figures and tables
 * of all the database's runs. Some of the files may not exist. */
typedef void (*VisitOutput)(void *context, const char *name, const char *experiment);
void old_outputs_visit(Database *database, const char *folder, VisitOutput visit, void *context);
