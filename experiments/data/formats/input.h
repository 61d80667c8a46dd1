/* Opens a data file in whichever format its content shows. */
#pragma once

#include "data/formats/format.h"

Input *input_open(DataFile file, const ReadOptions *options, GError **error);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)
