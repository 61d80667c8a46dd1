/* The cells of an experiment's latest run, their keys, and the selection among them. */
#pragma once

#include "store/database.h"

typedef struct {
    char *key;
    char *text;    /* equal numbers have equal text */
    double number; /* NaN for a word */
    bool given;    /* by the config, and not by a default */
} CellValue;

typedef struct {
    int64_t id;
    guint index;                         /* among its plan's cells */
    char *params;                        /* JSON */
    GPtrArray *values;                   /* CellValue */
    int planned, ended;                  /* trials */
    int failed;                          /* or diverged */
    size_t first_repeats, repeat_budget; /* before any are added, and the most that there may be */
} StoredCell;

/* An array of StoredCell, in the config's order. database_check() tells whether it is complete. */
GPtrArray *cells_read(Database *database, const char *experiment);

/* `key` is dataset, method, algorithm, or a key of the params or else of the settings.
 * NULL if it does not apply to the cell. */
const CellValue *cell_value(const StoredCell *cell, const char *key);
const char *cell_text(const StoredCell *cell, const char *key);

/* The cells that meet `only`, a list of "KEY=VALUE", in an array that borrows them. Conditions on
 * one key are alternatives, and a cell to which the key does not apply meets them. */
GPtrArray *cells_select(const GPtrArray *cells, char *const *only);
bool cell_meets(const StoredCell *cell, char *const *only);

/* Whether `key` has more than one value among the cells; not to apply counts as a value. */
bool cells_differ(const GPtrArray *cells, const char *key);

bool cells_agree(const StoredCell *first, const StoredCell *second, const char *key);

/* Whether each key of a filter applies to the cell. */
bool cell_has_keys(const StoredCell *cell, char *const *filter);

/* Whether the key takes several values within the cell's own method and data set. */
bool cell_sweeps(const StoredCell *cell, const char *key, const GPtrArray *cells);
