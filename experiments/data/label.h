/* The label column: whether the default one can be meant, and its classes or targets. */
#pragma once

#include "data/cells.h"
#include "data/dataset.h"

/* Refuses a label that was not asked for by name, if it plainly is no class or if another column
 * more likely is. */
bool label_check_default(const Cells *cells, size_t label, GError **error);

/* Sets the classes or the targets of `dataset`, and its `rows`, from the rows that have a label.
 * The label's cell is NaN in the others. */
bool label_extract(Cells *cells, size_t label, LabelType type, Dataset *dataset, GError **error);

/* True for measurements, and for values that seldom repeat. */
bool is_no_class(const Profile *profile);
