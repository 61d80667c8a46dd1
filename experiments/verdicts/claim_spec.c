#include "verdicts/claim_spec.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

static void spec_free(void *pointer) {
    ClaimSpec *spec = pointer;
    g_free(spec->experiment);
    g_free(spec->name);
    g_strfreev(spec->only);
    g_strfreev(spec->ours);
    g_strfreev(spec->theirs);
    g_strfreev(spec->reach);
    g_hash_table_unref(spec->keys);
    g_free(spec);
}

const char *claim_key(const ClaimSpec *spec, const char *key) {
    return g_hash_table_lookup(spec->keys, key);
}

static GStrv filter_of(const char *text) {
    return text ? split_list(text) : g_new0(char *, 1);
}

static void read_reference(ClaimSpec *spec, const char *text) {
    spec->other = text;
    if (claim_key(spec, "under"))
        spec->reference = AGAINST_CURVE;
    else if (!text || number_parse(text, &spec->number))
        spec->reference = AGAINST_NUMBER;
    else if (strchr(text, '='))
        spec->reference = AGAINST_CELLS;
    else
        spec->reference = g_str_equal(text, "published") ? AGAINST_PUBLISHED : AGAINST_METRIC;
    spec->theirs = filter_of(spec->reference == AGAINST_CELLS ? text : NULL);
}

static Demand demand_of(const ClaimSpec *spec) {
    const char *between = claim_key(spec, "between"), *margin = claim_key(spec, "margin");
    const char *factor_text = claim_key(spec, "factor");
    Demand demand = {OF_VALUE, -INFINITY, INFINITY,
                     .strict = !margin && !between && !claim_key(spec, "under")};
    if (between) {
        interval_parse(between, &demand.low, &demand.high);
        return demand;
    }
    bool relative = margin && g_str_has_suffix(margin, "%");
    double gap = margin ? g_ascii_strtod(margin, NULL) / (relative ? 100 : 1) : 0;
    double factor = factor_text ? g_ascii_strtod(factor_text, NULL) : 1, centre = 1;
    if (spec->reference == AGAINST_NUMBER) {
        centre = spec->number;
        gap *= relative ? fabs(centre) : 1;
        factor = centre < 0 ? 1 / factor : factor; /* it must still ask for more */
    } else if (relative || factor_text || spec->reference == AGAINST_CURVE) {
        demand.measure = OF_RATIO;
        demand.is_relative = relative;
    } else {
        demand.measure = OF_DIFFERENCE;
        centre = 0;
    }
    if (claim_key(spec, "above") || claim_key(spec, "near"))
        demand.low = centre * factor - gap;
    if (!claim_key(spec, "above"))
        demand.high = centre / factor + gap;
    return demand;
}

static void interpret(ClaimSpec *spec) {
    const char *reference = NULL;
    for (const char *const *key = (const char *[]){"below", "above", "near", "under", NULL};
         *key && !reference; key++)
        reference = claim_key(spec, *key);
    spec->text = claim_key(spec, "text");
    spec->metric = claim_key(spec, "metric");
    spec->sql = claim_key(spec, "sql");
    spec->slope_over = claim_key(spec, "slope_over");
    spec->only = filter_of(claim_key(spec, "only"));
    spec->ours = filter_of(claim_key(spec, "this"));
    spec->reach = filter_of(claim_key(spec, "reach"));
    spec->reach_in = claim_key(spec, "reach_in");
    /* A run of format 1 has no scope, and no scores of single folds. */
    spec->scope = g_strcmp0(claim_key(spec, "scope"), "new-data") == 0 ? ON_NEW_DATA : ON_SAMPLE;
    spec->needs_new_data = spec->scope == ON_NEW_DATA && claim_key(spec, "scope_is_given");
    read_reference(spec, reference);
    spec->demand = demand_of(spec);
}

static bool mentions_time(const char *text) {
    return text && g_regex_match_simple("seconds", text, G_REGEX_CASELESS, 0);
}

bool claim_is_timed(const ClaimSpec *spec) {
    if (spec->sql)
        return mentions_time(spec->sql);
    return mentions_time(spec->metric) || mentions_time(spec->reach_in) ||
           (spec->reference == AGAINST_METRIC && mentions_time(spec->other));
}

GPtrArray *claim_specs_read(Database *database, const char *experiment) {
    GPtrArray *specs = g_ptr_array_new_with_free_func(spec_free);
    sqlite3_stmt *row = database_query(
        database,
        "SELECT experiment, name, key, value FROM latest_runs JOIN section_keys ON run = id"
        " WHERE type = 'claim' AND experiment = ifnull(?, experiment) ORDER BY id, "
        "section_keys.rowid",
        "s", experiment);
    for (ClaimSpec *spec = NULL; database_next(database, row);) {
        if (!spec || !g_str_equal(spec->experiment, column_text(row, 0)) ||
            !g_str_equal(spec->name, column_text(row, 1))) {
            spec = g_new(ClaimSpec, 1);
            *spec =
                (ClaimSpec){.experiment = g_strdup(column_text(row, 0)),
                            .name = g_strdup(column_text(row, 1)),
                            .keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
            g_ptr_array_add(specs, spec);
        }
        g_hash_table_insert(spec->keys, g_strdup(column_text(row, 2)),
                            g_strdup(column_text(row, 3)));
    }
    for (guint i = 0; i < specs->len; i++)
        interpret(specs->pdata[i]);
    return specs;
}
