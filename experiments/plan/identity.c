#include "plan/identity.h"

#include "base/text.h"
#include "common/provenance.h"

#include <string.h>

enum { DIGITS = 15 };

static void append_name(GString *json, const char *prefix, const char *name) {
    g_string_append(json, json->len > 1 ? ",\"" : "\"");
    g_string_append(json, prefix);
    g_string_append(json, name);
    g_string_append(json, "\":");
}

static void append_text(GString *json, const char *name, const char *text) {
    append_name(json, "", name);
    json_append_string(json, text);
}

static void append_value(GString *json, const char *prefix, const Value *value) {
    append_name(json, prefix, value->param->name);
    value_append_json(json, value);
}

/* The source has a column of its own. */
static bool is_param(const Value *value) {
    return value && value->origin && !g_str_equal(value->param->name, "source");
}

static bool is_setting(const Value *value) {
    return value && !value->param->cosmetic;
}

static void append_values(GString *json, const Cell *cell, bool (*wanted)(const Value *)) {
    const Settings *problem = cell->problem->settings, *method = cell->variant->settings;
    for (size_t i = 0; i < problem->count; i++) {
        const Value *value = problem->values[i];
        if (wanted(value))
            append_value(json, wanted(settings_find(method, value->param->name)) ? "data." : "",
                         value);
    }
    for (size_t i = 0; i < method->count; i++)
        if (wanted(method->values[i]))
            append_value(json, "", method->values[i]);
}

char *cell_params(const Cell *cell) {
    GString *json = g_string_new("{");
    append_values(json, cell, is_param);
    return g_string_free(g_string_append_c(json, '}'), false);
}

char *cell_settings(const Plan *plan, const Cell *cell) {
    const DataSource *source = cell->problem->source;
    GString *json = g_string_new("{");
    append_text(json, "kind", plan->kind->name);
    append_text(json, "use", cell->variant->method->name);
    append_name(json, "", "seed");
    g_string_append_printf(json, "%" G_GUINT64_FORMAT, plan->seed);
    append_values(json, cell, is_setting);
    append_text(json, "data_digest", source ? source->digest : "synthetic");
    if (cell->variant->script)
        append_text(json, "script_digest", cell->variant->script->digest);
    append_text(json, "source_digest", source_digest());
    return g_string_free(g_string_append_c(json, '}'), false);
}

static void absorb(GChecksum *checksum, const char *text) {
    g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static Digest finish(GChecksum *checksum) {
    Digest digest;
    g_strlcpy(digest.text, g_checksum_get_string(checksum), DIGITS + 1);
    return digest;
}

static Digest digest_of(const char *text) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    absorb(checksum, text);
    return finish(checksum);
}

Digest cell_digest(const Plan *plan, const Cell *cell) {
    g_autofree char *settings = cell_settings(plan, cell);
    return digest_of(settings);
}

/* A cell's trials sort together, so the database reads them together. */
Digest trial_id(const Cell *cell, size_t repeat) {
    Digest id;
    g_snprintf(id.text, sizeof id.text, "%s%05zx", cell->digest.text, repeat);
    return id;
}

Digest plan_digest(const Plan *plan) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (guint i = 0; i < plan->cells->len; i++) {
        const Cell *cell = plan_cell(plan, i);
        g_autofree char *params = cell_params(cell);
        absorb(checksum, cell->digest.text);
        absorb(checksum, cell->problem->dataset_name);
        absorb(checksum, cell->variant->name);
        absorb(checksum, params);
        absorb(checksum, number_exact((double)cell->problem->repeats).text);
    }
    /* With a budget, the claims decide which repeats are added to the plan. */
    for (guint i = 0; plan->repeat_budget > plan->repeats && i < plan->section_keys->len; i++) {
        const SectionKey *key = &g_array_index(plan->section_keys, SectionKey, i);
        if (!words_include("experiment|claim|published|absent", key->type) ||
            words_include("title|paper|text|note|why_not|control", key->key))
            continue;
        absorb(checksum, key->name);
        absorb(checksum, key->key);
        absorb(checksum, key->value);
    }
    return finish(checksum);
}
