/* Numbers as text, whatever the locale, and names for messages. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} NumberText;

/* The shortest of 15, 16 or 17 digits that reads back as the same double. */
NumberText number_exact(double value);
NumberText number_rounded(double value, int digits);

/* True if all of `text` is one finite decimal number. */
bool number_parse(const char *text, double *value);

/* "did you mean 'NEAREST'? Valid: a, b, c", for a name that is not among `names` (of char *). */
char *suggest_name(const char *wrong, const GPtrArray *names);

/* Appends `text` as a JSON string, quotes included. */
void json_append_string(GString *out, const char *text);
