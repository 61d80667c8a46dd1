/* What the text of one field means, and how messages show it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { FIELD_MISSING, FIELD_NUMBER, FIELD_WORD } FieldKind;

#define NOT_UTF8 "is not UTF-8 text; save the file with the encoding UTF-8"

FieldKind field_kind(const char *text);
bool field_is_missing(const char *text);

/* Equal for spellings that differ only in letter case, Unicode form or a final full stop. */
char *spelling_key(const char *text);

typedef struct {
    char text[192];
} Excerpt;

/* The start of `text`, as valid UTF-8 on one line. */
Excerpt excerpt(const char *text);
