#include "settings/settings.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

const Param *param_find(const Param *table, const char *name) {
    for (const Param *param = table; param && param->name; param++)
        if (strcmp(param->name, name) == 0)
            return param;
    return NULL;
}

void add_key_names(GPtrArray *names, const GPtrArray *tables) {
    for (guint i = 0; i < tables->len; i++)
        for (const Param *param = tables->pdata[i]; param->name; param++)
            if (!names_include(names, param->name))
                g_ptr_array_add(names, (char *)param->name);
}

void value_append_json(GString *json, const Value *value) {
    if (isnan(value->number))
        json_append_string(json, value->text);
    else
        g_string_append(json, value->text);
}

const Value *settings_find(const Settings *settings, const char *key) {
    for (size_t i = 0; i < settings->count; i++)
        if (strcmp(settings->values[i]->param->name, key) == 0)
            return settings->values[i];
    return NULL;
}

const char *settings_text(const Settings *settings, const char *key) {
    const Value *value = settings_find(settings, key);
    return value ? value->text : NULL;
}

bool settings_is(const Settings *settings, const char *key, const char *word) {
    return g_strcmp0(settings_text(settings, key), word) == 0;
}

double settings_real_or(const Settings *settings, const char *key, double otherwise) {
    const Value *value = settings_find(settings, key);
    return value && !isnan(value->number) ? value->number : otherwise;
}

size_t settings_size_or(const Settings *settings, const char *key, size_t otherwise) {
    double number = settings_real_or(settings, key, -1);
    return number < 0 ? otherwise : (size_t)number;
}

double settings_real(const Settings *settings, const char *key) {
    double number = settings_real_or(settings, key, NAN);
    if (isnan(number))
        g_error("the key '%s' holds no number here", key);
    return number;
}

size_t settings_size(const Settings *settings, const char *key) {
    return (size_t)settings_real(settings, key);
}

GArray *settings_numbers(const Settings *settings, const char *key) {
    GArray *numbers = g_array_new(false, false, sizeof(double));
    for (const char *rest = settings_text(settings, key); rest && *rest;) {
        double number = g_ascii_strtod(rest, (char **)&rest);
        g_array_append_val(numbers, number);
    }
    return numbers;
}

const char *settings_origin(const Settings *settings, const char *key, const char *otherwise) {
    const Value *value = settings_find(settings, key);
    return value && value->origin ? value->origin : otherwise;
}

char *settings_append(const char *key, const Settings *settings, const char *left_out) {
    GString *longer = g_string_new(key);
    for (size_t i = 0; i < settings->count; i++) {
        const Value *value = settings->values[i];
        if (!words_include(left_out, value->param->name))
            g_string_append_printf(longer, "\n%s=%s", value->param->name, value->text);
    }
    return g_string_free(longer, false);
}

static void settings_clear(void *settings) {
    g_free(((Settings *)settings)->values);
}

GArray *settings_array_new(void) {
    GArray *array = g_array_new(false, false, sizeof(Settings));
    g_array_set_clear_func(array, settings_clear);
    return array;
}

GArray *settings_candidates(const Settings *settings) {
    GArray *all = settings_array_new();
    for (size_t number = 0;; number++) {
        Settings one = {g_new(const Value *, settings->count), settings->count};
        size_t digits = number; /* in the mixed radix of the tuned keys' lengths */
        for (size_t i = settings->count; i-- > 0;) {
            const GPtrArray *choices = settings->values[i]->candidates;
            one.values[i] = choices ? choices->pdata[digits % choices->len] : settings->values[i];
            digits /= choices ? choices->len : 1;
        }
        if (digits > 0) {
            settings_clear(&one);
            return all;
        }
        g_array_append_val(all, one);
    }
}
