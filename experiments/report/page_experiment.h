/* An experiment's part of the report: figures, tables, config and provenance. */
#pragma once

#include "report/html.h"

void page_experiment(Report *report, const char *experiment);

/* "" if the config gives none. */
char *experiment_title(Database *database, const char *experiment);

/* The id of its section. */
char *experiment_anchor(const char *experiment);
