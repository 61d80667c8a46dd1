/* A table of text, printed in aligned columns. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct TextTable TextTable;

TextTable *text_table_new(void);
/* With its header, which ends with NULL. */
TextTable *text_table_with(const char *const *header);
void text_table_free(TextTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextTable, text_table_free)

/* Adds a cell. The first row is the header. A column of numbers is aligned to the right. */
void text_table_put(TextTable *table, const char *text);
/* The same, like printf. */
void text_table_add(TextTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void text_table_end_row(TextTable *table);

/* Row 0 is the header, and is not counted. */
guint text_table_rows(const TextTable *table);
guint text_table_columns(const TextTable *table);
const char *text_table_cell(const TextTable *table, guint row, guint column);
bool text_table_is_numeric(const TextTable *table, guint column);

char *text_table_aligned(const TextTable *table);
void text_table_print(const TextTable *table, FILE *stream);
