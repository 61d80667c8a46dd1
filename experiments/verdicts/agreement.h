/* How near the results are to the published values. */
#pragma once

#include "store/database.h"

/* From each experiment that has published values, to a sentence on them. The caller
 * checks the database. */
GHashTable *agreement_sentences(Database *database);
