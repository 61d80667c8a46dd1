#include "model/request.h"

#include "base/memory.h"
#include "base/text.h"
#include "model/kept_fit.h"
#include "settings/sweep.h"

static const Param scale_params[] = {
    {"scale", PARAM_WORD, "robust", .help = "of each feature; the default is none for sparse rows",
     .words = SCALING_WORDS},
    {0},
};

static const Param vote_params[] = {
    {"vote", PARAM_WORD, "weighted", .help = "of the neighbours: by their distances, or all alike",
     .words = "weighted|majority"},
    {"neighbours", PARAM_INTEGER, "auto",
     .help = "that vote; auto is 32 if they are weighted, and else up to 5", .min = 1,
     .max = MOST_VOTERS, .words = "auto"},
    {0},
};

static const Param validation_params[] = {
    {"validate", PARAM_WORD, "yes",
     .help = "score the model on held-out rows, and calibrate its probabilities",
     .words = "yes|no"},
    {"copies", PARAM_WORD, "together", .help = "whether a split keeps the copies of a row together",
     .words = "together|apart"},
    {0},
};

static void entry_free(void *pointer) {
    Entry *entry = pointer;
    g_free(entry->key);
    g_free(entry->value);
    g_free(entry->origin);
    g_free(entry);
}

GPtrArray *entries_new(void) {
    return g_ptr_array_new_with_free_func(entry_free);
}

static Entry *entries_find(const GPtrArray *entries, const char *key) {
    for (guint i = 0; i < entries->len; i++)
        if (g_str_equal(((Entry *)entries->pdata[i])->key, key))
            return entries->pdata[i];
    return NULL;
}

bool entries_add(GPtrArray *entries, const char *text, const char *prefix, GError **error) {
    g_auto(GStrv) sides = g_strsplit(text, "=", 2);
    if (g_strv_length(sides) != 2)
        return fail_input(error, "%s%s: expected KEY=VALUE", prefix, text);
    Entry entry = {g_ascii_strdown(g_strstrip(sides[0]), -1), g_strdup(g_strstrip(sides[1])),
                   g_strconcat(prefix, text, NULL)};
    g_ptr_array_remove(entries, entries_find(entries, entry.key));
    g_ptr_array_add(entries, g_memdup2(&entry, sizeof entry));
    return true;
}

GPtrArray *default_entries(const Method *method, const Rows *rows) {
    enum { MOST_RANK = 64, MOST_ROWS_IN_BATCH = 5000 };
    GPtrArray *entries = entries_new();
    if (method->rank == RANK_ANY && MIN(rows->dim, rows->count / 4) > MOST_RANK)
        entries_add(entries, "rank=64", "", NULL);
    /* At full rank a step costs d³, however few pairs it sees. */
    if (method_has_key(method, "solver") && rows->count > MOST_ROWS_IN_BATCH &&
        method->rank != RANK_FULL)
        entries_add(entries, "solver=online", "", NULL);
    if (method_has_key(method, "rows") && rows->count > 10000)
        entries_add(entries, "rows=10000", "", NULL);
    if (method->input == INPUT_STREAM) {
        entries_add(entries, "c=search", "", NULL);
        entries_add(entries, "average=tail", "", NULL);
    }
    return entries;
}

bool method_makes_models(const Method *method) {
    return words_include(method->kinds, "metric");
}

static const Method *request_method(const Request *request, bool has_pairs, GError **error) {
    const char *name = request->method ? request->method : "auto";
    const Method *method = method_find(name);
    if (!method) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (const Method *const *known = all_methods; *known; known++)
            if (method_makes_models(*known))
                g_ptr_array_add(names, (char *)(*known)->name);
        refuse_name(request->origin, "method", name, names, error);
    } else if (!method_makes_models(method)) {
        fail_input(error, "%s: the method '%s' is for kind %s, not metric", request->origin,
                   method->name, method->kinds);
    } else if (has_pairs && (method->input == INPUT_CLASSES || method->input == INPUT_STREAM)) {
        fail_input(error, "%s learns from labels, not from pairs", method->name);
    } else {
        return method;
    }
    return NULL;
}

static GPtrArray *problem_tables(const Method *method) {
    GPtrArray *tables = g_ptr_array_new();
    g_ptr_array_add(tables, (Param *)validation_params);
    if (method->input != INPUT_STREAM)
        g_ptr_array_add(tables, (Param *)vote_params);
    if (method->input != INPUT_STREAM && method->input != INPUT_RAW)
        g_ptr_array_add(tables, (Param *)scale_params);
    if (method->input == INPUT_OBSERVATIONS && !method_has_key(method, "pairs"))
        g_ptr_array_add(tables, (Param *)pair_params);
    if (method->input == INPUT_OBSERVATIONS)
        g_ptr_array_add(tables, (Param *)bound_params);
    return tables;
}

GPtrArray *request_tables(const Method *method) {
    GPtrArray *tables = estimator_tables(&metric_learner, method);
    g_ptr_array_extend_and_steal(tables, problem_tables(method));
    return tables;
}

static bool check_keys(const Request *request, const Method *method, GError **error) {
    g_autoptr(GPtrArray) tables = request_tables(method), names = g_ptr_array_new();
    add_key_names(names, tables);
    for (guint i = 0; i < request->entries->len; i++) {
        const Entry *entry = request->entries->pdata[i];
        if (g_str_equal(entry->key, "rank") && method->rank == RANK_NONE)
            return fail_input(error, "%s: %s takes no rank", entry->origin, method->name);
        if (!names_include(names, entry->key))
            return refuse_name(entry->origin, "key", entry->key, names, error);
    }
    return true;
}

/* The sweep owns the result. It takes `tables` over. */
static const Settings *read_settings(Sweep *sweep, GPtrArray *taken_tables, const Request *request,
                                     const GPtrArray *defaults, GError **error) {
    g_autoptr(GPtrArray) tables = taken_tables;
    const Entry *tune = NULL;
    for (guint t = 0; t < tables->len; t++)
        for (const Param *param = tables->pdata[t]; param->name; param++) {
            const Entry *own = entries_find(request->entries, param->name);
            if (!sweep_add_key(sweep, param, own ?: entries_find(defaults, param->name), !own,
                               error))
                return NULL;
            tune = g_str_equal(param->name, "tune") ? own : tune;
        }
    if (tune && g_ascii_strcasecmp(tune->value, "none") != 0 && !sweep_tune(sweep, tune, error))
        return NULL;
    if (sweep_count(sweep, 1) > 1) {
        fail_input(error, "a key takes one value here; to choose among several, set tune=KEY too");
        return NULL;
    }
    const Settings *settings = &g_array_index(sweep_expand(sweep), Settings, 0);
    g_autoptr(GPtrArray) unused = g_ptr_array_new_with_free_func(g_free);
    sweep_note_unused(sweep, unused);
    if (unused->len)
        fail_input(error, "%s", (char *)unused->pdata[0]);
    return unused->len ? NULL : settings;
}

const Method *request_check(const Request *request, bool has_pairs, GError **error) {
    const Method *method = request_method(request, has_pairs, error);
    return method && check_keys(request, method, error) ? method : NULL;
}

static bool has_one_class(const Rows *rows) {
    uint32_t seen = NO_CLASS;
    for (size_t i = 0; rows->classes && i < rows->count; i++) {
        if (rows->classes[i] != NO_CLASS && seen != NO_CLASS && rows->classes[i] != seen)
            return false;
        seen = MIN(seen, rows->classes[i]);
    }
    return seen != NO_CLASS;
}

static bool check_rows(const Estimator *estimator, const Rows *rows, GError **error) {
    enum { MOST_LINEAR_CLASSES = 10000 }; /* Each takes a run of its own. */
    bool is_linear = estimator->learner == &linear_learner;
    MethodInput input = estimator->method->input;
    bool is_tuned = settings_find(estimator->settings, "tune_folds") != NULL;
    bool needs_labels = is_tuned || (input != INPUT_NONE && input != INPUT_POINTS);
    bool has_targets = is_linear && (rows->targets || rows->stream);
    if (needs_labels && !rows->pair_count && !rows->class_count && !has_targets)
        return fail_input(error, "%s has neither classes nor %s", estimator->name,
                          is_linear ? "targets" : "pairs");
    if (!rows->pair_count && has_one_class(rows))
        return fail_input(error, "%s has one class only", estimator->name);
    if (is_linear && rows->class_count > MOST_LINEAR_CLASSES)
        return fail_input(error, "%s has %zu classes, over the limit of %d", estimator->name,
                          rows->class_count, MOST_LINEAR_CLASSES);
    if (is_tuned && rows->stream && rows->stream->chunks > 1)
        return fail_input(error, "%s is too large to tune on, since that needs it in memory",
                          estimator->name);
    return !is_tuned || !rows->pair_count || fail_input(error, "tuning needs labels, not pairs");
}

static bool check_candidates(const Request *request, Estimator estimator, const Rows *rows,
                             GError **error) {
    g_autoptr(GArray) candidates = settings_candidates(estimator.settings);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    /* Holding out rows makes a method copy the others. */
    Rows fewer = *rows;
    fewer.count -=
        rows->count > 1 && !rows->pair_count && settings_is(estimator.problem, "validate", "yes");
    for (guint i = 0; i < candidates->len; i++) {
        estimator.settings = &g_array_index(candidates, Settings, i);
        if (!estimator_check(&estimator, rows, error) ||
            !memory_check(estimator_numbers(&estimator, &fewer) * sizeof(double), request->name,
                          "the fit", error))
            return false;
        if (i == 0)
            estimator_warn(&estimator, rows, warnings);
    }
    for (guint i = 0; request->warn && i < warnings->len; i++)
        request->warn(request->context, warnings->pdata[i]);
    return true;
}

Model *request_fit(const Request *request, const Rows *rows, GError **error) {
    const Method *method = request_check(request, rows->pair_count > 0, error);
    if (!method)
        return NULL;
    g_autoptr(GPtrArray) defaults = default_entries(method, rows);
    if (rows_are_sparse(rows))
        entries_add(defaults, "scale=none", "", NULL);
    g_autoptr(Sweep) own = sweep_new(), shared = sweep_new();
    g_autoptr(Cache) cache = cache_new();
    Estimator estimator = {learner_for(&metric_learner, method),
                           method,
                           .seed = request->seed,
                           .repeat = 1,
                           .name = request->name,
                           .origin = request->name,
                           .cache = cache};
    if (!(estimator.settings = read_settings(own, estimator_tables(estimator.learner, method),
                                             request, defaults, error)) ||
        !(estimator.problem =
              read_settings(shared, problem_tables(method), request, defaults, error)) ||
        !check_rows(&estimator, rows, error) || !check_candidates(request, estimator, rows, error))
        return NULL;
    estimator.scaling = settings_text(estimator.problem, "scale") ?: "none";
    return fit_to_keep(&estimator, rows, request->warn, request->context, error);
}
