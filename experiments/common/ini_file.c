/* inih cuts long lines and section names, takes an indented key for a value, and hides empty
 * sections. So it is fed through next_line(), which deals with those and counts lines. */
#include "common/ini_file.h"

#include <errno.h>
#include <ini.h>
#include <stdio.h>
#include <string.h>

enum { MAX_FILE_BYTES = 4 << 20 };

typedef struct {
    IniFile *file;
    const char *rest; /* the text not yet read */
    size_t lines_read;
    GString *line; /* the current line, without comment and indentation */
    char *origin;
    bool line_understood;
    GError *error;
} Parser;

static void entry_free(void *pointer) {
    IniEntry *entry = pointer;
    g_free(entry->key);
    g_free(entry->value);
    g_free(entry->origin);
    g_free(entry);
}

static void section_free(void *pointer) {
    IniSection *section = pointer;
    g_free(section->type);
    g_free(section->name);
    g_free(section->origin);
    g_ptr_array_unref(section->entries);
    g_free(section);
}

void ini_file_free(IniFile *file) {
    g_free(file->path);
    g_free(file->text);
    g_ptr_array_unref(file->sections);
    g_free(file);
}

IniSection *ini_file_find(const IniFile *file, const char *type, const char *name) {
    for (guint i = 0; i < file->sections->len; i++) {
        IniSection *section = file->sections->pdata[i];
        if (!g_ascii_strcasecmp(section->type, type) && !g_ascii_strcasecmp(section->name, name))
            return section;
    }
    return NULL;
}

IniEntry *ini_section_find(const IniSection *section, const char *key) {
    for (guint i = 0; section && i < section->entries->len; i++) {
        IniEntry *entry = section->entries->pdata[i];
        if (!g_ascii_strcasecmp(entry->key, key))
            return entry;
    }
    return NULL;
}

IniSection *ini_file_add(IniFile *file, const char *type, const char *name, const char *origin) {
    IniSection *section = g_new(IniSection, 1);
    *section = (IniSection){g_ascii_strdown(type, -1), g_strdup(name), g_strdup(origin),
                            g_ptr_array_new_with_free_func(entry_free)};
    g_ptr_array_add(file->sections, section);
    return section;
}

void ini_section_set(IniSection *section, const char *key, const char *value, const char *origin) {
    IniEntry *entry = ini_section_find(section, key);
    if (!entry) {
        entry = g_new0(IniEntry, 1);
        entry->key = g_ascii_strdown(key, -1);
        g_ptr_array_add(section->entries, entry);
    }
    g_free(entry->value);
    g_free(entry->origin);
    entry->value = g_strstrip(g_strdup(value));
    entry->origin = g_strdup(origin);
}

/* Within a line, '#' needs a space on both sides, so that "run #3" stays whole. */
static char *without_comment(char *line) {
    g_strchug(line);
    for (char *c = line; *c; c++) {
        bool marker = *c == ';' || (*c == '#' && (c == line || !c[1] || g_ascii_isspace(c[1])));
        if (marker && (c == line || g_ascii_isspace(c[-1]))) {
            *c = '\0';
            break;
        }
    }
    return g_strchomp(line);
}

static void read_logical_line(Parser *parser) {
    g_free(parser->origin);
    parser->origin = g_strdup_printf("%s:%zu", parser->file->path, parser->lines_read + 1);
    g_string_truncate(parser->line, 0);
    while (*parser->rest) {
        size_t length = strcspn(parser->rest, "\r\n");
        g_autofree char *physical = g_strndup(parser->rest, length);
        parser->rest += length;
        parser->rest += *parser->rest == '\r';
        parser->rest += *parser->rest == '\n';
        parser->lines_read++;
        g_string_append(parser->line, without_comment(physical));
        if (!g_str_has_suffix(physical, "\\"))
            break;
        g_string_truncate(parser->line, parser->line->len - 1);
    }
}

static bool open_section(Parser *parser) {
    const GString *line = parser->line;
    if (line->str[line->len - 1] != ']')
        return fail_input(&parser->error, "%s: a section's line must end with ']'", parser->origin);
    g_autofree char *type = g_strstrip(g_strndup(line->str + 1, line->len - 2));
    char *name = type + strcspn(type, " \t");
    if (*name)
        *name++ = '\0';
    const IniSection *earlier = ini_file_find(parser->file, type, g_strchug(name));
    if (earlier)
        return fail_input(&parser->error, "%s: duplicate section %s; the first is at %s",
                          parser->origin, line->str, earlier->origin);
    ini_file_add(parser->file, type, name, parser->origin);
    return true;
}

static char *next_line(char *buffer, int size, void *user) {
    Parser *parser = user;
    if (!parser->error && !parser->line_understood)
        fail_input(&parser->error, "%s: expected 'key = value' or '[section]', found '%.60s'",
                   parser->origin, parser->line->str);
    if (parser->error || !*parser->rest)
        return NULL;
    read_logical_line(parser);
    bool is_section = parser->line->str[0] == '[';
    parser->line_understood = is_section ? open_section(parser) : parser->line->len == 0;
    g_strlcpy(buffer, is_section ? "" : parser->line->str, (gsize)size - 2);
    return buffer;
}

static int take_entry(void *user, const char *cut_section, const char *key, const char *cut_value) {
    (void)cut_section;
    (void)cut_value;
    Parser *parser = user;
    const GPtrArray *sections = parser->file->sections;
    if (sections->len == 0)
        return fail_input(&parser->error, "%s: key '%s' comes before any [section]", parser->origin,
                          key);
    IniSection *section = sections->pdata[sections->len - 1];
    const IniEntry *earlier = ini_section_find(section, key);
    if (earlier)
        return fail_input(&parser->error, "%s: duplicate key '%s'; the first is at %s",
                          parser->origin, key, earlier->origin);
    const char *line = parser->line->str;
    ini_section_set(section, key, line + strcspn(line, "=:") + 1, parser->origin);
    parser->line_understood = true;
    return true;
}

IniFile *ini_file_parse(const char *path, const char *text, GError **error) {
    g_autoptr(IniFile) file = g_new(IniFile, 1);
    *file = (IniFile){g_strdup(path), g_strdup(text), g_ptr_array_new_with_free_func(section_free)};
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (g_str_has_prefix(text, byte_order_mark))
        text += strlen(byte_order_mark);
    Parser parser = {
        .file = file, .rest = text, .line = g_string_new(NULL), .line_understood = true};
    ini_parse_stream(next_line, &parser, take_entry, &parser);
    g_string_free(parser.line, true);
    g_free(parser.origin);
    if (parser.error) {
        g_propagate_error(error, parser.error);
        return NULL;
    }
    return g_steal_pointer(&file);
}

static bool check_text(const char *path, const char *text, size_t length, GError **error) {
    if (length > MAX_FILE_BYTES)
        return fail_input(error, "%s: an INI file may hold at most %d MiB", path,
                          MAX_FILE_BYTES >> 20);
    const char *end = NULL;
    if (g_utf8_validate_len(text, length, &end))
        return true;
    size_t line = 1;
    for (const char *c = text; c < end; c++)
        line += *c == '\n';
    return fail_input(error, "%s:%zu: this is not UTF-8 text; save the file as UTF-8", path, line);
}

IniFile *ini_file_read(const char *path, GError **error) {
    g_autofree char *text = g_malloc(MAX_FILE_BYTES + 2);
    FILE *stream = fopen(path, "rb");
    size_t length = stream ? fread(text, 1, MAX_FILE_BYTES + 1, stream) : 0;
    bool readable = stream && !ferror(stream);
    if (!readable)
        fail_input(error, "%s: %s", path, g_strerror(errno));
    if (stream)
        fclose(stream);
    text[length] = '\0';
    if (!readable || !check_text(path, text, length, error))
        return NULL;
    return ini_file_parse(path, text, error);
}

const IniEntry *inherited_entry(const IniFile *file, const char *type, const char *name,
                                const char *key) {
    return ini_section_find(ini_file_find(file, type, name), key)
               ?: ini_section_find(ini_file_find(file, type, ""), key);
}
