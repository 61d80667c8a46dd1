/* Reads a large text on several threads. The rows, and the first error, are those that reading one
 * row after another would give. */
#pragma once

#include "data/block.h"

/* Whether to read on in pieces, when the block has room for so many more values. */
bool pieces_would_help(const Input *input, const Block *block, size_t room);

/* Adds rows to the block until the input ends or they may have filled the room. A row counts as
 * `row_values` and its entries. */
bool pieces_read(Block *block, Input *input, size_t room, size_t row_values, GError **error);
