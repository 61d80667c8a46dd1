#include "settings/values.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

typedef struct {
    const Param *param;
    const char *origin;
    GPtrArray *values;
    GHashTable *seen;
    GError **error;
    bool may_repeat;
} Parsing;

static bool G_GNUC_PRINTF(2, 3) refuse(const Parsing *parsing, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail_input(parsing->error, "%s: bad value for '%s': %s",
                      parsing->origin ? parsing->origin : "default", parsing->param->name, cause);
}

static bool add_value(Parsing *parsing, const char *text, double number) {
    if (!parsing->may_repeat && g_hash_table_contains(parsing->seen, text))
        return refuse(parsing, "%s is listed twice", text);
    if (parsing->values->len >= MAX_TRIALS)
        return refuse(parsing, "the sweep is past the limit of %d trials", MAX_TRIALS);
    /* The text follows the struct, so that one g_free() frees both. */
    size_t size = strlen(text) + 1;
    Value *value = g_malloc(sizeof(Value) + size);
    *value = (Value){parsing->param, memcpy(value + 1, text, size), number, parsing->origin, NULL};
    g_ptr_array_add(parsing->values, value);
    g_hash_table_add(parsing->seen, (char *)value->text);
    return true;
}

static bool check_range(const Parsing *parsing, double number) {
    const Param *param = parsing->param;
    NumberText text = number_exact(number);
    if (param->type == PARAM_INTEGER && number != floor(number))
        return refuse(parsing, "%s is not a whole number", text.text);
    if (number < param->min && param->min > 0 && param->min < 1e-300)
        return refuse(parsing, "%s is not positive", text.text);
    if (number < param->min)
        return refuse(parsing, "%s is below %s", text.text, number_exact(param->min).text);
    if (number > param->max)
        return refuse(parsing, "%s is above %s", text.text, number_exact(param->max).text);
    return true;
}

static bool add_number(Parsing *parsing, double number) {
    number += 0.0; /* −0 becomes 0 */
    return check_range(parsing, number) && add_value(parsing, number_exact(number).text, number);
}

static bool read_number(const Parsing *parsing, const char *text, double *number) {
    /* "0,01" and "80,000" split into items that nobody would write in a list. */
    if (text[0] == '0' && g_ascii_isdigit(text[1]))
        return refuse(parsing,
                      "'%s' has a leading zero; commas separate a sweep's values, so write "
                      "0.01 and 80000",
                      text);
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    double divisor = 1;
    if (parts[0] && number_parse(parts[0], number) &&
        (!parts[1] || number_parse(parts[1], &divisor)) && isfinite(*number /= divisor))
        return true;
    const char *words = parsing->param->words;
    return refuse(parsing, "'%s' is not a number%s%s", text, words ? " or " : "",
                  words ? words : "");
}

/* Drops the rounding error of a range's arithmetic: 3 × 0.05 is 0.15. */
static double tidied(double number, double step) {
    return fabs(number) < 1e-9 * fabs(step) ? 0
                                            : g_ascii_strtod(number_rounded(number, 15).text, NULL);
}

static bool add_range(Parsing *parsing, const char *text) {
    g_auto(GStrv) parts = g_strsplit(text, ":", 0);
    if (g_strv_length(parts) != 3)
        return refuse(parsing, "'%s' is not a range start:step:stop", text);
    bool geometric = *g_strstrip(parts[1]) == 'x' || *parts[1] == '*';
    double start = 0, step = 0, stop = 0;
    if (!read_number(parsing, g_strstrip(parts[0]), &start) ||
        !read_number(parsing, parts[1] + geometric, &step) ||
        !read_number(parsing, g_strstrip(parts[2]), &stop))
        return false;
    double steps = geometric ? log(stop / start) / log(step) : (stop - start) / step;
    if (!(steps >= 0 && isfinite(steps)) || (geometric && step <= 0))
        return refuse(parsing, "the steps of '%s' never lead from its start to its stop", text);
    if (steps >= MAX_TRIALS)
        return refuse(parsing, "'%s' is past the limit of %d trials", text, MAX_TRIALS);
    for (size_t i = 0; i <= (size_t)(steps + 1e-9); i++) {
        double number = geometric ? tidied(start * pow(step, (double)i), 0)
                                  : tidied(start + step * (double)i, step);
        if (!add_number(parsing, i ? number : start))
            return false;
    }
    return true;
}

static bool add_numbers(Parsing *parsing, const char *text) {
    g_auto(GStrv) parts = g_strsplit_set(text, " \t", 0);
    g_autoptr(GString) spelling = g_string_new(NULL);
    for (char **part = parts; *part; part++) {
        double number = 0;
        if (!**part)
            continue;
        if (!read_number(parsing, *part, &number) || !check_range(parsing, number))
            return false;
        g_string_append_printf(spelling, "%s%s", spelling->len ? " " : "",
                               number_exact(number).text);
    }
    return add_value(parsing, spelling->str, NAN);
}

static bool refuse_word(const Parsing *parsing, const char *text) {
    g_auto(GStrv) words = g_strsplit(parsing->param->words, "|", 0);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (char **word = words; *word; word++)
        g_ptr_array_add(names, *word);
    g_autofree char *suggestion = suggest_name(text, names);
    return refuse(parsing, "unknown '%s'; %s", text, suggestion);
}

static bool add_item(Parsing *parsing, const char *text) {
    const Param *param = parsing->param;
    g_autofree char *lowered = g_ascii_strdown(text, -1);
    double number = 0;
    if (!*text)
        return refuse(parsing, "a value is empty");
    if (words_include(param->words, lowered))
        return add_value(parsing, lowered, NAN);
    bool is_numeric = param->type == PARAM_ANY &&
                      g_regex_match_simple("^[-+]?[.0-9][-+.0-9eEx*/: ]*$", text, 0, 0);
    switch (is_numeric ? PARAM_REAL : param->type) {
    case PARAM_WORD:
        return refuse_word(parsing, text);
    case PARAM_NUMBERS:
        return add_numbers(parsing, text);
    case PARAM_INTEGER:
    case PARAM_REAL:
        if (strchr(text, ':'))
            return add_range(parsing, text);
        return read_number(parsing, text, &number) && add_number(parsing, number);
    default:
        return add_value(parsing, text, NAN);
    }
}

static GPtrArray *parse(const Param *param, const char *text, const char *origin, bool may_repeat,
                        GError **error) {
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    Parsing parsing = {param, origin, values, seen, error, may_repeat};
    if (param->type == PARAM_TEXT)
        return add_item(&parsing, text) ? g_steal_pointer(&values) : NULL;
    g_auto(GStrv) items = split_list(text);
    for (char **item = items; *item; item++)
        if (!add_item(&parsing, *item))
            return NULL;
    return g_steal_pointer(&values);
}

GPtrArray *values_parse(const Param *param, const char *text, const char *origin, GError **error) {
    return parse(param, text, origin, false, error);
}

GPtrArray *values_parse_repeating(const Param *param, const char *text, const char *origin,
                                  GError **error) {
    return parse(param, text, origin, true, error);
}
