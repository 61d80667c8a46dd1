/* From a source to a model. Notes on how it was read go to standard error. */
#pragma once

#include "data/source.h"
#include "model/request.h"

typedef struct {
    const DataSource *source;
    ReadOptions reading;
    Request request;
    const char *pairs; /* a metric's: the path of a file of pairs, or NULL */
    const char *loss;  /* a linear model's: logistic, squared or NULL */
} FitOptions;

Model *fit_file(const FitOptions *options, GError **error);
