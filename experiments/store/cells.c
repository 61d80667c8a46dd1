#include "store/cells.h"

#include "base/text.h"
#include "store/run_keys.h"

#include <math.h>
#include <string.h>

static void value_free(void *pointer) {
    CellValue *value = pointer;
    g_free(value->key);
    g_free(value->text);
    g_free(value);
}

static void cell_free(void *pointer) {
    StoredCell *cell = pointer;
    g_free(cell->params);
    g_ptr_array_unref(cell->values);
    g_free(cell);
}

static void add_value(StoredCell *cell, const char *key, const char *word, double number,
                      bool given) {
    CellValue *value = g_new(CellValue, 1);
    NumberText digits = number_exact(number);
    *value =
        (CellValue){g_strdup(key), g_strdup(isnan(number) ? word : digits.text), number, given};
    g_ptr_array_add(cell->values, value);
}

static void add_json_values(Database *database, StoredCell *cell, const char *json, bool given) {
    static const char sql[] =
        "SELECT key, iif(type IN ('true', 'false'), type, value),"
        " iif(type IN ('integer', 'real'), value, NULL) FROM json_each(?) WHERE type <> 'null'";
    for (sqlite3_stmt *row = database_query(database, sql, "s", json);
         database_next(database, row);)
        add_value(cell, column_text(row, 0), column_text(row, 1), column_number(row, 2), given);
}

/* A set with fewer repeats has the same share of the budget. A stand-in gets no more. */
static void set_budget(StoredCell *cell, double repeats, double budget) {
    const CellValue *cap = cell_value(cell, "most_repeats");
    bool has_budget = budget > repeats && !cell_value(cell, "stands_in_for");
    double first = has_budget ? fmin(repeats, cap ? cap->number : INFINITY) : cell->planned;
    cell->first_repeats = (size_t)first;
    cell->repeat_budget = (size_t)(has_budget ? first * budget / repeats : first);
}

static double experiment_number(Database *database, const char *experiment, const char *key) {
    g_autofree char *text = experiment_key(database, experiment, key);
    return text ? g_ascii_strtod(text, NULL) : 0;
}

GPtrArray *cells_read(Database *database, const char *experiment) {
    static const char sql[] =
        "SELECT dataset, method, algorithm, cells.id, params, settings,"
        " count(slots.trial), count(status), total(status <> 'ok')"
        " FROM latest_runs CROSS JOIN cells ON cells.plan = latest_runs.plan"
        " LEFT JOIN slots ON slots.cell = cells.id LEFT JOIN trials ON trials.id = slots.trial"
        " WHERE experiment = ? GROUP BY cells.id ORDER BY cells.id";
    static const char *const name_columns[] = {"dataset", "method", "algorithm"};
    double repeats = experiment_number(database, experiment, "repeats");
    double budget = experiment_number(database, experiment, "repeat_budget");
    GPtrArray *cells = g_ptr_array_new_with_free_func(cell_free);
    for (sqlite3_stmt *row = database_query(database, sql, "s", experiment);
         database_next(database, row);) {
        StoredCell *cell = g_new(StoredCell, 1);
        *cell = (StoredCell){.id = sqlite3_column_int64(row, 3),
                             .index = cells->len,
                             .params = g_strdup(column_text(row, 4)),
                             .values = g_ptr_array_new_with_free_func(value_free),
                             .planned = sqlite3_column_int(row, 6),
                             .ended = sqlite3_column_int(row, 7),
                             .failed = sqlite3_column_int(row, 8)};
        /* The first value of a key is the one that counts. */
        for (int i = 0; i < (int)G_N_ELEMENTS(name_columns); i++)
            add_value(cell, name_columns[i], column_text(row, i), NAN, false);
        add_json_values(database, cell, cell->params, true);
        add_json_values(database, cell, column_text(row, 5), false);
        set_budget(cell, repeats, budget);
        g_ptr_array_add(cells, cell);
    }
    return cells;
}

const CellValue *cell_value(const StoredCell *cell, const char *key) {
    for (guint i = 0; i < cell->values->len; i++) {
        const CellValue *value = cell->values->pdata[i];
        if (g_ascii_strcasecmp(value->key, key) == 0)
            return value;
    }
    return NULL;
}

const char *cell_text(const StoredCell *cell, const char *key) {
    const CellValue *value = cell_value(cell, key);
    return value ? value->text : NULL;
}

/* The cell's value for the key of "KEY=VALUE", or NULL; `met` tells whether it is that VALUE. */
static const CellValue *test_condition(const StoredCell *cell, const char *condition, bool *met) {
    g_auto(GStrv) sides = g_strsplit(condition, "=", 2);
    const CellValue *value = sides[0] && sides[1] ? cell_value(cell, g_strstrip(sides[0])) : NULL;
    double number = NAN;
    *met = value && (g_str_equal(value->text, g_strstrip(sides[1])) ||
                     (number_parse(sides[1], &number) && number == value->number));
    return value;
}

bool cell_meets(const StoredCell *cell, char *const *only) {
    g_autoptr(GHashTable) tested = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
    for (; *only; only++) {
        bool met = false;
        void *value = (void *)test_condition(cell, *only, &met);
        if (value)
            g_hash_table_add(tested, value);
        if (met)
            g_hash_table_add(passed, value);
    }
    return g_hash_table_size(passed) == g_hash_table_size(tested);
}

GPtrArray *cells_select(const GPtrArray *cells, char *const *only) {
    GPtrArray *selected = g_ptr_array_new();
    for (guint i = 0; i < cells->len; i++)
        if (cell_meets(cells->pdata[i], only))
            g_ptr_array_add(selected, cells->pdata[i]);
    return selected;
}

bool cells_differ(const GPtrArray *cells, const char *key) {
    for (guint i = 1; i < cells->len; i++)
        if (g_strcmp0(cell_text(cells->pdata[0], key), cell_text(cells->pdata[i], key)) != 0)
            return true;
    return false;
}

bool cells_agree(const StoredCell *first, const StoredCell *second, const char *key) {
    return g_strcmp0(cell_text(first, key), cell_text(second, key)) == 0;
}

bool cell_has_keys(const StoredCell *cell, char *const *filter) {
    for (; *filter; filter++)
        if (!test_condition(cell, *filter, &(bool){0}))
            return false;
    return true;
}

bool cell_sweeps(const StoredCell *cell, const char *key, const GPtrArray *cells) {
    for (guint i = 0; i < cells->len; i++) {
        const StoredCell *other = cells->pdata[i];
        if (cells_agree(cell, other, "method") && cells_agree(cell, other, "dataset") &&
            cell_value(other, key) && !cells_agree(cell, other, key))
            return true;
    }
    return false;
}
