/* Fits a user's rows, which may be sorted, hold copies or lack some labels. */
#pragma once

#include "model/estimator.h"

/* `warn`, unless it is NULL, is told of any copies. NULL on failure, and if the fit diverges. */
Model *fit_to_keep(const Estimator *estimator, const Rows *given,
                   void (*warn)(void *context, const char *text), void *context, GError **error);
