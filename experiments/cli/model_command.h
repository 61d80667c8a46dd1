/* What `transform` and `predict` share: MODEL DATA in, and results on standard output. */
#pragma once

#include "fit/apply.h"

typedef bool (*ApplyModel)(Model *model, const DataSource *source, ReadOptions options, FILE *out,
                           GError **error);

bool run_model_command(char **arguments, ApplyModel apply, GError **error);
