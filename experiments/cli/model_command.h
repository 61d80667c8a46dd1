/* What `transform` and `predict` share: MODEL DATA in, and results on standard output. */
#pragma once

#include "fit/apply.h"

bool run_model_command(char **arguments, Printout printout, GError **error);
