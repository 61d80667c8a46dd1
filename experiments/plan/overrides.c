#include "plan/overrides.h"

#include "base/text.h"
#include "plan/sections.h"

#include <string.h>

typedef struct {
    const char *section, *key, *value, *origin;
} Override;

static void apply_to_type(IniFile *file, const char *type, const Override *override) {
    if (!ini_file_find(file, type, ""))
        ini_file_add(file, type, "", override->origin);
    for (guint i = 0; i < file->sections->len; i++) {
        IniSection *section = file->sections->pdata[i];
        if (g_str_equal(section->type, type) &&
            (!*section->name || ini_section_find(section, override->key)))
            ini_section_set(section, override->key, override->value, override->origin);
    }
}

static bool is_called(const IniSection *section, const char *text) {
    size_t length = strlen(section->type);
    bool has_type = g_ascii_strncasecmp(text, section->type, length) == 0 && text[length] &&
                    strchr(" .:", text[length]);
    return g_ascii_strcasecmp(text, section->name) == 0 ||
           (has_type && g_ascii_strcasecmp(text + length + 1, section->name) == 0);
}

/* Adds the names that it could have meant to `known`. */
static bool apply(IniFile *file, const Override *override, GPtrArray *known) {
    for (const char *const *type = section_types; *type; type++) {
        g_ptr_array_add(known, (char *)*type);
        if (g_ascii_strcasecmp(*type, override->section) == 0) {
            apply_to_type(file, *type, override);
            return true;
        }
    }
    for (guint i = 0; i < file->sections->len; i++) {
        IniSection *section = file->sections->pdata[i];
        if (!*section->name)
            continue;
        g_ptr_array_add(known, section->name);
        if (is_called(section, override->section)) {
            ini_section_set(section, override->key, override->value, override->origin);
            return true;
        }
    }
    return false;
}

static bool apply_to_all(GPtrArray *files, const char *text, GError **error) {
    g_autofree char *origin = g_strdup_printf("--set %s", text);
    if (!g_utf8_validate(text, -1, NULL))
        return fail_input(error, "%s: this is not UTF-8 text", origin);
    g_auto(GStrv) sides = g_strsplit(text, "=", 2);
    char *dot = sides[0] && sides[1] ? strrchr(sides[0], '.') : NULL;
    if (!dot)
        return fail_input(error, "%s: expected SECTION.KEY=VALUE", origin);
    *dot = '\0';
    Override override = {g_strstrip(sides[0]), g_strstrip(dot + 1), sides[1], origin};

    bool applied = false;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++) {
        g_ptr_array_set_size(known, 0);
        applied |= apply(files->pdata[i], &override, known);
    }
    if (applied)
        return true;
    g_autofree char *suggestion = suggest_name(override.section, known);
    return fail_input(error, "%s: unknown section '%s'; %s", origin, override.section, suggestion);
}

bool overrides_apply(GPtrArray *files, char *const *overrides, GError **error) {
    for (; overrides && *overrides; overrides++)
        if (!apply_to_all(files, *overrides, error))
            return false;
    return true;
}

void overrides_apply_again(IniFile *file, char *const *overrides) {
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_ptr_array_add(files, file);
    for (; *overrides; overrides++)
        apply_to_all(files, *overrides, NULL);
}
