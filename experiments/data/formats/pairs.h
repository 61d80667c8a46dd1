/* A file of pairs: two row numbers from 1 on each line, and whether the rows are similar. */
#pragma once

#include "data/options.h"
#include "io/unpack.h"
#include "psdlab.h"

typedef struct {
    GArray *pairs;     /* psdlab_pair, from 0 */
    GArray *relations; /* int8_t: PSDLAB_AT_MOST if similar, PSDLAB_AT_LEAST if not */
} PairList;

/* The numbers count the `data`'s empty rows too. Pairs with such a row are left out, with a note.
 */
bool pairs_read(PairList *list, DataFile file, const char *encoding, Dataset *data, GError **error);
void pair_list_clear(PairList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PairList, pair_list_clear)
