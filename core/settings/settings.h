/* Keys and their values. One table of Param drives parsing, checking and `psdlab list`. */
#pragma once

#include "base/error.h"

typedef enum {
    PARAM_INTEGER,
    PARAM_REAL,
    PARAM_WORD,    /* one of `words` */
    PARAM_NAME,    /* any text; commas make a sweep */
    PARAM_ANY,     /* an outside method's: a number or a range if it reads as one, else a name */
    PARAM_NUMBERS, /* several numbers with spaces between them */
    PARAM_TEXT     /* any text, commas included; never swept */
} ParamType;

/* A table ends with a Param that has no name. */
typedef struct {
    const char *name;
    ParamType type;
    const char *fallback; /* the default; if NULL, the key is absent unless it is given */
    const char *help;
    double min, max;
    const char *words; /* "a|b"; a numeric key takes these as well as numbers */
    const char
        *when; /* "KEY=a|b" or "KEY!=a", perhaps several with " & ": elsewhere the key is dropped */
    bool cosmetic; /* no part of a trial's identity */
} Param;

typedef struct {
    const Param *param;
    const char *text;            /* in one spelling for each value */
    double number;               /* NaN unless it is a number */
    const char *origin;          /* where it was written; NULL for a default */
    const GPtrArray *candidates; /* for a tuned key: the Values to choose among */
} Value;

/* One value for each key that applies. */
typedef struct {
    const Value **values;
    size_t count;
} Settings;

/* A key and its text, as the user wrote them. */
typedef struct {
    char *key; /* in lower case */
    char *value;
    char *origin; /* "FILE:LINE", or the option that set it */
} Entry;

const Param *param_find(const Param *table, const char *name);

/* Adds to `names` each key of the `tables` (of Param) that it lacks. */
void add_key_names(GPtrArray *names, const GPtrArray *tables);

/* As a JSON number or string. */
void value_append_json(GString *json, const Value *value);

/* NULL if the key is absent. */
const Value *settings_find(const Settings *settings, const char *key);
const char *settings_text(const Settings *settings, const char *key);
bool settings_is(const Settings *settings, const char *key, const char *word);

/* These give `otherwise` if the key is absent or holds a word. */
double settings_real_or(const Settings *settings, const char *key, double otherwise);
size_t settings_size_or(const Settings *settings, const char *key, size_t otherwise);
/* For keys that always hold a number. */
double settings_real(const Settings *settings, const char *key);
size_t settings_size(const Settings *settings, const char *key);
/* Of double; empty if the key is absent. */
GArray *settings_numbers(const Settings *settings, const char *key);

/* Where the key was written, or `otherwise` if it was not. */
const char *settings_origin(const Settings *settings, const char *key, const char *otherwise);

/* `key`, and then the settings but for the names in `left_out`, which is like "a|b". */
char *settings_append(const char *key, const Settings *settings, const char *left_out);

/* Of Settings: each combination of the tuned keys' candidates; just one if no key is tuned. */
GArray *settings_candidates(const Settings *settings);

/* An empty array of Settings that frees its members' arrays. */
GArray *settings_array_new(void);
