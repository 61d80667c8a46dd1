/* The names by which a figure or a claim may refer to an experiment's results. */
#pragma once

#include "plan/plan.h"

typedef struct {
    GPtrArray *keys, *numeric_keys, *metrics, *shapes; /* char * */
    GPtrArray *tables; /* of Param: the kind's and the config's methods' */
} Vocabulary;

Vocabulary vocabulary_of(const Plan *plan);
void vocabulary_clear(Vocabulary *vocabulary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Vocabulary, vocabulary_clear)

/* Whether each item of the list is among `names`. */
bool check_listed(const char *list, const char *what, const GPtrArray *names, const char *origin,
                  GError **error);

/* A filter "KEY=VALUE, ...", with its values spelt as the database has them; NULL if refused. */
char *checked_filter(const Plan *plan, const Vocabulary *vocabulary, const IniEntry *entry,
                     GError **error);

/* NULL for a key that is in no table, such as `method`. */
const Param *vocabulary_param(const Vocabulary *vocabulary, const char *key);

/* Whether the entry is LOW:HIGH. */
bool check_interval(const IniEntry *entry, GError **error);
