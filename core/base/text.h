/* Numbers as text, whatever the locale; lists; names for messages. */
#pragma once

#include "base/error.h"

typedef struct {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} NumberText;

/* The shortest of 15, 16 or 17 digits that reads back as the same double. */
NumberText number_exact(double value);
NumberText number_rounded(double value, int digits);

/* True if all of `text` is one finite decimal number. */
bool number_parse(const char *text, double *value);

/* "LOW:HIGH" with LOW below HIGH. An empty side leaves its number as it is. */
bool interval_parse(const char *text, double *low, double *high);

/* "did you mean 'NEAREST'? Valid: a, b, c", for a name that is not among `names` (of char *). */
char *suggest_name(const char *wrong, const GPtrArray *names);

/* Sets an error that names `what` and the nearest of `names`. */
bool refuse_name(const char *origin, const char *what, const char *name, const GPtrArray *names,
                 GError **error);
bool names_include(const GPtrArray *names, const char *name);

/* Appends `text` as a JSON string, quotes included. */
void json_append_string(GString *out, const char *text);

/* The trimmed items between commas; double quotes keep an item's commas. */
char **split_list(const char *text);

/* Whether `word` is in "a|b|c". */
bool words_include(const char *words, const char *word);
