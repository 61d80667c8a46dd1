#include "methods/discovery.h"

#include "common/text.h"
#include "methods/file_state.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_FILES = 2000, MOST_BASES = 8, LONGEST_LINE = 2000 };

#define OUTPUT_NAME "(?i)(^|[-_])(out|log|save|dest|cache|trace|dump|report|result|history|write)"
#define COMMENT "(?s:\"\"\".*?\"\"\"|'''.*?''')|^[ \t]*(#(?!include)|//|-- |%|/?\\*).*|[ \t]#\\s.*"
#define PRINTS "^\\s*(print|echo|printf|puts|message|console\\.\\w+)\\b[^$`]*$"
#define READS "(?i)open|read|load|source|include|require|\\bcat\\b|<|^\\s*\\.\\s"
#define WRITES "(?i)write|save|dump|append|\\bto_|\\btee\\b|>|['\"][wax][bt+]*['\"]"
#define GOES_UP "parent\\.parent|parents\\[1\\]|dirname\\([\\w.]*dirname"
#define EXTENDS_PATH "(?i)path|\\blib\\b|INC\\b"

const char *const search_path_variables[] = {
    "PYTHONPATH",      "PERL5LIB",    "RUBYLIB",    "NODE_PATH",
    "JULIA_LOAD_PATH", "OCTAVE_PATH", "MATLABPATH", NULL};

typedef struct {
    GPtrArray *files;
    const char *folder;
    GPtrArray *search; /* char *: where modules are looked for */
} Discovery;

static void script_file_free(void *file) {
    g_free(((ScriptFile *)file)->path);
    g_free(file);
}

GPtrArray *script_files_new(void) {
    return g_ptr_array_new_with_free_func(script_file_free);
}

void script_files_add(GPtrArray *files, ScriptFile file) {
    file.path = g_strdup(file.path);
    g_ptr_array_add(files, g_memdup2(&file, sizeof file));
}

ScriptFile *script_files_find(const GPtrArray *files, const char *path) {
    for (guint i = 0; i < files->len; i++)
        if (g_str_equal(((ScriptFile *)files->pdata[i])->path, path))
            return files->pdata[i];
    return NULL;
}

/* `pattern` is a literal, which is compiled once. */
static const GRegex *regex(const char *pattern) {
    static GHashTable *compiled;
    if (!compiled)
        compiled = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(compiled, pattern))
        g_hash_table_insert(compiled, (char *)pattern,
                            g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL));
    return g_hash_table_lookup(compiled, pattern);
}

static bool matches(const char *pattern, const char *text) {
    return g_regex_match(regex(pattern), text, 0, NULL);
}

/* The first group (of char *) of each match. */
static GPtrArray *find_all(const char *pattern, const char *text) {
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex(pattern), text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(found, g_match_info_fetch(match, 1));
    return found;
}

bool file_is_code(const char *path) {
    if (matches("(?i)\\.(py|sh|bash|zsh|r|jl|m|pl|pm|rb|[cm]?js|ts|lua|php|awk|tcl|c|cc|cpp|h|hpp"
                "|f90|go|rs|java)$",
                path))
        return true;
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    char start[3] = "";
    bool has_interpreter = file && fread(start, 1, 2, file) == 2 && g_str_equal(start, "#!");
    if (file)
        fclose(file);
    return has_interpreter;
}

static void add_folder(GPtrArray *folders, const char *base, const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, base);
    if (g_file_test(path, G_FILE_TEST_IS_DIR) && !names_include(folders, path))
        g_ptr_array_add(folders, g_steal_pointer(&path));
}

static void add_folder_list(GPtrArray *folders, const char *base, const char *list) {
    g_auto(GStrv) names = g_strsplit(list ? list : "", ":", 0);
    for (char **name = names; *name; name++)
        add_folder(folders, base, *name);
}

GPtrArray *search_folders(const char *folder) {
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(folder));
    for (const char *const *variable = search_path_variables; *variable; variable++)
        add_folder_list(folders, folder, g_getenv(*variable));
    return folders;
}

static bool declare(const Discovery *discovery, const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, discovery->folder);
    ScriptFile file = {path, file_digest(path), true, g_path_is_absolute(name)};
    if (file.digest && !script_files_find(discovery->files, path))
        script_files_add(discovery->files, file);
    return file.digest != NULL;
}

static void infer(const Discovery *discovery, const char *base, const char *name, bool only_code) {
    g_autofree char *path = g_canonicalize_filename(name, base);
    if (discovery->files->len < MOST_FILES && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        !script_files_find(discovery->files, path) && file_is_users(path, discovery->folder) &&
        (!only_code || file_is_code(path)) && file_digest(path))
        script_files_add(discovery->files,
                         (ScriptFile){path, file_digest(path), false, g_path_is_absolute(name)});
}

/* Python's a.b runs a/__init__.py, and then a/b.py or a/b/__init__.py. */
static void infer_module_in(const Discovery *discovery, const char *base, const char *module) {
    g_auto(GStrv) parts = g_strsplit(module, ".", 0);
    g_autoptr(GString) stem = g_string_new(".");
    for (char **part = parts; *part; part++) {
        g_string_append_printf(stem, "/%s", *part);
        g_autofree char *plain = g_strconcat(stem->str, ".py", NULL);
        g_autofree char *package = g_strconcat(stem->str, "/__init__.py", NULL);
        infer(discovery, base, plain, true);
        infer(discovery, base, package, true);
    }
}

static void infer_module(const Discovery *discovery, const char *beside, const char *module) {
    size_t dots = strspn(module, ".");
    g_autoptr(GString) base = g_string_new(beside);
    for (size_t i = 1; i < dots; i++)
        g_string_append(base, "/..");
    infer_module_in(discovery, base->str, module + dots);
    for (guint i = 0; dots == 0 && i < discovery->search->len; i++)
        infer_module_in(discovery, discovery->search->pdata[i], module);
}

static void scan_imports(const Discovery *discovery, const char *beside, const char *text) {
    g_autoptr(GPtrArray) statements = find_all(
        "(?:^|[;:])[ \t]*((?:from[ \t]+[.\\w]+[ \t]+)?import[ \t]+(?:\\([^)]*\\)|[^;\n]*))", text);
    for (guint s = 0; s < statements->len; s++) {
        g_autoptr(GPtrArray) from = find_all("\\Afrom\\s+([.\\w]+)", statements->pdata[s]);
        g_autoptr(GPtrArray) names =
            find_all("(?:\\bimport\\b|,)[\\s(]*([.\\w*]+)", statements->pdata[s]);
        const char *package = from->len ? from->pdata[0] : "";
        const char *dot = *package && !g_str_has_suffix(package, ".") ? "." : "";
        for (guint n = 0; n < names->len; n++) {
            g_autofree char *module = g_strconcat(package, dot, names->pdata[n], NULL);
            infer_module(discovery, beside, module);
        }
    }
}

static void scan_main_modules(const Discovery *discovery, const char *text) {
    g_autoptr(GPtrArray) modules = find_all("(?:^|\\s)-[A-Za-z]*?m\\s*([.\\w]+)", text);
    for (guint i = 0; i < modules->len; i++) {
        g_autofree char *entry = g_strconcat(modules->pdata[i], ".__main__", NULL);
        infer_module(discovery, discovery->folder, entry);
    }
}

/* Quoted text, and bare words with a dot or a slash. "$DIR/a" and "$(...)/a" give "a". */
static GPtrArray *names_in_line(const char *line) {
    GPtrArray *names = find_all("(?|\"([^\"]+)\"|'([^']+)')", line);
    g_ptr_array_extend_and_steal(
        names, find_all("(?:\\$\\w+/|[)}]\"?/)?+([-\\w+\\x80-\\xff]*+[./][-\\w./+\\x80-\\xff]+"
                        "|(?<=[/=])[-\\w]+)",
                        line));
    return names;
}

/* A name starts from the script's folder, the config's, or a folder named earlier in the line. */
static void scan_line(const Discovery *discovery, const char *beside, const char *line,
                      GHashTable *written) {
    if (strlen(line) > LONGEST_LINE || matches(PRINTS, line))
        return;
    bool only_code = !matches(READS, line);
    g_autoptr(GPtrArray) names = names_in_line(line);
    g_autoptr(GPtrArray) bases = g_ptr_array_new_with_free_func(g_free);
    add_folder(bases, beside, ".");
    add_folder(bases, discovery->folder, ".");
    guint given = bases->len;
    if (matches(GOES_UP, line))
        add_folder(bases, beside, "..");
    for (guint n = 0; n < names->len; n++)
        for (guint b = MIN(bases->len, MOST_BASES); b-- > 0;) {
            infer(discovery, bases->pdata[b], names->pdata[n],
                  only_code || g_hash_table_contains(written, names->pdata[n]));
            if (!g_str_equal(names->pdata[n], "/"))
                add_folder(bases, bases->pdata[b], names->pdata[n]);
        }
    for (guint b = given; b < bases->len && matches(EXTENDS_PATH, line); b++)
        add_folder(discovery->search, bases->pdata[b], ".");
}

static void scan_text(const Discovery *discovery, const char *beside, const char *text) {
    g_autofree char *code = g_regex_replace_literal(regex(COMMENT), text, -1, 0, "", 0, NULL);
    g_auto(GStrv) lines = g_strsplit(code ? code : text, "\n", 0);
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **line = lines; *line; line++) {
        if (strlen(*line) > LONGEST_LINE || !matches(WRITES, *line))
            continue;
        g_autoptr(GPtrArray) names = names_in_line(*line);
        for (guint n = 0; n < names->len; n++)
            g_hash_table_add(written, g_strdup(names->pdata[n]));
    }
    for (char **line = lines; *line; line++)
        scan_line(discovery, beside, *line, written);
    scan_imports(discovery, beside, code ? code : text);
    scan_main_modules(discovery, code ? code : text);
}

/* The list grows as it is scanned. */
static void scan_files(const Discovery *discovery, guint first) {
    for (guint i = first; i < discovery->files->len; i++) {
        const ScriptFile *file = discovery->files->pdata[i];
        g_autofree char *text = file_is_code(file->path) ? file_text(file->path) : NULL;
        g_autofree char *beside = g_path_get_dirname(file->path);
        g_autofree char *package = g_build_filename(beside, "__init__.py", NULL);
        if (text && (file->is_declared || !g_file_test(package, G_FILE_TEST_EXISTS)))
            add_folder(discovery->search, beside, ".");
        if (text)
            scan_text(discovery, beside, text);
    }
}

/* Whether a script writes in a line that has the last word of the key or option. */
static bool is_written_to(const Discovery *discovery, const char *key) {
    g_autoptr(GPtrArray) words = find_all("(\\w+)\\z", key);
    g_autofree char *pattern =
        words->len ? g_strdup_printf("^(?=.*(?:" WRITES ")).*\\b%s\\b", (char *)words->pdata[0])
                   : NULL;
    for (guint i = 0; pattern && i < discovery->files->len; i++) {
        const char *path = ((ScriptFile *)discovery->files->pdata[i])->path;
        g_autofree char *text = file_is_code(path) ? file_text(path) : NULL;
        if (text && g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0))
            return true;
    }
    return false;
}

static void infer_value(const Discovery *discovery, const char *key, const char *value) {
    g_autofree char *path = g_canonicalize_filename(value, discovery->folder);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        infer(discovery, discovery->folder, value,
              matches(OUTPUT_NAME, key) || matches("\\.(log|out)$", value) ||
                  is_written_to(discovery, key));
}

static void scan_word(const Discovery *discovery, const char *word) {
    g_auto(GStrv) sides = g_strsplit(word, "=", 2);
    if (sides[0] && sides[1])
        infer_value(discovery, sides[0], sides[1]);
    if (sides[0] && sides[1] && g_strv_contains(search_path_variables, sides[0]))
        add_folder_list(discovery->search, discovery->folder, sides[1]);
    if (strchr(word, ' ')) /* code, as after `sh -c` */
        scan_text(discovery, discovery->folder, word);
}

bool discover_command(GPtrArray *files, const char *folder, char **words, char **depends,
                      GError **error) {
    g_autoptr(GPtrArray) search = search_folders(folder);
    Discovery discovery = {files, folder, search};
    /* An interpreter's full path makes it no more a part of the method than one on the PATH. */
    for (char **word = words + (words[1] && g_path_is_absolute(*words)); *word; word++)
        declare(&discovery, *word);
    for (; depends && *depends; depends++)
        if (!declare(&discovery, *depends)) {
            g_autofree char *path = g_canonicalize_filename(*depends, folder);
            return fail_input(error, "cannot read %s: %s", path,
                              file_stamp(path).mode && !S_ISREG(file_stamp(path).mode)
                                  ? "it is not a regular file"
                                  : g_strerror(errno));
        }
    for (char **word = words; *word; word++)
        scan_word(&discovery, *word);
    g_autofree char *line = g_strjoinv(" ", words);
    scan_main_modules(&discovery, line);
    scan_files(&discovery, 0);
    return true;
}

void discover_parameter(GPtrArray *files, const char *folder, const char *key, const char *value) {
    g_autoptr(GPtrArray) search = search_folders(folder);
    Discovery discovery = {files, folder, search};
    guint first = files->len;
    infer_value(&discovery, key, value);
    scan_files(&discovery, first);
}
