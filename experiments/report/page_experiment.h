/* An experiment's part of the report: figures, tables, config and provenance. */
#pragma once

#include "report/html.h"

/* `agreement` is a sentence on its published values, or NULL. */
void page_experiment(Report *report, const char *experiment, const char *agreement);

/* "" if the config gives none. */
char *experiment_title(Database *database, const char *experiment);

/* The id of its section. */
char *experiment_anchor(const char *experiment);
