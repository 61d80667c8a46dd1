/* A model's results on a source, which is read a few megabytes at a time. Notes on how it was read
 * go to standard error, and so does the score of any predictions. */
#pragma once

#include "data/source.h"
#include "model/model.h"

typedef struct {
    enum {
        PRINT_EMBEDDING,     /* CSV: z1, z2, ..., and the label last if the source has one */
        PRINT_PREDICTIONS,   /* a line for each row, and no header */
        PRINT_PROBABILITIES, /* CSV: a column for each class */
        PRINT_NEIGHBOURS     /* CSV: the row, class and distance of each neighbour */
    } what;
    size_t neighbours;
} Printout;

bool apply_model(Model *model, const DataSource *source, ReadOptions options, Printout printout,
                 FILE *out, GError **error);
