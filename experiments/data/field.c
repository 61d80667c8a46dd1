#include "data/field.h"

#include "data/decimal.h"

#include <string.h>

bool field_is_missing(const char *text) {
    static const char *const markers[] = {"", "?", "NA", "NaN", "-NaN", "N/A", "#N/A", "NULL"};
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++)
        if (!g_ascii_strcasecmp(text, markers[i]))
            return strcmp(text, "Na") != 0; /* sodium */
    return false;
}

FieldKind field_kind(const char *text) {
    if (decimal_parse(text, &(double){0}, &(char){0}))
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
