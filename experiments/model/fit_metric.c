#include "model/fit_metric.h"

#include "base/memory.h"
#include "base/text.h"
#include "fit/learn.h"
#include "kinds/metric/metric.h"
#include "kinds/scaling.h"
#include "kinds/start.h"
#include "plan/own_data.h"
#include "plan/section_sweeps.h"
#include "plan/sections.h"
#include "preprocess/hashing.h"

#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweep, sweep_free)

void learned_metric_clear(LearnedMetric *metric) {
    g_free(metric->method);
    g_free(metric->fill);
    g_free(metric->shift);
    g_free(metric->scale);
    g_free(metric->factor);
    g_free(metric->remarks);
}

static const Method *find_method(const MetricRequest *request, const Dataset *dataset,
                                 GError **error) {
    IniSection section = {"method", (char *)request->method, "--method", g_ptr_array_new()};
    const Method *method = section_method(&section, &metric_kind, error);
    g_ptr_array_unref(section.entries);
    if (method && method->is_identity && request->rank) {
        fail_input(error, "%s keeps every feature, so it takes no --rank", method->name);
        return NULL;
    }
    /* The default method's loss needs classes; with pairs alone, its geometry serves. */
    if (method && method->fit_unaided && request->pair_count)
        return method_find("flat");
    if (method && (method->needs_classes || method->fit_unaided) &&
        (!dataset->classes || request->pair_count)) {
        fail_input(error, "%s learns from labels, not from pairs", method->name);
        return NULL;
    }
    return method;
}

/* A key goes to the section that has it; the method's gets the rest, and refuses what is unknown.
 */
static bool apply_setting(IniFile *file, const Method *method, const char *text, GError **error) {
    g_autofree char *origin = g_strconcat("--set ", text, NULL);
    g_auto(GStrv) sides = g_strsplit(text, "=", 2);
    if (g_strv_length(sides) != 2)
        return fail_input(error, "%s: expected KEY=VALUE", origin);
    const char *key = g_strstrip(sides[0]);
    IniSection *section = ini_file_find(file, "method", method->name);
    if (words_include("scale|pairs|near|far", key))
        section = ini_file_find(file, g_str_equal(key, "scale") ? "data" : "constraints", "");
    ini_section_set(section, key, sides[1], origin);
    return true;
}

static IniFile *config_of(const MetricRequest *request, const Method *method,
                          const Dataset *dataset, GError **error) {
    g_autoptr(GString) text = g_string_new("[constraints]\n[data]\n");
    g_string_append(text, dataset->features ? "" : "scale = none\n");
    append_own_method(text, method, dataset, 0);
    g_autoptr(IniFile) file = ini_file_parse(request->name, text->str, NULL);
    g_autofree char *quoted = g_strdelimit(g_strdup(request->name), ",\"", '_');
    ini_section_set(ini_file_find(file, "data", ""), "source",
                    g_str_equal(quoted, "synthetic") ? "the data" : quoted, request->name);
    IniSection *section = ini_file_find(file, "method", method->name);
    if (request->rank)
        ini_section_set(section, "rank", number_exact((double)request->rank).text, "--rank");
    for (char *const *setting = request->settings; setting && *setting; setting++)
        if (!apply_setting(file, method, *setting, error))
            return NULL;
    return check_names(file, &metric_kind, error) ? g_steal_pointer(&file) : NULL;
}

static const Settings *only_point(Sweep *sweep, GError **error) {
    if (sweep_count(sweep, 1) == 1)
        return &g_array_index(sweep_expand(sweep), Settings, 0);
    fail_input(error,
               "--set: a key takes one value here; to choose among several, add --set tune=KEY");
    return NULL;
}

static bool read_settings(Trial *trial, Sweep *problem, Sweep *method, const IniFile *file,
                          GError **error) {
    return add_problem_keys(problem, file, &metric_kind, "", error) &&
           add_variant_keys(method, file, &metric_kind,
                            ini_file_find(file, "method", trial->method->name), error) &&
           (trial->problem = only_point(problem, error)) &&
           (trial->settings = only_point(method, error));
}

/* All the rows, scaled; the scaling goes into the metric. */
static const Fold *scaled_rows(LearnedMetric *metric, const Trial *trial,
                               const psdlab_observations *given) {
    const Dataset *dataset = trial->dataset;
    Fold *fold = fold_new(dataset->dim, dataset->rows, 0, LABEL_CLASS);
    /* Tuning splits the rows in order, and files are often sorted by class. Pairs name rows. */
    g_autofree uint32_t *order = g_new(uint32_t, dataset->rows);
    psdlab_random random = trial_stream(trial, "split", 0);
    psdlab_random_order(&random, (uint32_t)dataset->rows, order);
    for (size_t i = 0; i < dataset->rows; i++) {
        size_t row = given ? i : order[i];
        dataset_copy_row(dataset, row, fold->train.features + i * dataset->dim);
        fold->train.classes[i] = dataset->classes ? dataset->classes[row] : 0;
    }
    Scaling scaling = scaling_learn(fold->train.features, dataset->rows, dataset->dim,
                                    settings_text(trial->problem, "scale"));
    scaling_apply(&scaling, fold->train.features, dataset->rows);
    metric->fill = scaling.mean;
    metric->shift = scaling.shift;
    metric->scale = scaling.factor;
    fold->given = given;
    g_autofree char *key = g_uuid_string_random();
    return fold_keep(fold, key);
}

static bool learn(LearnedMetric *metric, const Trial *trial, const MetricRequest *request,
                  GError **error) {
    psdlab_observations given = {
        .count = request->pair_count, .pairs = request->pairs, .relations = request->relations};
    if (given.count && settings_find(trial->settings, "tune_folds"))
        return fail_input(error, "tuning needs labels, not pairs");
    g_autoptr(GArray) candidates = settings_candidates(trial->settings);
    for (guint i = 0; i < candidates->len; i++) {
        Trial candidate = *trial;
        candidate.settings = &g_array_index(candidates, Settings, i);
        if (!metric_check_size(&candidate, trial->dataset->rows, error))
            return false;
    }
    g_autofree char *warning = metric_warning(trial, trial->dataset->rows);
    if (warning)
        fprintf(stderr, "%s\n", warning);
    const Fold *rows = scaled_rows(metric, trial, given.count ? &given : NULL);
    g_auto(Outcome) outcome = outcome_new();
    Tally tally = {.outcome = &outcome, .rank = rows->dim};
    bool ok = metric_learn(trial, rows, &tally, error);
    metric->factor = tally.factor;
    metric->rank = tally.rank;
    size_t used = settings_size_or(trial->settings, "rows", rows->train.rows);
    if (trial->method->fit && used < rows->train.rows)
        g_string_append_printf(outcome.message, "; learned from %zu random rows", used);
    metric->remarks = g_strdup(outcome.message->str);
    return ok && (outcome.status == TRIAL_OK || fail_work(error, "%s diverged", metric->method));
}

static void leave_unscaled(LearnedMetric *metric, Dataset *dataset) {
    Scaling scaling = scaling_learn(dataset->features, dataset->features ? dataset->rows : 0,
                                    dataset->dim, "none");
    if (dataset->features)
        scaling_apply(&scaling, dataset->features, dataset->rows);
    metric->fill = scaling.mean;
    metric->shift = scaling.shift;
    metric->scale = scaling.factor;
}

/* On the rows where they lie, sparse or dense. */
static bool learn_unaided(LearnedMetric *metric, const Trial *trial, Dataset *dataset,
                          GError **error) {
    size_t least_rank = model_rank(trial, 1, dataset->dim);
    if (!check_rank(trial, dataset->dim, error) ||
        !check_model_fits(trial->origin, dataset->dim, least_rank, error))
        return false;
    double held = dataset->features ? (double)dataset->rows * (double)dataset->dim
                                    : 1.5 * (double)dataset->row_starts[dataset->rows];
    if (!memory_check((held + unaided_numbers(trial, dataset->rows)) * sizeof(double),
                      trial->origin, "the fit", error))
        return false;
    if (settings_find(trial->settings, "tune_folds"))
        return fail_input(error, "%s makes its own choices; leave out 'tune'", metric->method);
    leave_unscaled(metric, dataset);
    if (dataset->features) /* the embedding is then centred, which costs an offset no digits */
        memcpy(metric->shift, metric->fill, dataset->dim * sizeof(double));
    psdlab_samples rows = {dataset->rows,
                           dataset->dim,
                           dataset->features ? dataset->features : dataset->entries,
                           NULL,
                           dataset->features ? NULL : dataset->row_starts,
                           dataset->columns};
    psdlab_auto_options options = {.rank = model_rank(trial, 0, dataset->dim),
                                   .random = trial_stream(trial, "solver", 0)};
    psdlab_auto_metric learned;
    if (!library_ok(psdlab_auto(&rows, dataset->classes, &options, &learned), error))
        return false;
    metric->rank = learned.rank;
    metric->factor = learned.factor;
    metric->remarks = g_strdup(learned.choices);
    return true;
}

/* Learns on a hashed copy, and gives each column the row of the factor that it was hashed to. */
static bool learn_hashed(LearnedMetric *metric, Trial trial, Dataset *dataset,
                         const MetricRequest *request, GError **error) {
    size_t entries = dataset->row_starts[dataset->rows];
    g_autofree size_t *starts =
        g_memdup2(dataset->row_starts, (dataset->rows + 1) * sizeof *starts);
    g_autofree uint32_t *columns = g_memdup2(dataset->columns, entries * sizeof *columns);
    g_autofree double *values = g_memdup2(dataset->entries, entries * sizeof *values);
    Dataset hashed = *dataset;
    hashed.row_starts = starts;
    hashed.columns = columns;
    hashed.entries = values;
    dataset_hash(&hashed);
    trial.dataset = &hashed;
    g_auto(LearnedMetric) small = {.method = g_strdup(metric->method)};
    /* Without a given rank, only the fit tells how large the factor is. */
    if (!check_model_fits(request->name, dataset->dim, model_rank(&trial, 1, HASHED_DIM), error) ||
        !learn(&small, &trial, request, error) ||
        !check_model_fits(request->name, dataset->dim, small.rank, error))
        return false;
    leave_unscaled(metric, dataset);
    metric->rank = small.rank;
    metric->remarks =
        g_strdup_printf("%s; learned on %d hashed columns", small.remarks, HASHED_DIM);
    metric->factor = g_new(double, dataset->dim *small.rank);
    for (size_t j = 0; j < dataset->dim; j++) {
        double sign = 0;
        size_t column = hashed_column(j, &sign);
        for (size_t k = 0; k < small.rank; k++)
            metric->factor[k * dataset->dim + j] =
                sign * small.scale[column] * small.factor[k * HASHED_DIM + column];
    }
    return true;
}

bool fit_metric(LearnedMetric *metric, Dataset *dataset, const MetricRequest *request,
                GError **error) {
    *metric = (LearnedMetric){0};
    Trial trial = {.dataset = dataset,
                   .method = find_method(request, dataset, error),
                   .seed = request->seed,
                   .repeat = 1,
                   .origin = request->name};
    g_autoptr(IniFile) file =
        trial.method ? config_of(request, trial.method, dataset, error) : NULL;
    g_autoptr(Sweep) problem = sweep_new();
    g_autoptr(Sweep) method = sweep_new();
    if (!file || !read_settings(&trial, problem, method, file, error))
        return false;
    if (!request->pair_count && dataset->class_names->len < 2)
        return fail_input(error, "%s has one class only", request->name);
    metric->method = g_strdup(trial.method->name);
    if (trial.method->fit_unaided)
        return learn_unaided(metric, &trial, dataset, error);
    if (!needs_hashing(dataset))
        return learn(metric, &trial, request, error);
    if (trial.method->is_identity)
        return fail_input(error, "%s has too many columns for %s, which keeps them all",
                          request->name, metric->method);
    return learn_hashed(metric, trial, dataset, request, error);
}
