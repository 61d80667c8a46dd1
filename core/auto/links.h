/* Pairs of a table's rows that are known to be similar or dissimilar. Many small classes and a
 * user's pairs both take this form. */
#pragma once

#include "auto/table.h"

typedef struct {
    psdlab_pair *at;
    size_t count;
} psd_pairs;

typedef struct {
    const psd_table *table; /* with pairs, its classes are the components of the similar ones */
    psd_pairs similar, dissimilar;
    bool has_classes; /* false if the components cannot be taken for classes */
    bool is_labelled; /* whether the classes were given */
} psd_links;

/* Whether most rows are in classes that have fewer rows than there are classes. */
psdlab_status psd_has_small_classes(bool *answer, const psd_table *table);

/* Pairs each row with the next few of its class. */
psdlab_status psd_link_classes(psd_links *links, psd_arena *arena, const psd_table *table,
                               psdlab_random *random);

/* A caller's pairs, which name the caller's rows. */
typedef struct {
    const psdlab_pair *pairs;
    const int8_t *relations;
    size_t count, row_count;
} psd_given_pairs;

/* Names each row's connected component under the similar pairs, and marks the rows in any pair. */
void psd_find_components(uint32_t *components, bool *is_paired, psd_given_pairs given);

/* Takes the pairs of two different rows of the table, in a random order. */
psdlab_status psd_link_pairs(psd_links *links, psd_arena *arena, const psd_table *table,
                             psd_given_pairs given, psdlab_random *random);

/* The rows in classes of `least` rows or more, on a view of the table that has no other class. */
psdlab_status psd_keep_classes(psd_subset *kept, psd_arena *arena, const psd_table *table,
                               size_t least);

/* Gives the rows of a few large components, if those hold most similar rows, and else no rows. */
psdlab_status psd_find_large_classes(psd_subset *large, psd_arena *arena, const psd_links *links);
