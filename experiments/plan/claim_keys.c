#include "plan/claim_keys.h"

#include "base/text.h"
#include "plan/overrides.h"
#include "plan/sections.h"

#include <math.h>
#include <string.h>

const Param claim_params[] = {
    {"text", PARAM_TEXT, NULL, .help = "the claim in words"},
    {"metric", PARAM_TEXT, NULL, .help = "the kind's main one by default"},
    {"only", PARAM_TEXT, NULL, .help = "KEY=VALUE, ...: narrows both sides"},
    {"this", PARAM_TEXT, NULL, .help = "KEY=VALUE, ...: the settings that the claim is about"},
    {"sql", PARAM_TEXT, NULL, .help = "in place of 'this': a query with a number for each repeat"},
    {"slope_over", PARAM_TEXT, NULL,
     .help = "a swept key: the claim is on the metric's log-log slope against it"},
    {"reach", PARAM_TEXT, NULL,
     .help = "values of the metric: the claim is on the cost until its curve reaches each"},
    {"reach_in", PARAM_TEXT, NULL, .help = "that cost: seconds (the default), passes or steps"},
    {"below", PARAM_TEXT, NULL, .help = "other settings, a number, another metric, or 'published'"},
    {"above", PARAM_TEXT, NULL, .help = "the same"},
    {"near", PARAM_TEXT, NULL, .help = "the same; needs a margin"},
    {"between", PARAM_TEXT, NULL, .help = "LOW:HIGH"},
    {"under", PARAM_TEXT, NULL, .help = "a curve that bounds the metric's at every step"},
    {"margin", PARAM_TEXT, NULL, .help = "the gap allowed: a number, or a percentage"},
    {"factor", PARAM_TEXT, NULL, .help = "below or above by at least this factor"},
    {"scope", PARAM_TEXT, NULL,
     .help = "new-data (the default): it holds on other rows from the source; sample: on these"},
    {"control", PARAM_TEXT, NULL,
     .help = "SECTION.KEY=VALUE ...: overrides under which it must not be reproduced"},
    {"note", PARAM_TEXT, NULL, .help = "a remark, such as where the margin comes from"},
    {"why_not", PARAM_TEXT, NULL, .help = "a remark that is shown unless it is reproduced"},
    {0},
};

#define CHECKS "below|above|near|between|under"

typedef struct {
    Plan *plan;
    const Vocabulary *vocabulary;
    const IniSection *section;
} Claim;

static const IniEntry *entry_of(const Claim *claim, const char *key) {
    return inherited_entry(claim->plan->file, "claim", claim->section->name, key);
}

static bool is_number(const char *text, double least) {
    double number = NAN;
    return number_parse(text, &number) && number >= least;
}

/* The other side of a comparison. */
static char *checked_reference(const Claim *claim, const IniEntry *entry, GError **error) {
    g_autofree char *lowered = g_ascii_strdown(entry->value, -1);
    if (is_number(lowered, -INFINITY))
        return g_steal_pointer(&lowered);
    if (entry_of(claim, "sql") || entry_of(claim, "slope_over")) {
        fail_input(error, "%s: the rows of 'sql', and slopes, are compared with a number",
                   entry->origin);
        return NULL;
    }
    if (!g_str_equal(lowered, "published") && !names_include(claim->vocabulary->metrics, lowered))
        return checked_filter(claim->plan, claim->vocabulary, entry, error);
    if (entry_of(claim, "reach")) {
        fail_input(error, "%s: the cost of 'reach' is compared with a number or other settings",
                   entry->origin);
        return NULL;
    }
    return g_steal_pointer(&lowered);
}

static bool check_word(const IniEntry *entry, const char *word, const char *words, GError **error) {
    g_auto(GStrv) all = g_strsplit(words, "|", 0);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (char **one = all; *one; one++)
        g_ptr_array_add(names, *one);
    return names_include(names, word) || refuse_name(entry->origin, entry->key, word, names, error);
}

static bool check_targets(const IniEntry *entry, GError **error) {
    g_auto(GStrv) items = split_list(entry->value);
    bool ok = *items != NULL;
    for (char **item = items; *item; item++)
        ok &= is_number(*item, -INFINITY);
    return ok || fail_input(error, "%s: 'reach' takes numbers, as in 100, 10", entry->origin);
}

/* Its values are checked when it is run, as a plan of its own. */
static bool check_control_names(const Plan *plan, char *const *control, GError **error) {
    g_autoptr(IniFile) file = ini_file_parse(plan->file->path, plan->file->text, error);
    if (!file)
        return false;
    if (plan->overrides)
        overrides_apply_again(file, plan->overrides);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_ptr_array_add(files, file);
    const Kind *kind = overrides_apply(files, control, error) ? config_kind(file, error) : NULL;
    return kind && check_names(file, kind, error);
}

static bool check_control(const Claim *claim, const IniEntry *entry, GError **error) {
    g_auto(GStrv) words = NULL;
    bool ok = g_shell_parse_argv(entry->value, NULL, &words, NULL);
    for (char **word = words; ok && *word; word++)
        ok = g_regex_match_simple("^[^=]+\\.[^=]+=", *word, 0, 0);
    if (!ok)
        return fail_input(error,
                          "%s: a control is SECTION.KEY=VALUE, or several with spaces between "
                          "them; put quotes around one that has a space in it",
                          entry->origin);
    if (check_control_names(claim->plan, words, error))
        return true;
    g_prefix_error(error, "%s: in the control, ", entry->origin);
    return false;
}

static char *checked_value(const Claim *claim, const IniEntry *entry, GError **error) {
    const char *key = entry->key;
    g_autofree char *lowered = g_ascii_strdown(entry->value, -1);
    g_autofree char *unitless =
        g_strchomp(g_strndup(lowered, strlen(lowered) - (g_str_has_suffix(lowered, "%") ? 1 : 0)));
    bool ok = true;
    if (words_include("only|this", key))
        return checked_filter(claim->plan, claim->vocabulary, entry, error);
    if (words_include("below|above|near", key))
        return checked_reference(claim, entry, error);
    if (words_include("metric|under", key))
        ok = names_include(claim->vocabulary->metrics, lowered) ||
             refuse_name(entry->origin, "metric", lowered, claim->vocabulary->metrics, error);
    else if (g_str_equal(key, "slope_over"))
        ok = names_include(claim->vocabulary->numeric_keys, lowered) ||
             refuse_name(entry->origin, "key", lowered, claim->vocabulary->numeric_keys, error);
    else if (g_str_equal(key, "scope"))
        ok = check_word(entry, lowered, "new-data|sample", error);
    else if (g_str_equal(key, "reach_in"))
        ok = check_word(entry, lowered, "seconds|passes|steps", error);
    else if (g_str_equal(key, "reach"))
        ok = check_targets(entry, error);
    else if (g_str_equal(key, "control"))
        return check_control(claim, entry, error) ? g_strdup(entry->value) : NULL;
    else if (g_str_equal(key, "between"))
        ok = check_interval(entry, error);
    else if (g_str_equal(key, "margin"))
        ok = is_number(unitless, 0) ||
             fail_input(error, "%s: a margin is a number such as 0.02 or 5%%", entry->origin);
    else if (g_str_equal(key, "factor"))
        ok = is_number(lowered, 1) ||
             fail_input(error, "%s: a factor is a number from 1 up", entry->origin);
    else
        return g_strdup(entry->value);
    return ok ? g_steal_pointer(&lowered) : NULL;
}

static bool check_combination(const Claim *claim, GError **error) {
    const char *origin = claim->section->origin;
    int checks = 0;
    for (const Param *param = claim_params; param->name; param++)
        checks += words_include(CHECKS, param->name) && entry_of(claim, param->name);
    bool is_order = entry_of(claim, "below") || entry_of(claim, "above");
    if (!entry_of(claim, "text"))
        return fail_input(error, "%s: a claim needs its words, as 'text'", origin);
    if (checks != 1)
        return fail_input(error, "%s: a claim needs one of below, above, near, between and under",
                          origin);
    if (entry_of(claim, "near") && !entry_of(claim, "margin"))
        return fail_input(error, "%s: 'near' needs a 'margin'", origin);
    if (entry_of(claim, "factor") && (!is_order || entry_of(claim, "margin")))
        return fail_input(error, "%s: 'factor' goes with below or above, and without a margin",
                          origin);
    if (entry_of(claim, "margin") && entry_of(claim, "between"))
        return fail_input(error, "%s: 'between' takes no margin", origin);
    if (entry_of(claim, "slope_over") && (entry_of(claim, "sql") || entry_of(claim, "under")))
        return fail_input(error, "%s: 'slope_over' goes with neither 'sql' nor 'under'", origin);
    if (entry_of(claim, "sql") && (entry_of(claim, "this") || entry_of(claim, "under")))
        return fail_input(error, "%s: 'sql' goes with neither 'this' nor 'under'", origin);
    if (entry_of(claim, "reach") &&
        (entry_of(claim, "sql") || entry_of(claim, "under") || entry_of(claim, "slope_over")))
        return fail_input(error, "%s: 'reach' goes with none of 'sql', 'under' and 'slope_over'",
                          origin);
    if (entry_of(claim, "reach_in") && !entry_of(claim, "reach"))
        return fail_input(error, "%s: 'reach_in' needs 'reach'", origin);
    return true;
}

static void add_default(const Claim *claim, const char *key, const char *value) {
    if (!entry_of(claim, key))
        plan_keep_key(claim->plan, "claim", claim->section->name, key, value);
}

static bool add_claim(const Claim *claim, GError **error) {
    if (!check_combination(claim, error))
        return false;
    add_default(claim, "metric", claim->plan->kind->metrics[0]);
    add_default(claim, "scope", "new-data");
    /* The default gives way to this sample where no new data can be had; the config's word does
     * not. */
    if (entry_of(claim, "scope"))
        plan_keep_key(claim->plan, "claim", claim->section->name, "scope_is_given", "yes");
    if (entry_of(claim, "reach"))
        add_default(claim, "reach_in", "seconds");
    for (const Param *param = claim_params; param->name; param++) {
        const IniEntry *entry = entry_of(claim, param->name);
        g_autofree char *value = entry ? checked_value(claim, entry, error) : NULL;
        if (entry && !value)
            return false;
        if (entry)
            plan_keep_key(claim->plan, "claim", claim->section->name, param->name, value);
    }
    return true;
}

bool add_claim_keys(Plan *plan, const Vocabulary *vocabulary, GError **error) {
    g_autoptr(GPtrArray) sections = named_sections(plan->file, "claim");
    for (guint i = 0; i < sections->len; i++)
        if (!add_claim(&(Claim){plan, vocabulary, sections->pdata[i]}, error))
            return false;
    return true;
}
