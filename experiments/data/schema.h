/* What became of each column of a file: all that is needed to encode another file alike. */
#pragma once

#include "common/error.h"

typedef enum { COLUMN_NUMBER, COLUMN_CATEGORY, COLUMN_LABEL, COLUMN_LEFT_OUT } ColumnRole;

/* What the file or the user says of a column. A binary one is a number, or two classes. */
typedef enum {
    UNDECLARED,
    DECLARED_NUMBER,
    DECLARED_BINARY,
    DECLARED_VALUES,
    DECLARED_TEXT,
    DECLARED_DATE
} Declaration;

#define NO_COLUMN G_MAXSIZE

typedef struct {
    char *name; /* NULL if the file has no header */
    ColumnRole role;
    Declaration declared;
    bool included;         /* the user wants it for a feature */
    GPtrArray *categories; /* COLUMN_CATEGORY: char *, a feature each, in order of appearance */
} Column;

/* Features follow the order of the columns. */
typedef struct {
    const char *format; /* in words, such as "comma-separated text" */
    size_t width;       /* 0 for a sparse file, which has indices and no columns */
    Column *columns;
    size_t indices;      /* without columns: how many features there are */
    unsigned index_base; /* and the index of the first */
    bool has_serial;     /* index 0 numbers the rows of a precomputed kernel */

    /* The options of these names that other files are read by, unless they are given others. */
    char *missing, *decimal, *spellings;
    /* In a model of format 1, a category of one value is filled where missing, like any other. */
    bool fills_indicators;
} Schema;

/* Unnamed columns of numbers. */
void schema_init(Schema *schema, size_t width);
void schema_clear(Schema *schema);

/* How many features the column gives. */
size_t column_features(const Column *column);

size_t schema_features(const Schema *schema);

/* NO_COLUMN if there is none. */
size_t schema_label(const Schema *schema);

static inline bool schema_has_names(const Schema *schema) {
    return schema->width && schema->columns[0].name;
}

/* "number", "category", "label" or "unused". */
const char *column_role_name(ColumnRole role);

bool is_usual_label_name(const char *name);

/* Finds a column by its name, in any letter case, or else by its number from 1. */
bool schema_find(const Schema *schema, const char *text, size_t *column, GError **error);

typedef struct {
    char text[224];
} ColumnTitle;

/* "column 3 (width)", for messages; "the label" for NO_COLUMN. */
ColumnTitle column_title(const Schema *schema, size_t column);
