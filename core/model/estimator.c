#include "base/dense.h"
#include "model/learner.h"
#include "preprocess/hashing.h"

static const Param rank_params[] = {
    {"rank", PARAM_INTEGER, "auto",
     .help = "of the model: a number, full, or auto to suit the data", .min = 1, .max = 1e8,
     .words = "auto|full"},
    {0},
};

const Learner *learner_for(const Learner *usual, const Method *method) {
    return usual && method && method->input == INPUT_STREAM ? &linear_learner : usual;
}

GPtrArray *estimator_tables(const Learner *learner, const Method *method) {
    learner = learner_for(learner, method);
    GPtrArray *tables = g_ptr_array_new();
    if (learner && (!method || method->rank != RANK_NONE))
        g_ptr_array_add(tables, (Param *)rank_params);
    if (learner && (!method || method_takes_start(method)))
        g_ptr_array_add(tables, (Param *)learner->params);
    if (learner && (!method || !method_is_identity(method)))
        g_ptr_array_add(tables, (Param *)tuning_params);
    for (size_t i = 0; method && method->tables[i]; i++)
        g_ptr_array_add(tables, (Param *)method->tables[i]);
    if (learner && method && method->input == INPUT_STREAM)
        g_ptr_array_add(tables, (Param *)learner->params);
    return tables;
}

psdlab_random estimator_stream(const Estimator *estimator, const char *purpose, size_t index) {
    char name[64];
    g_snprintf(name, sizeof name, "%s %zu", purpose, index);
    return psdlab_random_stream(estimator->seed, name, estimator->repeat);
}

void fit_report_clear(FitReport *report) {
    g_free(report->chosen.values);
}

Model *empty_model(const Estimator *estimator, const Rows *rows) {
    Model *model = model_new(estimator->learner->type, rows->dim);
    model->class_count = rows->class_count;
    model->method = g_strdup(estimator->method->name);
    return model;
}

typedef struct {
    bool is_hashed;
    Scaler scaler;
    Rows *rows;
} Prepared;

static void prepared_free(Prepared *prepared) {
    scaler_clear(&prepared->scaler);
    rows_free(prepared->rows);
    g_free(prepared);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prepared, prepared_free)

static bool prepare_scaled(Prepared *prepared, const Rows *rows, const char *scaling,
                           GError **error) {
    g_autoptr(Rows) hashed = NULL;
    prepared->is_hashed = needs_hashing(rows);
    if (prepared->is_hashed && !(rows = hashed = hashed_rows(rows, error)))
        return false;
    return (!scaling || scaler_learn(&prepared->scaler, rows, scaling, error)) &&
           (prepared->rows = scaler_rows(&prepared->scaler, rows, error));
}

/* The rows must own their values. */
static void clip_rows(const Rows *rows, const Scaler *scaler) {
    for (size_t i = 0; i < rows->count; i++) {
        RowView row = row_at(rows, i);
        for (size_t at = 0; at < row.count; at++) {
            size_t j = row.columns ? row.columns[at] : at;
            double x = limited(&scaler->limits, j, row.values[at]);
            ((double *)row.values)[at] = isnan(x) ? scaler->fill[j] : x;
        }
    }
}

/* The rows stay where they are, unless some are picked, or have gaps or more outliers than the
 * method clips. The model winsorises them as the method does, and centres dense ones, so that an
 * offset costs their embedding no digits. */
static bool prepare_raw(Prepared *prepared, const Rows *rows, const char *scaling, GError **error) {
    size_t values = rows->row_starts ? rows->row_starts[rows->stored] : rows->stored * rows->dim;
    bool has_gaps = values && !psd_all_finite(rows->values, values);
    Scaler *scaler = &prepared->scaler;
    if (scaling && (!limits_learn(&scaler->limits, rows, false, error) ||
                    ((has_gaps || scaler->limits.low) &&
                     !scaler_learn(scaler, rows, rows->row_starts ? "none" : "centre", error))))
        return false;
    prepared->rows = has_gaps || rows->picks || scaler->limits.has_codes
                         ? rows_gathered(rows, prepared->scaler.fill, "/filled", error)
                         : rows_view(rows, "/filled");
    if (prepared->rows && scaler->limits.has_codes)
        clip_rows(prepared->rows, scaler);
    return prepared->rows != NULL;
}

static const Prepared *prepare(const Estimator *estimator, const Rows *rows, GError **error) {
    bool is_raw = estimator->method->input == INPUT_RAW;
    g_autofree char *key = g_strconcat(rows->key, is_raw ? "/raw" : "/prepared", NULL);
    if (cache_find(estimator->cache, key))
        return cache_find(estimator->cache, key);
    g_autoptr(Prepared) prepared = g_new0(Prepared, 1);
    if (!(is_raw ? prepare_raw : prepare_scaled)(prepared, rows, estimator->scaling, error))
        return NULL;
    bool is_copy = prepared->rows->values != rows->values;
    size_t numbers = is_copy ? (size_t)rows_stored_numbers(prepared->rows) : 0;
    numbers += 3 * prepared->scaler.dim;
    return cache_keep(estimator->cache, key, g_steal_pointer(&prepared),
                      (GDestroyNotify)prepared_free, numbers);
}

Model *estimator_fit(const Estimator *estimator, const Rows *rows, FitReport *report,
                     GError **error) {
    g_autoptr(Model) model = empty_model(estimator, rows);
    Fit fit = {estimator, rows, rows, model, report, .stream = estimator->fold};
    if (estimator->method->input != INPUT_STREAM) {
        const Prepared *prepared = prepare(estimator, rows, error);
        if (!prepared || !scaler_copy(&model->scaler, &prepared->scaler, error))
            return NULL;
        model->is_hashed = prepared->is_hashed;
        fit.rows = prepared->rows;
    }
    if (!tune(&fit, error))
        return NULL;
    g_autoptr(Rows) queries = NULL;
    if (estimator->queries && !(queries = model_inputs(model, estimator->queries, error)))
        return NULL;
    Estimator chosen = *estimator;
    chosen.settings = &report->chosen;
    chosen.queries = queries;
    fit.estimator = &chosen;
    return estimator->learner->fit(&fit, error) ? g_steal_pointer(&model) : NULL;
}
