/* What became of each column of a file: all that is needed to encode another file alike. */
#pragma once

#include "common/error.h"

typedef enum { COLUMN_NUMBER, COLUMN_CATEGORY, COLUMN_LABEL, COLUMN_LEFT_OUT } ColumnRole;

typedef struct {
    char *name; /* NULL if the file has no header */
    ColumnRole role;
    GPtrArray *categories; /* COLUMN_CATEGORY: char *, a feature each, in order of appearance */
} Column;

/* Features follow the order of the columns. */
typedef struct {
    const char *format; /* in words, such as "comma-separated text" */
    size_t width;       /* 0 for a sparse file, which has indices and no columns */
    Column *columns;
    unsigned index_base; /* a sparse file's index of the first feature */
} Schema;

/* Unnamed columns of numbers. */
void schema_init(Schema *schema, size_t width);
void schema_clear(Schema *schema);

/* How many features the column gives. */
size_t column_features(const Column *column);

/* Finds a column by its name, in any letter case, or else by its number from 1. */
bool schema_find(const Schema *schema, const char *text, size_t *column, GError **error);

typedef struct {
    char text[224];
} ColumnTitle;

/* "column 3 (width)", for messages. */
ColumnTitle column_title(const Schema *schema, size_t column);
