/* Whether the default label can be meant, and whether it holds classes or targets. */
#pragma once

#include "data/table/cells.h"

/* More different numbers than this are seldom classes. */
enum { MANY_CLASSES = 30 };

/* Sets `type` to LABEL_CLASS or LABEL_NUMBER, or refuses a label that was not asked for by name if
 * it is in doubt. Where a label is optional, such a one is given up with a note. */
bool label_decide(Cells *cells, Input *input, LabelType *type, GError **error);
