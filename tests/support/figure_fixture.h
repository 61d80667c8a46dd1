/* A results database of made-up rows in a folder of its own, and the figures drawn from it. */
#pragma once

#include "store/database.h"

#include <stdint.h>

typedef struct {
    char *root, *folder;
    Database *database;
    const char *experiment;
    int64_t run, cell, repeat; /* the latest of each */
    GPtrArray *drawn;          /* from the latest drawing */
    GPtrArray *texts;          /* that were handed out */
} Fixture;

/* For cmocka. The fixture starts with an experiment named "e". */
int fixture_set_up(void **state);
int fixture_tear_down(void **state);

void add_experiment(Fixture *fixture, const char *name);
/* `keys` is "KEY=VALUE|KEY=VALUE|...". */
void add_figure(Fixture *fixture, const char *name, const char *keys);
/* The cell's settings add "rank": 5 to its params. */
void add_cell(Fixture *fixture, const char *dataset, const char *method, const char *params);
/* The next repeat of the latest cell, with one metric, `error`. It diverged if that is NaN. */
void add_trial(Fixture *fixture, double error);
/* These add to the latest trial. */
void add_curve_point(Fixture *fixture, const char *metric, int64_t step, double seconds,
                     double value);
void add_shape_point(Fixture *fixture, const char *shape, double x, double y, double z);

bool try_drawing(Fixture *fixture, GError **error);
void draw(Fixture *fixture);

/* Of the first figure drawn. The fixture owns the results. */
const char *figure_path(Fixture *fixture, const char *extension);
const char *figure_file(Fixture *fixture, const char *extension);
/* The SVG as an XML parser reads it: each piece of text between two '|'. */
const char *figure_words(Fixture *fixture);
/* A column of the CSV as libcsv reads it, joined with '|', and one of its numbers. */
const char *figure_column(Fixture *fixture, const char *name);
double figure_number(Fixture *fixture, const char *name, guint row);
