/* A file of pairs: two row numbers from 1 on each line, and whether the rows are similar. */
#pragma once

#include "common/error.h"
#include "psdlab.h"

typedef struct {
    GArray *pairs;     /* psdlab_pair, from 0 */
    GArray *relations; /* int8_t: PSDLAB_AT_MOST if similar, PSDLAB_AT_LEAST if not */
} PairList;

/* `rows` is how many the data has. */
bool pairs_read(PairList *list, const char *path, size_t rows, GError **error);
void pair_list_clear(PairList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PairList, pair_list_clear)
