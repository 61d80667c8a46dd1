#include "plan/sweep.h"

#include "plan/values.h"

#include <string.h>

enum { MAX_KEYS = 64 };

typedef struct {
    const Param *param;
    GPtrArray *values;
    const IniEntry *own_entry; /* unless the value is inherited or a default */
    char *condition_key;
    const char *condition_words;
    bool condition_negated, used;
} Axis;

struct Sweep {
    Axis axes[MAX_KEYS];
    size_t axis_count;
    GArray *points; /* Settings */
};

typedef struct {
    Sweep *sweep;
    const Value *chosen[MAX_KEYS];
    size_t visited, most;
    bool storing;
} Walk;

static void settings_clear(void *settings) {
    g_free(((Settings *)settings)->values);
}

Sweep *sweep_new(void) {
    Sweep *sweep = g_new0(Sweep, 1);
    sweep->points = g_array_new(false, false, sizeof(Settings));
    g_array_set_clear_func(sweep->points, settings_clear);
    return sweep;
}

void sweep_free(Sweep *sweep) {
    for (size_t i = 0; i < sweep->axis_count; i++) {
        g_ptr_array_unref(sweep->axes[i].values);
        g_free(sweep->axes[i].condition_key);
    }
    g_array_unref(sweep->points);
    g_free(sweep);
}

const IniEntry *inherited_entry(const IniFile *file, const char *type, const char *name,
                                const char *key) {
    const IniEntry *own = ini_section_find(ini_file_find(file, type, name), key);
    return own ? own : ini_section_find(ini_file_find(file, type, ""), key);
}

bool sweep_add_keys(Sweep *sweep, const Param *table, const IniFile *file, const char *type,
                    const char *name, GError **error) {
    for (const Param *param = table; param && param->name; param++) {
        const IniEntry *entry = inherited_entry(file, type, name, param->name);
        if (!entry && !param->fallback)
            continue;
        Axis axis = {.param = param,
                     .own_entry = ini_section_find(ini_file_find(file, type, name), param->name)};
        axis.values = values_parse(param, entry ? entry->value : param->fallback,
                                   entry ? entry->origin : NULL, error);
        if (!axis.values)
            return false;
        if (param->when) {
            size_t length = strcspn(param->when, "!=");
            axis.condition_key = g_strndup(param->when, length);
            axis.condition_negated = param->when[length] == '!';
            axis.condition_words = strchr(param->when, '=') + 1;
        }
        g_assert(sweep->axis_count < MAX_KEYS);
        sweep->axes[sweep->axis_count++] = axis;
    }
    return true;
}

static bool applies(const Axis *axis, const Settings *so_far) {
    if (!axis->condition_key)
        return true;
    const char *text = settings_text(so_far, axis->condition_key);
    return text && words_include(axis->condition_words, text) != axis->condition_negated;
}

static void walk_from(Walk *walk, size_t index, size_t chosen_count) {
    Settings so_far = {walk->chosen, chosen_count};
    if (index == walk->sweep->axis_count) {
        walk->visited++;
        if (walk->storing) {
            so_far.values = g_memdup2(walk->chosen, chosen_count * sizeof *walk->chosen);
            g_array_append_val(walk->sweep->points, so_far);
        }
        return;
    }
    Axis *axis = &walk->sweep->axes[index];
    if (!applies(axis, &so_far)) {
        walk_from(walk, index + 1, chosen_count);
        return;
    }
    axis->used |= walk->storing;
    for (guint v = 0; v < axis->values->len && walk->visited <= walk->most; v++) {
        walk->chosen[chosen_count] = axis->values->pdata[v];
        walk_from(walk, index + 1, chosen_count + 1);
    }
}

size_t sweep_count(const Sweep *sweep, size_t most) {
    Walk walk = {.sweep = (Sweep *)sweep, .most = most};
    walk_from(&walk, 0, 0);
    return walk.visited;
}

const GArray *sweep_expand(Sweep *sweep) {
    if (sweep->points->len == 0)
        walk_from(&(Walk){.sweep = sweep, .most = G_MAXSIZE, .storing = true}, 0, 0);
    return sweep->points;
}

void sweep_note_unused(const Sweep *sweep, GPtrArray *notes) {
    for (const Axis *axis = sweep->axes; axis < sweep->axes + sweep->axis_count; axis++)
        if (axis->own_entry && !axis->used)
            g_ptr_array_add(notes, g_strdup_printf("%s: '%s' has no effect; it applies when %s",
                                                   axis->own_entry->origin, axis->param->name,
                                                   axis->param->when));
}
