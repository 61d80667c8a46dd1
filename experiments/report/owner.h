/* Which of the databases in a folder has its figures, tables and page there. */
#pragma once

#include "store/database.h"

/* The owner's path, or NULL if the folder is free. `marker` is empty if the folder has none. */
char *owner_find(const char *folder, GKeyFile *marker);

/* Names the database as the owner if it lies in the folder, and otherwise nobody. */
void owner_record(const char *folder, GKeyFile *marker, Database *database);
