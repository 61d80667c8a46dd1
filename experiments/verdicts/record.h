/* Verdicts in a CSV file, against which a later run is checked. */
#pragma once

#include "store/verdicts.h"

#include <stdio.h>

/* Writes the judgements that are not on stand-ins. Only an earlier record is replaced. */
bool record_write(const GPtrArray *judgements, const char *path, GError **error);

/* Says which of the judgements differ from the file's. Claims that it lacks are passed over. */
bool record_compare(const GPtrArray *judgements, const char *path, FILE *stream, GError **error);
