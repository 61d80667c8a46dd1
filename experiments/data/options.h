/* How a file is to be read. docs/data.md gives the rules that these options override. */
#pragma once

#include "data/dataset.h"

/* One of these, or the number of the header's line. */
typedef int HeaderChoice;
enum { HEADER_NO = -2, HEADER_YES = -1, HEADER_DETECT = 0 };

/* The texts are as the user wrote them, and NULL leaves the choice to the reader. */
typedef struct {
    LabelType label_type;
    const char *label; /* a column's name or its number from 1, or "none" */
    const char *group; /* likewise, or "label" */
    const char *ignore, *include, *numeric, *categorical; /* lists of columns */
    const char *missing, *spellings, *separator, *decimal, *skip, *encoding, *member;
    const char *labels_header; /* whether a file of labels has one */
    HeaderChoice header;

    bool label_optional;  /* a default label that would be refused becomes a feature, with a note */
    bool wants_classes;   /* the user has said that the labels are classes, whatever their values */
    bool keep_unlabelled; /* rows without a label are not left out */
    bool columns_only;    /* learns the schema from the first rows, and gives no features */

    /* For data_stream_open(): the schema and classes to read by, and whether the file is the one
     * that they are being learnt from, so that new values and indices join them. */
    Schema *known;
    GPtrArray *classes;
    bool extend;

    size_t piece_bytes; /* how much text a thread takes at a time; 0 for what is quickest */
} ReadOptions;

/* A text among the options, under its name in commands and configs. */
typedef struct {
    const char *name;
    size_t offset;
    const char *words; /* "a|b" if it takes only those */
} ReadKey;

/* Ends with one that has no name. */
extern const ReadKey read_keys[];

#define READ_OPTION(options, key) G_STRUCT_MEMBER(const char *, options, (key)->offset)

bool read_options_check(const ReadOptions *options, GError **error);

/* From "auto", "yes", "no", a line's number, or NULL. */
bool header_choice(const char *text, HeaderChoice *choice, GError **error);
