/* Makes a plan: expands a config's sweeps into its problems, variants and cells. */
#include "outside/outside.h"
#include "plan/claim_keys.h"
#include "plan/experiment_keys.h"
#include "plan/figure_keys.h"
#include "plan/identity.h"
#include "plan/inputs.h"
#include "plan/published_keys.h"
#include "plan/section_sweeps.h"
#include "plan/sections.h"
#include "settings/values.h"

#include <math.h>
#include <string.h>

/* A sweep, with the section that it comes from. */
typedef struct {
    Sweep *sweep;
    const char *name, *origin;
    const Method *method;
    Script *script;
} Branch;

static void problem_clear(void *problem) {
    g_free(((Problem *)problem)->dataset_name);
}

static Sweep *add_sweep(Plan *plan) {
    Sweep *sweep = sweep_new();
    g_ptr_array_add(plan->sweeps, sweep);
    return sweep;
}

/* Whoever sets the repeats on the command line means just that many. */
static bool read_budget(Plan *plan, const Settings *settings, GError **error) {
    const Value *budget = settings_find(settings, "repeat_budget");
    plan->repeat_budget = plan->repeats;
    if (!budget ||
        (value_is_overridden(settings_find(settings, "repeats")) && !value_is_overridden(budget)))
        return true;
    plan->repeat_budget = (size_t)budget->number;
    plan_keep_key(plan, "experiment", "", "repeats", settings_text(settings, "repeats"));
    plan_keep_key(plan, "experiment", "", "repeat_budget", budget->text);
    return plan->repeat_budget >= plan->repeats ||
           fail_input(error, "%s: 'repeat_budget' is below the %zu repeats", budget->origin,
                      plan->repeats);
}

static bool read_experiment(Plan *plan, GError **error) {
    Sweep *sweep = add_sweep(plan);
    if (!sweep_add_keys(sweep, experiment_params, plan->file, "experiment", "", error))
        return false;
    if (sweep_count(sweep, 1) > 1)
        return fail_input(error, "%s: the keys of [experiment] take one value each",
                          ini_file_find(plan->file, "experiment", "")->origin);
    const Settings *settings = &g_array_index(sweep_expand(sweep), Settings, 0);
    plan->seed = settings_size(settings, "seed");
    plan->time_limit = settings_real_or(settings, "time_limit", INFINITY);
    plan->repeats = settings_size(settings, "repeats");
    for (const char *const *key = (const char *[]){"title", "paper", NULL}; *key; key++)
        if (settings_find(settings, *key))
            plan_keep_key(plan, "experiment", "", *key, settings_text(settings, *key));
    plan->name = g_strdup(settings_text(settings, "name"));
    if (!plan->name) {
        plan->name = g_filename_display_basename(plan->file->path);
        char *dot = strrchr(plan->name, '.');
        if (dot && dot != plan->name)
            *dot = '\0';
    }
    return read_budget(plan, settings, error);
}

static bool add_data_branches(GArray *branches, Plan *plan, GError **error) {
    g_autoptr(GPtrArray) sections = named_sections(plan->file, "data");
    for (guint i = 0; i < MAX(sections->len, 1); i++) {
        const IniSection *section = sections->len ? sections->pdata[i] : NULL;
        Branch branch = {.sweep = add_sweep(plan), .name = section ? section->name : ""};
        for (const char *const *type = problem_sections; *type; type++)
            if (!sweep_tie_section(branch.sweep, plan->file, *type, branch.name, error))
                return false;
        if (!add_problem_keys(branch.sweep, plan->file, plan->kind, branch.name, error) ||
            !sweep_check_ties(branch.sweep, error))
            return false;
        g_array_append_val(branches, branch);
    }
    return true;
}

static Script *add_script(Plan *plan, const IniSection *section, GError **error) {
    g_autofree char *folder = g_path_get_dirname(plan->file->path);
    Script *script =
        script_new(ini_section_find(section, "command"),
                   inherited_entry(plan->file, "method", section->name, "depends"), folder, error);
    if (script)
        g_ptr_array_add(plan->scripts, script);
    return script;
}

static bool add_method_branches(GArray *branches, Plan *plan, GError **error) {
    g_autoptr(GPtrArray) sections = named_sections(plan->file, "method");
    for (guint i = 0; i < sections->len; i++) {
        const IniSection *section = sections->pdata[i];
        const Method *method = section_method(section, plan->kind, error);
        const Method *namesake = config_method(section->name);
        Branch branch = {add_sweep(plan), namesake ? namesake->name : section->name,
                         section->origin, method, NULL};
        if (method == &outside_method && !(branch.script = add_script(plan, section, error)))
            return false;
        if (!sweep_tie_section(branch.sweep, plan->file, "method", section->name, error) ||
            !add_variant_keys(branch.sweep, plan->file, plan->kind, section, error) ||
            !sweep_check_ties(branch.sweep, error))
            return false;
        g_array_append_val(branches, branch);
    }
    return true;
}

static double count_points(const GArray *branches) {
    size_t count = 0;
    for (guint i = 0; i < branches->len && count <= MAX_TRIALS; i++)
        count += sweep_count(g_array_index(branches, Branch, i).sweep, MAX_TRIALS);
    return (double)count;
}

static char *labels_path(const Plan *plan, const Value *labels) {
    if (!labels)
        return NULL;
    g_autofree char *folder = plan_folder_of(plan, labels);
    return g_path_is_absolute(labels->text) ? g_strdup(labels->text)
                                            : g_build_filename(folder, labels->text, NULL);
}

/* A run keeps each set's digest, by which a later one finds its trials without the set. */
static void note_catalogue_set(Plan *plan, DataSource *source) {
    const char *key = source->missing ? "recalled" : "digest";
    if (source->missing) {
        g_free(source->digest);
        source->digest =
            plan->digests ? g_strdup(g_hash_table_lookup(plan->digests, source->name)) : NULL;
        g_ptr_array_add(
            plan->notes,
            g_strdup_printf("%s: %s: %s", plan->name,
                            source->digest ? "only its finished trials are shown" : "skipped",
                            source->missing));
    }
    if (source->digest && !plan_find_key(plan, "data", source->name, key))
        plan_keep_key(plan, "data", source->name, key, source->digest);
}

static const DataSource *find_source(Plan *plan, const Settings *settings, GError **error) {
    const Value *value = settings_find(settings, "source");
    g_autofree char *labels = labels_path(plan, settings_find(settings, "labels"));
    g_autofree char *key = g_strjoin("\n", value->text, labels, NULL);
    DataSource *source = g_hash_table_lookup(plan->sources, key);
    if (source)
        return source;
    g_autofree char *folder = plan_folder_of(plan, value);
    source = data_source_find(value->text, folder, labels, true, error);
    if (!source) {
        g_prefix_error(error, "%s: ", value->origin);
        return NULL;
    }
    g_hash_table_insert(plan->sources, (char *)g_intern_string(key), source);
    if (source->entry)
        note_catalogue_set(plan, source);
    return source;
}

/* The claims that are about an absent set cannot be decided without it. */
static void note_absent(Plan *plan, const char *name, const Problem *problem) {
    if (!settings_find(problem->settings, "stands_in_for") &&
        !plan_find_key(plan, "absent", name, "source"))
        plan_keep_key(plan, "absent", name, "source", problem->source->name);
}

static bool add_problems(Plan *plan, const Branch *branch, GError **error) {
    const GArray *points = sweep_expand(branch->sweep);
    const Settings *first = &g_array_index(points, Settings, 0);
    const Settings *last = &g_array_index(points, Settings, points->len - 1);
    bool takes_section_name =
        *branch->name && settings_find(first, "source") == settings_find(last, "source");
    for (const Settings *settings = first; settings <= last; settings++) {
        Problem problem = {.settings = settings,
                           .repeats = MIN(plan->repeats, settings_size_or(settings, "most_repeats",
                                                                          plan->repeats))};
        if (!settings_is(settings, "source", "synthetic") &&
            !(problem.source = find_source(plan, settings, error)))
            return false;
        const char *name = takes_section_name ? branch->name
                           : problem.source   ? problem.source->name
                                              : "synthetic";
        if (problem_is_absent(&problem) && !problem.source->digest) {
            note_absent(plan, name, &problem);
            continue;
        }
        problem.dataset_name = g_strdup(name);
        g_array_append_val(plan->problems, problem);
    }
    sweep_note_unused(branch->sweep, plan->notes);
    return true;
}

static void add_variants(Plan *plan, const Branch *branch) {
    const GArray *points = sweep_expand(branch->sweep);
    for (guint i = 0; i < points->len; i++) {
        const Settings *settings = &g_array_index(points, Settings, i);
        Variant variant = {branch->name, branch->origin, branch->method, settings,
                           script_for_settings(plan->scripts, branch->script, settings)};
        g_array_append_val(plan->variants, variant);
    }
    sweep_note_unused(branch->sweep, plan->notes);
}

/* Two problems that the views could not tell apart would be pooled by every query. */
static bool check_problems_differ(const Plan *plan, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < plan->problems->len; i++) {
        Cell cell = {.problem = &g_array_index(plan->problems, Problem, i),
                     .variant = &g_array_index(plan->variants, Variant, 0)};
        g_autofree char *params = cell_params(&cell);
        const char *name = cell.problem->dataset_name;
        if (!g_hash_table_add(seen, g_strconcat(name, params, NULL)))
            return fail_input(error,
                              "%s: two data sets are both called '%s'; give each a section "
                              "[data NAME] of its own",
                              settings_origin(cell.problem->settings, "source", plan->file->path),
                              name);
    }
    return true;
}

static bool add_cells(Plan *plan, GError **error) {
    g_autoptr(GArray) data = g_array_new(false, false, sizeof(Branch));
    g_autoptr(GArray) methods = g_array_new(false, false, sizeof(Branch));
    if (!add_data_branches(data, plan, error) || !add_method_branches(methods, plan, error))
        return false;
    if (count_points(data) * count_points(methods) * (double)plan->repeat_budget > MAX_TRIALS)
        return fail_input(error, "%s: its sweeps and repeats are past the limit of %d trials",
                          plan->file->path, MAX_TRIALS);
    for (guint i = 0; i < data->len; i++)
        if (!add_problems(plan, &g_array_index(data, Branch, i), error))
            return false;
    for (guint i = 0; i < methods->len; i++)
        add_variants(plan, &g_array_index(methods, Branch, i));
    for (guint p = 0; p < plan->problems->len; p++)
        for (guint v = 0; v < plan->variants->len; v++) {
            Cell cell = {.problem = &g_array_index(plan->problems, Problem, p),
                         .variant = &g_array_index(plan->variants, Variant, v)};
            cell.digest = cell_digest(plan, &cell);
            g_array_append_val(plan->cells, cell);
        }
    return check_problems_differ(plan, error);
}

static bool add_report_keys(Plan *plan, GError **error) {
    add_input_keys(plan);
    g_auto(Vocabulary) vocabulary = vocabulary_of(plan);
    return add_figure_keys(plan, &vocabulary, error) &&
           add_published_keys(plan, &vocabulary, error) && add_claim_keys(plan, &vocabulary, error);
}

Plan *plan_new(IniFile *file, char *const *overrides, GError **error) {
    return plan_with_digests(file, overrides, NULL, error);
}

Plan *plan_with_digests(IniFile *file, char *const *overrides, GHashTable *digests,
                        GError **error) {
    g_autoptr(Plan) plan = g_new(Plan, 1);
    *plan = (Plan){
        .file = file,
        .overrides = g_strdupv((char **)overrides),
        .problems = g_array_new(false, false, sizeof(Problem)),
        .variants = g_array_new(false, false, sizeof(Variant)),
        .cells = g_array_new(false, false, sizeof(Cell)),
        .section_keys = g_array_new(false, false, sizeof(SectionKey)),
        .notes = g_ptr_array_new_with_free_func(g_free),
        .sweeps = g_ptr_array_new_with_free_func((GDestroyNotify)sweep_free),
        .scripts = g_ptr_array_new_with_free_func((GDestroyNotify)script_free),
        .sources =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)data_source_free),
        .digests = digests,
        .chunks = g_string_chunk_new(1024),
    };
    g_array_set_clear_func(plan->problems, problem_clear);
    plan->kind = config_kind(file, error);
    bool ok = plan->kind && check_names(file, plan->kind, error) && read_experiment(plan, error) &&
              add_cells(plan, error) && add_report_keys(plan, error);
    return ok ? g_steal_pointer(&plan) : NULL;
}
