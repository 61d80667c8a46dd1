#include "base/text.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

NumberText number_rounded(double value, int digits) {
    char format[8];
    g_snprintf(format, sizeof format, "%%.%dg", digits);
    NumberText number;
    g_ascii_formatd(number.text, sizeof number.text, format, value);
    return number;
}

NumberText number_exact(double value) {
    for (int digits = 15; digits < 17; digits++) {
        NumberText number = number_rounded(value, digits);
        if (g_ascii_strtod(number.text, NULL) == value)
            return number;
    }
    return number_rounded(value, 17);
}

bool number_parse(const char *text, double *value) {
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*value) && !strpbrk(text, "xX");
}

bool interval_parse(const char *text, double *low, double *high) {
    g_auto(GStrv) ends = g_strsplit(text, ":", 0);
    return g_strv_length(ends) == 2 && (!*g_strstrip(ends[0]) || number_parse(ends[0], low)) &&
           (!*g_strstrip(ends[1]) || number_parse(ends[1], high)) && !(*low >= *high);
}

/* Levenshtein distance, ignoring case. */
static size_t edit_distance(const char *from, const char *to) {
    size_t length = strlen(to);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *from; from++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(*from) != g_ascii_tolower(to[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

char *suggest_name(const char *wrong, const GPtrArray *names) {
    enum { MOST_LISTED = 30 };
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    g_autoptr(GString) listed = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        /* A name cut short or written out ("tolerance" for "tol") is as near as one typo. */
        bool same_stem = g_str_has_prefix(wrong, name) || g_str_has_prefix(name, wrong);
        size_t distance = 2 * edit_distance(wrong, name);
        if (same_stem && strlen(name) > 2)
            distance = MIN(distance, 3);
        if (distance < least) {
            least = distance;
            nearest = name;
        }
        if (i <= MOST_LISTED)
            g_string_append_printf(listed, "%s%s", i ? ", " : "", i < MOST_LISTED ? name : "...");
    }
    if (!nearest)
        return g_strdup("there are none to choose from");
    return g_strdup_printf("did you mean '%s'? Valid: %s", nearest, listed->str);
}

void json_append_string(GString *out, const char *text) {
    g_string_append_c(out, '"');
    for (const char *c = text; *c; c++) {
        if (*c == '"' || *c == '\\')
            g_string_append_c(out, '\\');
        if ((unsigned char)*c < ' ')
            g_string_append_printf(out, "\\u%04x", *c);
        else
            g_string_append_c(out, *c);
    }
    g_string_append_c(out, '"');
}

char **split_list(const char *text) {
    GPtrArray *items = g_ptr_array_new();
    for (const char *rest = text;; rest++) {
        rest += strspn(rest, " \t");
        const char *closing = *rest == '"' ? strchr(rest + 1, '"') : NULL;
        const char *after = closing ? closing + 1 + strspn(closing + 1, " \t") : NULL;
        if (after && (*after == ',' || !*after)) {
            g_ptr_array_add(items, g_strndup(rest + 1, (size_t)(closing - rest - 1)));
            rest = after;
        } else {
            size_t length = strcspn(rest, ",");
            g_ptr_array_add(items, g_strchomp(g_strndup(rest, length)));
            rest += length;
        }
        if (!*rest)
            break;
    }
    g_ptr_array_add(items, NULL);
    return (char **)g_ptr_array_free(items, false);
}

bool words_include(const char *words, const char *word) {
    size_t length = word ? strlen(word) : 0;
    for (const char *at = words; at && *at && length; at += strspn(at, "|")) {
        if (strcspn(at, "|") == length && strncmp(at, word, length) == 0)
            return true;
        at += strcspn(at, "|");
    }
    return false;
}

bool refuse_name(const char *origin, const char *what, const char *name, const GPtrArray *names,
                 GError **error) {
    g_autofree char *suggestion = suggest_name(name, names);
    return fail_input(error, "%s: unknown %s '%s'; %s", origin, what, name, suggestion);
}

bool names_include(const GPtrArray *names, const char *name) {
    return g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, NULL);
}
