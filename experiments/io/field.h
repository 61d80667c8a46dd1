/* What the text of one field means, and how messages show it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { FIELD_MISSING, FIELD_NUMBER, FIELD_WORD } FieldKind;

#define NOT_UTF8 "is not UTF-8 text; name the file's encoding, as in --encoding windows-1252"

/* A number is one under either decimal mark. */
FieldKind field_kind(const char *text);

/* Empty, or one of the usual words for a missing value. */
bool field_is_missing(const char *text);

/* Reads a number that has this decimal mark or none, and perhaps marks between its thousands. */
bool field_number(const char *text, char decimal, double *value);

static inline char other_mark(char decimal) {
    return decimal == '.' ? ',' : '.';
}

/* Equal for spellings that differ only in letter case, Unicode form or a final full stop. */
char *spelling_key(const char *text);

typedef struct {
    char text[192];
} Excerpt;

/* The start of `text`, as valid UTF-8 on one line. */
Excerpt excerpt(const char *text);
