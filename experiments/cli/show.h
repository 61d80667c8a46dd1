/* What the commands that change a database show afterwards. */
#pragma once

#include "store/database.h"

#include <stdio.h>

/* Draws the figures of the experiments (of char *) beside the database, and names them. */
bool show_figures(Database *database, const GPtrArray *experiments, GError **error);

/* Refreshes the verdicts, and then gives the summaries, the figures and the claims. With a folder
 * for it, the figures are those of a whole report. */
bool show_results(Database *database, const GPtrArray *experiments, const char *report_folder,
                  GError **error);

/* Says where the experiments' verdicts differ from those in a record. */
bool show_changes(Database *database, const GPtrArray *experiments, const char *record,
                  GError **error);

/* The first few lines (of char *), indented, and how many more there are. */
void show_some(const GPtrArray *lines, FILE *stream);

/* An error unless `failures` is 0. */
bool check_no_failures(size_t failures, GError **error);
