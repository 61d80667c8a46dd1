/* Data files made from text in a test, and what the readers make of them. */
#pragma once

#include "data/source.h"

/* Writes a file into a folder that is removed when the program ends, and returns its path. */
char *scratch_file(const char *name, const void *bytes, size_t size);
const char *scratch_folder(void);

GBytes *gzipped(const void *bytes, size_t size);

/* Reads the bytes as a file "f". NULL options are the defaults. */
Dataset *read_bytes(const void *bytes, size_t size, const ReadOptions *options, GError **error);

/* "1 2.5 a; 3 nan b": each row's features, then its class's name or its target. */
char *rows_as_text(const Dataset *dataset);

/* The text reads as `rows`, and a note holds `note`; or, if that is NULL, there are no notes. */
void check_reads(const char *text, const ReadOptions *options, const char *rows, const char *note);
void check_refuses(const char *text, const ReadOptions *options, const char *message);
