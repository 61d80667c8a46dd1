/* The public face of the estimator. It checks the caller's arrays, and turns errors into statuses.
 */
#include "base/cores.h"
#include "base/growth.h"
#include "base/status.h"
#include "model/model_file.h"
#include "model/predict.h"
#include "model/request.h"
#include "model/score.h"
#include "preprocess/hashing.h"
#include "preprocess/table.h"

#include <string.h>

/* It takes the error over. */
static psdlab_status status_of(GError **error) {
    static _Thread_local char message[1024];
    g_autoptr(GError) taken = g_steal_pointer(error);
    if (!taken)
        return PSDLAB_OK;
    g_strlcpy(message, taken->message, sizeof message);
    psdlab_status status = taken->domain == PSDLAB_MEMORY_ERROR                ? PSDLAB_NO_MEMORY
                           : g_error_matches(taken, PSDLAB_ERROR, ERROR_INPUT) ? PSDLAB_INVALID
                                                                               : PSDLAB_FAILED;
    return psd_fail(psd_check_interrupt() ?: status, message);
}

size_t psdlab_available_threads(void) {
    return threads_available();
}

psdlab_options psdlab_options_defaults(void) {
    return (psdlab_options){.seed = 1};
}

const char *psdlab_method_name(size_t index) {
    for (const Method *const *method = all_methods; *method; method++)
        if (method_makes_models(*method) && index-- == 0)
            return (*method)->name;
    return NULL;
}

const char *psdlab_method_key(const char *method, size_t index, const char **help) {
    const Method *found = method_find(method);
    g_autoptr(GPtrArray) tables = found ? request_tables(found) : g_ptr_array_new();
    for (guint t = 0; t < tables->len; t++)
        for (const Param *param = tables->pdata[t]; param->name; param++)
            if (index-- == 0) {
                if (help)
                    *help = param->help;
                return param->name;
            }
    return NULL;
}

static bool check_values(const Rows *rows, GError **error) {
    const size_t *starts = rows->row_starts;
    for (size_t i = 0; starts && i < rows->count; i++)
        if (starts[i] > starts[i + 1])
            return fail_input(error, "row_starts must not fall");
    if ((starts ? starts[rows->count] : rows->count) &&
        (!rows->values || (starts && !rows->columns)))
        return fail_input(error, "values or columns is NULL");
    for (size_t i = 0; i < rows->count; i++) {
        RowView row = row_at(rows, i);
        bool has_infinity = false;
        for (size_t at = 0; at < row.count; at++)
            has_infinity |= fabs(row.values[at]) == INFINITY;
        if (has_infinity)
            return fail_input(error, "row %zu holds an infinite value", i + 1);
        for (size_t at = 0; row.columns && at < row.count; at++)
            if (row.columns[at] >= (at + 1 < row.count ? row.columns[at + 1] : rows->dim))
                return fail_input(error, "the columns of row %zu must rise, and stay below dim",
                                  i + 1);
    }
    return true;
}

/* The features alone. A table is encoded under the schema. */
static Rows *features_of(const psdlab_data *data, const Schema *schema, GError **error) {
    const psdlab_samples *given = &data->rows;
    if (given->dim == 0 || given->dim > INT_MAX || given->count > INT_MAX) {
        fail_input(error, "dim must be between 1 and 2^31 - 1, and count below 2^31");
        return NULL;
    }
    g_autoptr(Rows) rows = rows_view(&(Rows){given->count, given->dim, .stored = given->count}, "");
    if (data->columns) {
        /* The indices of a model from sparse rows stand for unnamed columns. */
        Schema plain = {0};
        if (!schema->width)
            schema_init(&plain, MIN(schema->indices, given->dim + 1));
        g_ptr_array_add(rows->arrays, encode_table(schema->width ? schema : &plain, data, error));
        schema_clear(&plain);
        rows->dim = schema_features(schema);
        if (!(rows->values = rows->arrays->pdata[0]))
            return NULL;
    } else {
        rows->values = given->values;
        rows->row_starts = given->row_starts;
        rows->columns = given->columns;
    }
    return check_values(rows, error) ? g_steal_pointer(&rows) : NULL;
}

static bool add_labels(Rows *rows, const psdlab_data *data, GError **error) {
    if (!rows->count)
        return fail_input(error, "the data has no rows");
    rows->groups = data->groups;
    rows->classes = data->classes;
    rows->class_count = data->classes ? data->class_count : 0;
    rows->targets = data->classes ? NULL : data->rows.labels;
    for (size_t i = 0; i < rows->count; i++) {
        if (rows->classes && rows->classes[i] >= rows->class_count && rows->classes[i] != NO_CLASS)
            return fail_input(error, "the class of row %zu is not below class_count", i + 1);
        if (rows->groups && rows->groups[i] >= rows->count)
            return fail_input(error, "the group of row %zu is not below count", i + 1);
        if (rows->targets && isinf(rows->targets[i]))
            return fail_input(error, "the target of row %zu is infinite", i + 1);
    }
    rows->pairs = data->pairs;
    rows->relations = data->relations;
    rows->pair_count = data->pair_count;
    if (rows->pair_count && !(rows->pairs && rows->relations))
        return fail_input(error, "pairs or relations is NULL");
    for (size_t p = 0; p < rows->pair_count; p++)
        if (MAX(rows->pairs[p].first, rows->pairs[p].second) >= rows->count ||
            abs(rows->relations[p]) != 1)
            return fail_input(error, "pair %zu needs two of the rows, and the relation 1 or -1",
                              p + 1);
    return true;
}

static GPtrArray *class_names_of(const psdlab_data *data, GError **error) {
    enum { MOST_ABSENT_CLASSES = 1 << 20 };
    size_t count = data->classes ? data->class_count : 0;
    if (count > MOST_ABSENT_CLASSES && count - MOST_ABSENT_CLASSES > data->rows.count) {
        fail_input(error, "class_count is far above the number of rows");
        return NULL;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t c = 0; c < count; c++) {
        char *name = data->class_names ? g_strdup(data->class_names[c]) : g_strdup_printf("%zu", c);
        g_ptr_array_add(names, name);
        if (!name || !g_utf8_validate(name, -1, NULL) || !g_hash_table_add(seen, name)) {
            fail_input(error, "class %zu needs a name of its own, in UTF-8", c);
            return NULL;
        }
    }
    return g_steal_pointer(&names);
}

static Model *fit(const psdlab_data *data, psdlab_options options, Schema *schema, GError **error) {
    g_autoptr(GPtrArray) entries = entries_new();
    for (const char *const *text = options.settings; text && *text; text++)
        if (!entries_add(entries, *text, "", error))
            return NULL;
    Request request = {"the data",   options.method, "method",       entries,
                       options.seed, options.warn,   options.context};
    g_autoptr(GPtrArray) names = class_names_of(data, error);
    g_autoptr(Rows) rows =
        names && schema_of_data(schema, data, error) ? features_of(data, schema, error) : NULL;
    Model *model =
        rows && add_labels(rows, data, error) ? request_fit(&request, rows, error) : NULL;
    if (model)
        model_set_names(model, schema, names);
    return model;
}

psdlab_status psdlab_model_fit(const psdlab_data *data, const psdlab_options *options,
                               psdlab_model **model) {
    GError *error = NULL;
    Schema schema = {0};
    *model = fit(data, options ? *options : psdlab_options_defaults(), &schema, &error);
    schema_clear(&schema);
    return status_of(&error);
}

void psdlab_model_free(psdlab_model *model) {
    model_free(model);
}

psdlab_model_info psdlab_model_describe(const psdlab_model *model) {
    size_t columns = model->schema.width ? 0 : model->dim;
    for (size_t j = 0; j < model->schema.width; j++)
        columns += column_features(&model->schema.columns[j]) > 0;
    return (psdlab_model_info){model_type_name(model->type),
                               model->method,
                               model->remarks,
                               model->dim,
                               model->rank,
                               columns,
                               model->class_names->len,
                               (const char *const *)model->class_names->pdata,
                               model->held_out};
}

void psdlab_model_column_names(const psdlab_model *model, const char **names) {
    if (!model->schema.width)
        memset(names, 0, model->dim * sizeof *names);
    for (size_t j = 0; j < model->schema.width; j++)
        if (column_features(&model->schema.columns[j]))
            *names++ = model->schema.columns[j].name;
}

static Rows *rows_for(const Model *model, const psdlab_data *data, GError **error) {
    if (data->columns || data->rows.dim == model->dim)
        return features_of(data, &model->schema, error);
    fail_input(error, "the rows have %zu features, but the model needs %zu", data->rows.dim,
               model->dim);
    return NULL;
}

psdlab_status psdlab_model_transform(const psdlab_model *model, const psdlab_data *data,
                                     double *embedded) {
    GError *error = NULL;
    g_autoptr(Rows) rows = rows_for(model, data, &error);
    if (rows)
        model_transform(model, rows, embedded, &error);
    return status_of(&error);
}

static bool predict(const Model *model, const Rows *rows, double *predictions, GError **error) {
    if (model->type == MODEL_SQUARED)
        return model_transform(model, rows, predictions, error);
    g_autofree uint32_t *classes = NULL;
    if (!ALLOCATE(classes, rows->count, error) ||
        !model_predict_classes(model, rows, classes, error))
        return false;
    for (size_t i = 0; i < rows->count; i++)
        predictions[i] = classes[i];
    return true;
}

psdlab_status psdlab_model_predict(const psdlab_model *model, const psdlab_data *data,
                                   double *predictions) {
    GError *error = NULL;
    g_autoptr(Rows) rows = model_can_predict(model, &error) ? rows_for(model, data, &error) : NULL;
    if (rows)
        predict(model, rows, predictions, &error);
    return status_of(&error);
}

static double *embedding_of(const Model *model, const psdlab_data *data, GError **error) {
    g_autoptr(Rows) rows = rows_for(model, data, error);
    return rows ? model_embedding(model, rows, error) : NULL;
}

psdlab_status psdlab_model_probabilities(const psdlab_model *model, const psdlab_data *data,
                                         double *probabilities) {
    GError *error = NULL;
    g_autofree double *z =
        model_has_probabilities(model, &error) ? embedding_of(model, data, &error) : NULL;
    if (z)
        model_probabilities(model, z, data->rows.count, probabilities, &error);
    return status_of(&error);
}

psdlab_status psdlab_model_neighbours(const psdlab_model *model, const psdlab_data *data, size_t k,
                                      uint32_t *rows, double *distances) {
    GError *error = NULL;
    size_t count = data->rows.count;
    g_autofree double *z =
        model_has_neighbours(model, k, &error) ? embedding_of(model, data, &error) : NULL;
    g_autofree psdlab_neighbour *nearest = NULL;
    if (z && ALLOCATE(nearest, count * k, &error) &&
        model_nearest(model, z, count, k, nearest, &error))
        for (size_t at = 0; at < count * k; at++) {
            rows[at] = model->neighbour_rows[nearest[at].index];
            distances[at] = sqrt(nearest[at].distance);
        }
    return status_of(&error);
}

void psdlab_model_linear_map(const psdlab_model *model, double *components, double *offset) {
    const Scaler *scaler = &model->scaler;
    size_t width = model_width(model);
    for (size_t k = 0; k < model->rank; k++) {
        offset[k] = model->intercept ? model->intercept[k] : 0;
        for (size_t j = 0; j < scaler->dim; j++)
            offset[k] -= scaler->shift[j] * scaler->scale[j] *
                         (model->factor ? model->factor[k * width + j] : j == k);
        for (size_t j = 0; j < model->dim; j++) {
            double sign = 1;
            size_t at = model->is_hashed ? hashed_column(j, &sign) : j;
            components[k * model->dim + j] =
                sign * (scaler->dim ? scaler->scale[at] : 1) *
                (model->factor ? model->factor[k * width + at] : at == k);
        }
    }
}

psdlab_status psdlab_model_save(const psdlab_model *model, const char *path) {
    GError *error = NULL;
    model_save(model, path, &error);
    return status_of(&error);
}

psdlab_status psdlab_model_load(const char *path, psdlab_model **model) {
    GError *error = NULL;
    *model = model_read(path, &error);
    return status_of(&error);
}
