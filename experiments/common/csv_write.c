#include "common/csv_write.h"

#include <csv.h>
#include <stdbool.h>
#include <string.h>

void csv_append_field(GString *out, const char *field) {
    if (!strpbrk(field, ",;\"\t\r\n")) {
        g_string_append(out, field);
        return;
    }
    size_t start = out->len;
    size_t quoted_length = csv_write(NULL, 0, field, strlen(field));
    g_string_set_size(out, start + quoted_length);
    csv_write(out->str + start, quoted_length, field, strlen(field));
}

void csv_append_text(GString *out, const char *text) {
    /* Spreadsheets skip white space before they look for a formula. */
    char first = text[strspn(text, " \t\r\n")];
    bool like_formula = first && strchr("=+-@", first);
    g_autofree char *field = g_strconcat(like_formula ? "'" : "", text, NULL);
    csv_append_field(out, field);
}
