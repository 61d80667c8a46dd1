/* The label column: whether the default one can be meant, and its classes or targets. */
#pragma once

#include "data/cells.h"
#include "data/dataset.h"

/* More different numbers than this are seldom classes. */
enum { MANY_CLASSES = 30 };

bool is_usual_label_name(const char *name);

/* What LABEL_EITHER comes to. */
LabelType label_likely_type(const Cells *cells, size_t label);

/* Refuses a label that was not asked for by name, if another column more likely is the class, or
 * if it must be a class and plainly is none. */
bool label_check_default(const Cells *cells, size_t label, LabelType type, GError **error);

/* Refuses a word among targets, and a stray one among classes that are numbers. */
bool label_check_words(const Cells *cells, size_t label, LabelType type, GError **error);

/* Sets the classes or the targets of `dataset`. The cell of a missing label stays NaN. */
bool label_extract(Cells *cells, size_t label, LabelType type, bool keep_unlabelled,
                   Dataset *dataset, GError **error);

/* True for measurements, and for values that seldom repeat. */
bool is_no_class(const Profile *profile);
