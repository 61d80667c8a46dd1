#pragma once

#include "kinds/trial.h"

/* The keys of [data] that say where rows come from, and how they are read. */
extern const Param source_params[];

/* For each class, whether the key lists it; all, if the key is absent. NULL if it names no class.
 */
bool *listed_classes(const Trial *trial, const char *key, GError **error);
