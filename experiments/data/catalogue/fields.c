#include "data/catalogue/fields.h"

#include "base/text.h"

#include <string.h>
#include <zlib.h>

enum { MOST_BYTES_SHOWN = 30 };
static const char separators[] = " ,\t\r";

Fields *fields_open(const Original *file, size_t most_bytes) {
    Fields *fields = g_new0(Fields, 1);
    fields->file = file;
    fields->most_bytes = most_bytes;
    fields->text = g_string_new(NULL);
    fields->list = g_ptr_array_new();
    fields->archive = unpack_file(file->bytes, file->name, &fields->fault);
    return fields;
}

void fields_free(Fields *fields) {
    archive_read_free(fields->archive);
    g_string_free(fields->text, true);
    g_ptr_array_unref(fields->list);
    g_clear_error(&fields->fault);
    g_free(fields);
}

/* libarchive does not look at gzip's trailer, which holds the CRC-32 and the length of the last
 * member. That member is the whole file if the length agrees. */
static bool check_gzip_trailer(Fields *fields) {
    if (archive_filter_code(fields->archive, 0) != ARCHIVE_FILTER_GZIP)
        return true;
    size_t size = 0;
    const char *bytes = g_bytes_get_data(fields->file->bytes, &size);
    guint32 trailer[2];
    memcpy(trailer, bytes + size - sizeof trailer, sizeof trailer);
    return GUINT32_FROM_LE(trailer[1]) != (guint32)fields->total ||
           GUINT32_FROM_LE(trailer[0]) == fields->checksum ||
           fail_input(&fields->fault, "%s: cannot unpack it: its checksum is wrong",
                      fields->file->name);
}

static bool read_block(Fields *fields) {
    const char *name = fields->file->name;
    char block[1 << 16];
    la_ssize_t size = archive_read_data(fields->archive, block, sizeof block);
    if (size < 0)
        return unpack_fail(fields->archive, name, &fields->fault);
    if (memchr(block, 0, (size_t)size))
        return fail_input(&fields->fault, "%s: this is not text", name);
    if ((fields->total += (size_t)size) > fields->most_bytes)
        return fail_input(&fields->fault, "%s: this is far too long for the set", name);
    fields->checksum = (guint32)crc32(fields->checksum, (const Bytef *)block, (uInt)size);
    g_string_erase(fields->text, 0, (gssize)fields->start);
    g_string_append_len(fields->text, block, size);
    fields->start = 0;
    fields->ended = size == 0;
    return !fields->ended || check_gzip_trailer(fields);
}

static char *next_line(Fields *fields) {
    GString *text = fields->text;
    char *end = NULL;
    for (size_t searched = 0;
         !(end = strchr(text->str + fields->start + searched, '\n')) && !fields->ended;) {
        searched = text->len - fields->start;
        if (!read_block(fields))
            return NULL;
    }
    if (fields->start == text->len)
        return NULL;
    char *line = text->str + fields->start;
    fields->line++;
    fields->has_end = end != NULL;
    fields->start = end ? (size_t)(end + 1 - text->str) : text->len;
    if (end)
        *end = '\0';
    return line;
}

bool fields_next(Fields *fields) {
    GPtrArray *list = fields->list;
    g_ptr_array_set_size(list, 0);
    for (char *line; !list->len && !fields->fault && (line = next_line(fields));)
        for (char *item; (item = strsep(&line, separators));)
            if (*item)
                g_ptr_array_add(list, item);
    fields->items = (char **)list->pdata;
    fields->count = list->len;
    return list->len &&
           (*fields->items[0] != '<' || fields_fail(fields, "this is a web page, not data"));
}

bool fields_fail(Fields *fields, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail_input(&fields->fault, "%s:%zu: %s", fields->file->name, fields->line, cause);
}

bool fields_number(Fields *fields, const char *text, double *value) {
    if (number_parse(text, value))
        return true;
    g_autofree char *start = g_strndup(text, MOST_BYTES_SHOWN), *shown = g_strescape(start, NULL);
    return fields_fail(fields, "'%s' is not a finite number", shown);
}

bool fields_check(Fields *fields, GError **error) {
    if (!fields->fault)
        return true;
    g_propagate_error(error, g_steal_pointer(&fields->fault));
    return false;
}
