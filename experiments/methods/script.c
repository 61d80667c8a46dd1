#include "methods/script.h"

#include "common/files.h"
#include "common/text.h"
#include "methods/file_state.h"

#include <math.h>

static Script *script_in(const char *folder) {
    Script *script = g_new(Script, 1);
    *script = (Script){.folder = folder_absolute(folder),
                       .files = script_files_new(),
                       .also_read = script_files_new(),
                       .uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return script;
}

void script_free(Script *script) {
    g_free(script->folder);
    g_free(script->mirror);
    g_strfreev(script->words);
    g_free(script->label);
    g_free(script->digest);
    g_ptr_array_unref(script->files);
    g_ptr_array_unref(script->also_read);
    g_hash_table_unref(script->uses);
    g_free(script);
}

static char *digest_of_pair(const char *first, const char *second) {
    g_autofree char *both = g_strconcat(first, "\n", second, NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);
}

void script_extend_digest(Script *script, const char *text) {
    g_autofree char *earlier = script->digest;
    script->digest = digest_of_pair(earlier, text);
}

/* Folders are left out, since they differ between machines. */
void script_update_digest(Script *script) {
    g_free(script->digest);
    script->digest = g_strdup(script->label);
    for (guint i = 0; i < script->files->len; i++) {
        const ScriptFile *file = script->files->pdata[i];
        script_extend_digest(script, strrchr(file->path, '/'));
        script_extend_digest(script, file->digest);
    }
}

static bool find_program(const Script *script, const char *origin, GError **error) {
    const char *name = script->words[0];
    g_autofree char *path =
        strchr(name, '/') ? g_canonicalize_filename(name, script->folder) : g_strdup(name);
    g_autofree char *found = g_find_program_in_path(path);
    return found || fail_input(error, "%s: cannot run '%s': it is not %s", origin, name,
                               strchr(name, '/') ? "an executable file" : "on the PATH");
}

Script *script_new(const IniEntry *command, const IniEntry *depends, const char *folder,
                   GError **error) {
    g_autoptr(Script) script = script_in(folder);
    g_autoptr(GError) cause = NULL;
    if (!g_shell_parse_argv(command->value, NULL, &script->words, &cause)) {
        fail_input(error, "%s: bad command: %s", command->origin, cause->message);
        return NULL;
    }
    if (!find_program(script, command->origin, error))
        return NULL;
    g_auto(GStrv) listed = depends ? split_list(depends->value) : NULL;
    if (!discover_command(script->files, script->folder, script->words, listed, error)) {
        g_prefix_error(error, "%s: ", (depends ? depends : command)->origin);
        return NULL;
    }
    script->has_depends = depends != NULL;
    script->label = digest_of_pair(command->value, depends ? depends->value : "");
    script_update_digest(script);
    return g_steal_pointer(&script);
}

static int compare_keys(const void *a, const void *b) {
    const Value *first = *(const Value *const *)a, *second = *(const Value *const *)b;
    return strcmp(first->param->name, second->param->name);
}

/* The values (of Value) that reach the command as text, tuned ones too, sorted by key. */
static GPtrArray *text_values(const Settings *settings) {
    GPtrArray *values = g_ptr_array_new();
    for (size_t i = 0; i < settings->count; i++) {
        const GPtrArray *candidates = settings->values[i]->candidates;
        for (guint c = 0; c < (candidates ? candidates->len : 1); c++) {
            const Value *value = candidates ? candidates->pdata[c] : settings->values[i];
            if (value->param->type == PARAM_ANY && isnan(value->number))
                g_ptr_array_add(values, (Value *)value);
        }
    }
    g_ptr_array_sort(values, compare_keys);
    return values;
}

const Script *script_for_settings(GPtrArray *scripts, const Script *base,
                                  const Settings *settings) {
    g_autoptr(GPtrArray) values = base ? text_values(settings) : NULL;
    if (!values || values->len == 0)
        return base;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < values->len; i++) {
        const Value *value = values->pdata[i];
        g_string_append_printf(text, "%s=%s\n", value->param->name, value->text);
    }
    g_autofree char *label = digest_of_pair(base->label, text->str);
    for (guint i = scripts->len; i-- > 0;)
        if (g_str_equal(((Script *)scripts->pdata[i])->label, label))
            return scripts->pdata[i];

    Script *script = script_in(base->folder);
    script->words = g_strdupv(base->words);
    script->has_depends = base->has_depends;
    script->label = g_steal_pointer(&label);
    for (guint i = 0; i < base->files->len; i++)
        script_files_add(script->files, *(ScriptFile *)base->files->pdata[i]);
    for (guint i = 0; i < values->len; i++) {
        const Value *value = values->pdata[i];
        discover_parameter(script->files, script->folder, value->param->name, value->text);
    }
    script_update_digest(script);
    g_ptr_array_add(scripts, script);
    return script;
}

static const char *original_of(const Script *script, const char *path) {
    if (!script->mirror || !path_is_within(path, script->mirror))
        return path;
    const char *rest = path + strlen(script->mirror);
    return *rest ? rest : "/";
}

char *script_name_of(const Script *script, const char *path) {
    return path_relative(original_of(script, path), original_of(script, script->folder));
}
