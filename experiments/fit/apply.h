/* A model's results on a source, which is read a few megabytes at a time. Notes on how it was read
 * go to standard error. */
#pragma once

#include "data/source.h"
#include "model/model.h"

/* CSV: the header z1, z2, ..., and the label last if the source has one. */
bool print_embedding(Model *model, const DataSource *source, ReadOptions options, FILE *out,
                     GError **error);

/* A line for each row. If the source has labels, the score goes to standard error. */
bool print_predictions(Model *model, const DataSource *source, ReadOptions options, FILE *out,
                       GError **error);
