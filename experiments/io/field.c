#include "io/field.h"

#include "io/decimal.h"

#include <string.h>

#define DIGITS "0123456789"

bool field_is_missing(const char *text) {
    static const char *const markers[] = {"", "?", "NA", "NaN", "-NaN", "N/A", "#N/A", "NULL"};
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++)
        if (!g_ascii_strcasecmp(text, markers[i]))
            return strcmp(text, "Na") != 0; /* sodium */
    return false;
}

/* The length of the thousands mark at `c`, in a number that has this decimal mark; or 0. */
static size_t thousands_mark(const char *c, char decimal) {
    const char *marks[] = {decimal == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F", "\u2019"};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (g_str_has_prefix(c, marks[i]))
            return strlen(marks[i]);
    return 0;
}

bool field_number(const char *text, char decimal, double *value) {
    char plain[DECIMAL_BYTES], mark = '\0';
    if (decimal_parse(text, value, &mark) && (!mark || mark == decimal))
        return true;
    const char *first = text + is_sign(*text), *c = first + strspn(first, DIGITS), *group = c;
    if (c == first || c > first + 3 || *first == '0' || strlen(text) >= sizeof plain)
        return false;
    char *end = mempcpy(plain, text, (size_t)(c - text));
    size_t length = thousands_mark(group, decimal);
    for (; length && !strncmp(c, group, length) && strspn(c + length, DIGITS) == 3; c += length + 3)
        end = mempcpy(end, c + length, 3);
    g_stpcpy(end, c);
    return (!*c || *c == decimal) && decimal_parse(plain, value, &mark);
}

FieldKind field_kind(const char *text) {
    if (field_number(text, '.', &(double){0}) || field_number(text, ',', &(double){0}))
        return FIELD_NUMBER;
    return field_is_missing(text) ? FIELD_MISSING : FIELD_WORD;
}

char *spelling_key(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    char *key = g_strstrip(g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC));
    if (g_str_has_suffix(key, "."))
        key[strlen(key) - 1] = '\0';
    return key;
}

Excerpt excerpt(const char *text) {
    enum { MOST_CHARACTERS = 40 };
    Excerpt shown = {0};
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)strnlen(text, sizeof shown.text));
    char *out = shown.text;
    const char *rest = valid;
    for (int i = 0; *rest && i < MOST_CHARACTERS; i++, rest = g_utf8_next_char(rest)) {
        gunichar character = g_utf8_get_char(rest);
        out += g_unichar_to_utf8(g_unichar_iscntrl(character) ? ' ' : character, out);
    }
    if (*rest)
        g_strlcpy(out, "...", sizeof "...");
    return shown;
}
