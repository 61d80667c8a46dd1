/* NumPy's .npy: a magic string, a version, the header's length, and the header, which is a Python
 * dictionary such as {'descr': '<f8', 'fortran_order': False, 'shape': (150, 4), }. */
#include "data/formats/array.h"

#include "io/field.h"

#include <string.h>

enum { MAGIC_BYTES = 6, MOST_HEADER_BYTES = 1 << 16 };

static bool recognise(Lines *lines) {
    char magic[MAGIC_BYTES];
    return lines_read_bytes(lines, 0, magic, sizeof magic) == sizeof magic &&
           !memcmp(magic, "\x93NUMPY", MAGIC_BYTES);
}

/* What the pattern's group matches, or NULL. */
static char *find(const char *header, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, header, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool parse_type(const char *type, ArrayLayout *layout) {
    g_autofree char *usual = find(type, "^[<>|=](b1|[iu][1248]|f[248]|[SU][1-9][0-9]{0,5})$");
    if (!usual)
        return false;
    layout->big_endian = *type == '>' || (*type == '=' && G_BYTE_ORDER == G_BIG_ENDIAN);
    layout->kind = *usual;
    layout->item_size = g_ascii_strtoull(usual + 1, NULL, 10) * (*usual == 'U' ? 4 : 1);
    return true;
}

static bool parse_shape(const char *shape, ArrayLayout *layout) {
    g_auto(GStrv) lengths = g_strsplit_set(shape, ", L", -1);
    for (char **text = lengths; *text; text++) {
        guint64 length = 0;
        if (!**text)
            continue;
        if (layout->axes == MOST_AXES ||
            !g_ascii_string_to_unsigned(*text, 10, 0, G_MAXINT64, &length, NULL))
            return false;
        layout->shape[layout->axes++] = length;
    }
    return true;
}

static bool parse_header(const char *header, ArrayLayout *layout, const char *name,
                         GError **error) {
    g_autofree char *type = find(header, "['\"]descr['\"] *: *['\"]?([^'\"]*)");
    g_autofree char *order = find(header, "['\"]fortran_order['\"] *: *(True|False)");
    g_autofree char *shape = find(header, "['\"]shape['\"] *: *\\(([^)]*)\\)");
    if (!type || !order || !shape || !parse_shape(shape, layout))
        return fail_input(error, "%s: the .npy header is truncated or damaged", name);
    layout->first_axis_fastest = *order == 'T';
    if (parse_type(type, layout))
        return true;
    if (g_str_has_prefix(type, "|O"))
        return fail_input(error,
                          "%s: the array holds pickled Python objects, which are never loaded; "
                          "save it with .astype(float) or .astype(str)",
                          name);
    return fail_input(
        error,
        "%s: the array's dtype, '%s', is not supported; save it with .astype(float), or as CSV",
        name, *type == '[' ? "structured" : excerpt(type).text);
}

static bool open_npy(Input *input, GError **error) {
    Lines *lines = input->lines;
    guchar start[MAGIC_BYTES + 6] = {0};
    lines_read_bytes(lines, 0, start, sizeof start);
    guchar version = start[MAGIC_BYTES];
    size_t length_bytes = version == 1 ? 2 : 4, length = 0, offset = MAGIC_BYTES + 2 + length_bytes;
    for (size_t i = 0; i < length_bytes; i++)
        length = length << 8 | start[offset - 1 - i];
    if (version > 3)
        return fail_input(error, "%s: version %d of .npy is not supported", lines->name, version);
    g_autofree char *header = g_malloc0(MIN(length, MOST_HEADER_BYTES) + 1);
    if (length > MOST_HEADER_BYTES || lines_read_bytes(lines, offset, header, length) < length)
        return fail_input(error, "%s: the .npy header is truncated or damaged", lines->name);
    ArrayLayout layout = {.offset = offset + length};
    input->dataset->schema.format = "NumPy array";
    return parse_header(header, &layout, lines->name, error) && array_open(input, &layout, error);
}

const Format npy_format = {
    .recognise = recognise, .open = open_npy, .next = array_next, .close = array_close};
