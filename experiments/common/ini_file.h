/* An INI file as sections of entries, each of which knows where it was written. */
#pragma once

#include "settings/settings.h"

typedef Entry IniEntry;

typedef struct {
    char *type; /* "method" in [method polar], in lower case */
    char *name; /* "polar", or "" */
    char *origin;
    GPtrArray *entries; /* IniEntry */
} IniSection;

typedef struct {
    char *path;
    char *text;
    GPtrArray *sections; /* IniSection */
} IniFile;

/* Refuses a repeated section or key. A line that ends in a backslash continues on the next. */
IniFile *ini_file_read(const char *path, GError **error);
IniFile *ini_file_parse(const char *path, const char *text, GError **error);
void ini_file_free(IniFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IniFile, ini_file_free)

/* NULL if there is none. Names match in any letter case. */
IniSection *ini_file_find(const IniFile *file, const char *type, const char *name);
IniEntry *ini_section_find(const IniSection *section, const char *key);
/* The entry in [TYPE NAME], or else in [TYPE]. */
const IniEntry *inherited_entry(const IniFile *file, const char *type, const char *name,
                                const char *key);

IniSection *ini_file_add(IniFile *file, const char *type, const char *name, const char *origin);
/* Adds the entry, or replaces the one with its key. */
void ini_section_set(IniSection *section, const char *key, const char *value, const char *origin);
