/* A table as HTML, LaTeX or Markdown. What is in a cell stays text. */
#pragma once

#include "common/text_table.h"

typedef enum { MARKUP_HTML, MARKUP_LATEX, MARKUP_MARKDOWN } Markup;

/* The header and the first `most_rows` rows. LaTeX gets a `tabular` that needs no package. In HTML,
 * a row stands out if its column "failed" is above zero. */
char *table_markup(const TextTable *table, Markup markup, guint most_rows);
