/* A fit that is also scored on held-out rows, beside what doing nothing gives. */
#pragma once

#include "model/estimator.h"

/* Fits `rows`, whose labelled ones are `shuffled`, and sets the model's held-out score and its
 * calibration. If there are too few rows to hold any out, it sets neither. NULL on failure. */
Model *fit_with_validation(const Estimator *estimator, const Rows *rows, const Rows *shuffled,
                           FitReport *report, GError **error);
