#include "settings/sweep.h"

#include "base/text.h"
#include "settings/ties.h"
#include "settings/values.h"

#include <math.h>
#include <string.h>

enum { MAX_KEYS = 64, MAX_CANDIDATES = 10000 };

typedef struct {
    char *key; /* NULL if there is no condition */
    const char *words;
    bool negated;
} Condition;

typedef struct {
    const Param *param;
    GPtrArray *values;
    const Entry *own_entry; /* unless the value is inherited or a default */
    Value tuned;            /* stands for all the values, if it has candidates */
    Condition conditions[2];
    guint group; /* of the keys that it goes together with; 0 if none, or if it has one value */
    bool used;
} Axis;

struct Sweep {
    Axis axes[MAX_KEYS];
    size_t axis_count;
    GArray *ties;
    GArray *points; /* Settings */
};

typedef struct {
    Sweep *sweep;
    const Value *chosen[MAX_KEYS];
    guint taken[MAX_KEYS]; /* each passed axis's place in its list, from 1; 0 if it is dropped */
    size_t visited, most;
    GHashTable *stored; /* the points' text; NULL when only counting */
} Walk;

Sweep *sweep_new(void) {
    Sweep *sweep = g_new0(Sweep, 1);
    sweep->ties = ties_new();
    sweep->points = settings_array_new();
    return sweep;
}

void sweep_free(Sweep *sweep) {
    for (size_t i = 0; i < sweep->axis_count; i++) {
        g_ptr_array_unref(sweep->axes[i].values);
        g_free(sweep->axes[i].conditions[0].key);
        g_free(sweep->axes[i].conditions[1].key);
        g_free((char *)sweep->axes[i].tuned.text);
    }
    g_array_unref(sweep->ties);
    g_array_unref(sweep->points);
    g_free(sweep);
}

/* The words are in the same string as the key. */
static void read_conditions(Axis *axis) {
    g_auto(GStrv) parts = g_strsplit(axis->param->when ? axis->param->when : "", " & ", 2);
    for (size_t i = 0; parts[i]; i++) {
        char *key = g_strdup(parts[i]), *sign = key + strcspn(key, "!=");
        axis->conditions[i] = (Condition){key, strchr(key, '=') + 1, *sign == '!'};
        *sign = '\0';
    }
}

bool sweep_tie(Sweep *sweep, const Entry *together, bool inherited, GError **error) {
    return ties_add(sweep->ties, together, inherited, error);
}

static bool check_tie(const Sweep *sweep, const Tie *tie, GError **error) {
    const Axis *axis = sweep->axes, *end = axis + sweep->axis_count;
    while (axis < end && !g_str_equal(axis->param->name, tie->key))
        axis++;
    if (axis == end)
        return tie->inherited || fail_input(error, "%s: 'together' names '%s', which has no values",
                                            tie->origin, tie->key);
    if (axis->tuned.candidates)
        return fail_input(error, "%s: '%s' is tuned, so it cannot go together with other keys",
                          tie->origin, tie->key);
    for (const Axis *other = sweep->axes; axis->group && other < axis; other++)
        if (other->group == axis->group && other->values->len != axis->values->len)
            return fail_input(
                error,
                "%s: '%s' has %u values and '%s' has %u; keys that go together need as many each",
                tie->origin, other->param->name, other->values->len, tie->key, axis->values->len);
    return true;
}

bool sweep_check_ties(const Sweep *sweep, GError **error) {
    for (guint i = 0; i < sweep->ties->len; i++)
        if (!check_tie(sweep, &g_array_index(sweep->ties, Tie, i), error))
            return false;
    return true;
}

bool sweep_add_key(Sweep *sweep, const Param *param, const Entry *entry, bool inherited,
                   GError **error) {
    if (!entry && !param->fallback)
        return true;
    Axis axis = {.param = param, .own_entry = inherited ? NULL : entry};
    const Tie *tie = ties_find(sweep->ties, param->name);
    axis.values = (tie ? values_parse_repeating : values_parse)(
        param, entry ? entry->value : param->fallback, entry ? entry->origin : NULL, error);
    if (!axis.values)
        return false;
    axis.group = tie && axis.values->len > 1 ? tie->group : 0;
    read_conditions(&axis);
    g_assert(sweep->axis_count < MAX_KEYS);
    sweep->axes[sweep->axis_count++] = axis;
    return true;
}

static Axis *find_axis(Sweep *sweep, const char *key, const char *origin, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (Axis *axis = sweep->axes; axis < sweep->axes + sweep->axis_count; axis++) {
        if (g_str_has_prefix(axis->param->name, "tune"))
            continue;
        if (g_ascii_strcasecmp(axis->param->name, key) == 0)
            return axis;
        g_ptr_array_add(names, (char *)axis->param->name);
    }
    refuse_name(origin, "key", key, names, error);
    return NULL;
}

bool sweep_tune(Sweep *sweep, const Entry *entry, GError **error) {
    g_auto(GStrv) keys = split_list(entry->value);
    double candidates = 1;
    for (char **key = keys; *key; key++) {
        Axis *axis = find_axis(sweep, *key, entry->origin, error);
        if (!axis)
            return false;
        if (axis->tuned.candidates)
            return fail_input(error, "%s: '%s' is listed twice", entry->origin, *key);
        if ((candidates *= axis->values->len) > MAX_CANDIDATES)
            return fail_input(error, "%s: tuning is past the limit of %d candidates", entry->origin,
                              MAX_CANDIDATES);
        if (axis->values->len == 1) /* as after --set KEY=VALUE */
            continue;
        GString *text = g_string_new("best of ");
        for (guint v = 0; v < axis->values->len; v++)
            g_string_append_printf(text, "%s%s", v ? ", " : "",
                                   ((Value *)axis->values->pdata[v])->text);
        axis->tuned = (Value){axis->param, g_string_free(text, false), NAN,
                              ((Value *)axis->values->pdata[0])->origin, axis->values};
    }
    return true;
}

static bool satisfies(const Condition *condition, const Value *value) {
    if (!value || !value->candidates)
        return value && words_include(condition->words, value->text) != condition->negated;
    for (guint i = 0; i < value->candidates->len; i++)
        if (satisfies(condition, value->candidates->pdata[i]))
            return true;
    return false;
}

static bool applies(const Axis *axis, const Settings *so_far) {
    for (size_t i = 0; i < G_N_ELEMENTS(axis->conditions) && axis->conditions[i].key; i++)
        if (!satisfies(&axis->conditions[i], settings_find(so_far, axis->conditions[i].key)))
            return false;
    return true;
}

/* The place, from 1, that an earlier key of the axis's group has taken; or 0. */
static guint place_of_group(const Walk *walk, size_t index) {
    const Axis *axes = walk->sweep->axes;
    for (size_t i = 0; axes[index].group && i < index; i++)
        if (axes[i].group == axes[index].group && walk->taken[i])
            return walk->taken[i];
    return 0;
}

/* Lists that go together may repeat a value, and so a whole point where one of their keys is
 * dropped. */
static void store_point(const Walk *walk, Settings point) {
    if (walk->sweep->ties->len) {
        GString *text = g_string_new(NULL);
        for (size_t i = 0; i < point.count; i++)
            g_string_append_printf(text, "%s\n", point.values[i]->text);
        if (!g_hash_table_add(walk->stored, g_string_free(text, false)))
            return;
    }
    point.values = g_memdup2(point.values, point.count * sizeof *point.values);
    g_array_append_val(walk->sweep->points, point);
}

static void walk_from(Walk *walk, size_t index, size_t chosen_count) {
    Settings so_far = {walk->chosen, chosen_count};
    if (index == walk->sweep->axis_count) {
        walk->visited++;
        if (walk->stored)
            store_point(walk, so_far);
        return;
    }
    Axis *axis = &walk->sweep->axes[index];
    walk->taken[index] = 0;
    if (!applies(axis, &so_far)) {
        walk_from(walk, index + 1, chosen_count);
        return;
    }
    axis->used |= walk->stored != NULL;
    guint count = axis->tuned.candidates ? 1 : axis->values->len;
    guint place = place_of_group(walk, index);
    for (guint v = place ? place - 1 : 0;
         v < (place ? place : count) && walk->visited <= walk->most; v++) {
        walk->taken[index] = v + 1;
        walk->chosen[chosen_count] = axis->tuned.candidates ? &axis->tuned : axis->values->pdata[v];
        walk_from(walk, index + 1, chosen_count + 1);
    }
}

size_t sweep_count(const Sweep *sweep, size_t most) {
    Walk walk = {.sweep = (Sweep *)sweep, .most = most};
    walk_from(&walk, 0, 0);
    return walk.visited;
}

const GArray *sweep_expand(Sweep *sweep) {
    g_autoptr(GHashTable) stored = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (sweep->points->len == 0)
        walk_from(&(Walk){.sweep = sweep, .most = G_MAXSIZE, .stored = stored}, 0, 0);
    return sweep->points;
}

void sweep_note_unused(const Sweep *sweep, GPtrArray *notes) {
    for (const Axis *axis = sweep->axes; axis < sweep->axes + sweep->axis_count; axis++)
        if (axis->own_entry && !axis->used)
            g_ptr_array_add(notes, g_strdup_printf("%s: '%s' has no effect; it applies when %s",
                                                   axis->own_entry->origin, axis->param->name,
                                                   axis->param->when));
}
