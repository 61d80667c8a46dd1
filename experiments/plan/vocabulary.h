/* The names by which a figure may refer to an experiment's results. */
#pragma once

#include "plan/plan.h"

typedef struct {
    GPtrArray *keys, *numeric_keys, *metrics, *shapes; /* char * */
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
