/* Tells the distinct numbers of a column apart: a hash table that holds the numbers themselves,
 * and so needs neither an allocation for each nor a call to compare them. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    size_t count, places;
    uint64_t *keys; /* a number's bits, inverted so that 0 is a free place */
} NumberSet;

/* With room for `most` numbers. Its pages stay untouched while it holds few. */
static inline NumberSet number_set_for(size_t most) {
    size_t places = most + most / 2 + 1;
    return (NumberSet){.places = places, .keys = g_new0(uint64_t, places)};
}

static inline void number_set_clear(NumberSet *set) {
    g_free(set->keys);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NumberSet, number_set_clear)

/* Adds a finite number if it is new, and returns its place, which no other number has. */
static inline size_t number_set_place(NumberSet *set, double number) {
    number += 0.0; /* -0 becomes 0 */
    uint64_t key = 0;
    memcpy(&key, &number, sizeof key);
    key = ~key;
    uint64_t hash = (key ^ key >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> 32;
    size_t place = hash * set->places >> 32;
    while (set->keys[place] && set->keys[place] != key)
        place = place + 1 < set->places ? place + 1 : 0;
    if (!set->keys[place]) {
        set->keys[place] = key;
        set->count++;
    }
    return place;
}
