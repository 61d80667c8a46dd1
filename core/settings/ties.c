#include "settings/ties.h"

#include "base/text.h"

const Param together_params[] = {
    {"together", PARAM_TEXT, NULL, .help = "keys whose lists go in step, as in a, b | c, d"},
    {0},
};

static void tie_clear(void *tie) {
    g_free(((Tie *)tie)->key);
}

GArray *ties_new(void) {
    GArray *ties = g_array_new(false, false, sizeof(Tie));
    g_array_set_clear_func(ties, tie_clear);
    return ties;
}

const Tie *ties_find(const GArray *ties, const char *key) {
    for (guint i = 0; i < ties->len; i++)
        if (g_ascii_strcasecmp(g_array_index(ties, Tie, i).key, key) == 0)
            return &g_array_index(ties, Tie, i);
    return NULL;
}

bool ties_add(GArray *ties, const Entry *entry, bool inherited, GError **error) {
    if (g_ascii_strcasecmp(entry->value, "none") == 0)
        return true;
    g_auto(GStrv) groups = g_strsplit(entry->value, "|", 0);
    for (char **group = groups; *group; group++) {
        g_auto(GStrv) keys = split_list(*group);
        if (g_strv_length(keys) < 2)
            return fail_input(error, "%s: 'together' needs two keys or more, as in 'a, b'",
                              entry->origin);
        guint number = ties->len + 1;
        for (char **key = keys; *key; key++) {
            if (ties_find(ties, *key))
                return fail_input(error, "%s: '%s' is listed twice", entry->origin, *key);
            Tie tie = {g_ascii_strdown(*key, -1), number, entry->origin, inherited};
            g_array_append_val(ties, tie);
        }
    }
    return true;
}

bool ties_check_names(const Entry *entry, const GPtrArray *names, GError **error) {
    g_autoptr(GArray) ties = ties_new();
    if (entry && !ties_add(ties, entry, false, error))
        return false;
    for (guint i = 0; i < ties->len; i++) {
        const Tie *tie = &g_array_index(ties, Tie, i);
        if (!names_include(names, tie->key))
            return refuse_name(tie->origin, "key", tie->key, names, error);
    }
    return true;
}
