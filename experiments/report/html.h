/* The report in the making: its page, and the files that the page links to. */
#pragma once

#include "figures/folder/outputs.h"
#include "report/table_markup.h"
#include "store/database.h"

enum { HTML_MOST_ROWS = 200 }; /* of a table on the page */

typedef struct {
    Database *database;
    Outputs *outputs;
    const char *experiment; /* whose section is being written, or NULL */
    GString *html;
    GError *failure;   /* the first; no page is written after one */
    GError *not_drawn; /* why a figure has no picture, which does not stop the page */
} Report;

/* Like printf, with every argument escaped. Users' text enters the page through this and through
 * table_markup() alone. */
void html_add(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Keeps the first error in `kept`, and frees any other. NULL is no error. */
void html_keep_error(GError **kept, GError *error);

/* `base` is a path from the report's folder, without extension. */
char *html_address(const char *base, const char *extension);
void html_link(Report *report, const char *base, const char *extension, const char *label);

/* Writes the file, and links to it. */
void html_attach(Report *report, const char *base, const char *extension, const char *label,
                 const char *content);

/* Attaches the whole table as LaTeX and as Markdown. */
void html_attach_table(Report *report, const char *base, const TextTable *table);

/* Shows the table's first HTML_MOST_ROWS rows, in a box that scrolls. */
void html_table(Report *report, const TextTable *table);

/* Points at the CSV if the table that was shown has fewer than `all` rows. */
void html_point_to_rest(Report *report, const TextTable *table, guint all, const char *base);
