#include "store/runs.h"

#include "base/text.h"
#include "common/files.h"
#include "common/provenance.h"
#include "plan/identity.h"
#include "store/running.h"
#include "store/scripts.h"
#include "store/verdicts.h"

#define NOW "strftime('%Y-%m-%dT%H:%M:%fZ')"

static void insert_slots(Database *database, int64_t cell_id, const Cell *cell, size_t first,
                         size_t last) {
    for (size_t repeat = first; repeat <= last; repeat++)
        database_execute(database, "INSERT INTO slots VALUES (?, ?, ?)", "iis", cell_id,
                         (int64_t)repeat, trial_id(cell, repeat).text);
}

static void insert_cell(Database *database, int64_t plan_id, const Plan *plan, const Cell *cell) {
    g_autofree char *params = cell_params(cell);
    g_autofree char *settings = cell_settings(plan, cell);
    const Method *method = cell->variant->method;
    database_execute(database, "INSERT INTO cells VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", "issssss",
                     plan_id, cell->problem->dataset_name, cell->variant->name, params,
                     method->name, "", settings);
    insert_slots(database, sqlite3_last_insert_rowid(database_handle(database)), cell, 1,
                 cell->problem->repeats);
}

static int64_t find_or_insert_plan(Database *database, const Plan *plan) {
    Digest digest = plan_digest(plan);
    int64_t id =
        database_integer(database, "SELECT id FROM plans WHERE digest = ?", "s", digest.text);
    if (id)
        return id;
    id = database_integer(database, "INSERT INTO plans VALUES (NULL, ?) RETURNING id", "s",
                          digest.text);
    for (guint i = 0; i < plan->cells->len; i++)
        insert_cell(database, id, plan, plan_cell(plan, i));
    return id;
}

static char *json_array(char *const *items) {
    GString *json = g_string_new("[");
    for (; items && *items; items++) {
        g_string_append(json, json->len > 1 ? "," : "");
        json_append_string(json, *items);
    }
    return g_string_free(g_string_append_c(json, ']'), false);
}

static void insert_keys(Database *database, int64_t run, const Plan *plan) {
    for (guint i = 0; i < plan->section_keys->len; i++) {
        const SectionKey *key = &g_array_index(plan->section_keys, SectionKey, i);
        database_execute(database, "INSERT INTO section_keys VALUES (?, ?, ?, ?, ?)", "issss", run,
                         key->type, key->name, key->key, key->value);
    }
}

int64_t store_add_run(Database *database, const Plan *plan, const RunScope *scope) {
    g_autofree char *overrides = json_array(plan->overrides);
    g_autofree char *path = path_absolute(plan->file->path);
    g_autofree char *here = folder_absolute(".");
    g_autofree char *cpu = cpu_description();
    int64_t plan_id = find_or_insert_plan(database, plan);
    int64_t run = database_integer(
        database,
        "INSERT INTO runs (" RUN_COLUMNS ", plan) VALUES (?, ?, " NOW ", ?, ?, ?, ?, ?, ?, ?, ?, ?,"
        " nullif(?, 0), nullif(?, 0), ?, ?) RETURNING id",
        "sssssssssssiisi", plan->name, plan->kind->name, path, plan->file->text, overrides,
        source_version(), compiler_version(), blas_version(), cpu,
        scope->working_folder ? scope->working_folder : here, scope->filter, (int64_t)scope->shard,
        (int64_t)scope->shards, scope->submission, plan_id);
    if (scope->tag)
        database_execute(database, "INSERT INTO tags VALUES (?, ?)", "is", run, scope->tag);
    /* A deleted run stays out of the views, and is kept as the provenance of its trials. */
    database_execute(database, "UPDATE runs SET deleted = ? WHERE id = ?", "ii",
                     (int64_t)scope->is_hidden, run);
    insert_keys(database, run, plan);
    store_scripts(database, run, plan);
    running_mark(database, run);
    return run;
}

int64_t store_begin_run(Database *database, const Plan *plan, const RunScope *scope,
                        GError **error) {
    database_begin(database);
    int64_t run = store_add_run(database, plan, scope);
    return database_commit(database, error) ? run : 0;
}

bool store_change_plan(Database *database, int64_t run, const Plan *plan, GError **error) {
    database_begin(database);
    database_execute(database, "UPDATE runs SET plan = ? WHERE id = ?", "ii",
                     find_or_insert_plan(database, plan), run);
    database_execute(database, "DELETE FROM section_keys WHERE run = ? AND type NOT LIKE 'script%'",
                     "i", run);
    insert_keys(database, run, plan);
    store_forget_verdicts(database, run);
    return database_commit(database, error);
}

bool store_finish_run(Database *database, int64_t run, GError **error) {
    store_forget_verdicts(database, run); /* another command may have judged it midway */
    database_execute(database, "UPDATE runs SET finished = " NOW " WHERE id = ?", "i", run);
    return database_check(database, error);
}

static void insert_record(Database *database, const char *trial, const Record *record) {
    const double *values = record->values;
    switch (record->type) {
    case RECORD_METRIC:
        database_execute(database, "INSERT INTO measurements VALUES (?, ?, ?)", "ssd", trial,
                         record->name, values[0]);
        break;
    case RECORD_CURVE:
        database_execute(database, "INSERT INTO curve_points VALUES (?, ?, ?, ?, ?)", "ssidd",
                         trial, record->name, record->index, values[1], values[0]);
        break;
    case RECORD_SHAPE:
        database_execute(database, "INSERT INTO shape_points VALUES (?, ?, ?, ?, ?, ?)", "ssiddd",
                         trial, record->name, record->index, values[0], values[1], values[2]);
        break;
    case RECORD_FOLD:
        database_execute(database, "INSERT INTO fold_scores VALUES (?, ?, ?, ?, ?, ?)", "ssidii",
                         trial, record->name, record->index, values[0], (int64_t)values[1],
                         (int64_t)values[2]);
        break;
    }
}

bool store_trial(Database *database, int64_t run, const char *trial, const Outcome *outcome,
                 GError **error) {
    database_begin(database);
    if (store_is_finished(database, trial)) /* another run got there first */
        return database_commit(database, error);
    database_execute(database, "DELETE FROM trials WHERE id = ?", "s", trial);
    database_execute(database, "INSERT INTO trials VALUES (?, ?, ?, ?)", "siss", trial, run,
                     trial_status_name(outcome->status), outcome->message->str);
    for (guint i = 0; i < outcome->records->len; i++)
        insert_record(database, trial, &g_array_index(outcome->records, Record, i));
    return database_commit(database, error);
}

bool store_is_finished(Database *database, const char *trial) {
    return database_integer(database, "SELECT status <> 'failed' FROM trials WHERE id = ?", "s",
                            trial);
}

size_t store_add_repeats(Database *database, int64_t run, const Plan *plan, guint cell,
                         size_t repeats) {
    /* A plan's cells are inserted in one transaction, so their ids are consecutive. */
    int64_t id =
        cell +
        database_integer(database,
                         "SELECT min(cells.id) FROM runs JOIN cells USING (plan) WHERE runs.id = ?",
                         "i", run);
    size_t before =
        (size_t)database_integer(database, "SELECT max(repeat) FROM slots WHERE cell = ?", "i", id);
    insert_slots(database, id, plan_cell(plan, cell), before + 1, repeats);
    return before;
}

GArray *store_planned_repeats(Database *database, const Plan *plan) {
    static const char sql[] =
        "SELECT (SELECT max(repeat) FROM slots WHERE cell = cells.id) FROM plans"
        " JOIN cells ON plan = plans.id WHERE digest = ? ORDER BY cells.id";
    GArray *repeats = g_array_new(false, false, sizeof(size_t));
    for (sqlite3_stmt *row = database_query(database, sql, "s", plan_digest(plan).text);
         database_next(database, row);)
        g_array_append_vals(repeats, &(size_t){(size_t)sqlite3_column_int64(row, 0)}, 1);
    return repeats;
}
