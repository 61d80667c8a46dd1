#include "plan/claim_keys.h"

#include "common/text.h"
#include "plan/sections.h"
#include "plan/sweep.h"
#include "store/database.h"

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
    {"below", PARAM_TEXT, NULL, .help = "other settings, a number, another metric, or 'published'"},
    {"above", PARAM_TEXT, NULL, .help = "the same"},
    {"near", PARAM_TEXT, NULL, .help = "the same; needs a margin"},
    {"between", PARAM_TEXT, NULL, .help = "LOW:HIGH"},
    {"under", PARAM_TEXT, NULL, .help = "a curve that bounds the metric's at every step"},
    {"margin", PARAM_TEXT, NULL, .help = "the gap allowed: a number, or a percentage"},
    {"factor", PARAM_TEXT, NULL, .help = "below or above by at least this factor"},
    {"note", PARAM_TEXT, NULL, .help = "where the margin comes from, or why the result departs"},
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
    if (g_str_equal(lowered, "published") || names_include(claim->vocabulary->metrics, lowered))
        return g_steal_pointer(&lowered);
    return checked_filter(claim->plan, claim->vocabulary, entry, error);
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
    else if (g_str_equal(key, "between"))
        ok = check_interval(entry, error);
    else if (g_str_equal(key, "margin"))
        ok = is_number(unitless, 0) ||
             fail_input(error, "%s: a margin is a number such as 0.02 or 5%%", entry->origin);
    else if (g_str_equal(key, "factor"))
        ok = is_number(lowered, 1) ||
             fail_input(error, "%s: a factor is a number from 1 up", entry->origin);
    else if (g_str_equal(key, "sql") && !database_would_read(entry->value, error))
        return g_prefix_error(error, "%s: ", entry->origin), NULL;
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
    return true;
}

static bool add_claim(const Claim *claim, GError **error) {
    if (!check_combination(claim, error))
        return false;
    if (!entry_of(claim, "metric"))
        plan_keep_key(claim->plan, "claim", claim->section->name, "metric",
                      claim->plan->kind->metrics[0]);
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
