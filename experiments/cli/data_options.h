/* The options that say how DATA is read, for every command that takes one. */
#pragma once

#include "data/source.h"

/* As given; NULL if absent. */
typedef struct {
    ReadOptions reading;
    char *labels, *header;
} DataOptions;

extern DataOptions data_options;

/* For a Command's `shared_options`. */
extern const GOptionEntry data_option_entries[];

/* Finds DATA and its labels, without hashing them, and sets the options to read it by. */
DataSource *data_argument(const char *text, ReadOptions *reading, GError **error);

/* Refuses an `output` that is one of the source's files. */
bool check_spares_data(const char *output, const DataSource *source, GError **error);
