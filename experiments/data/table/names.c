#include "data/table/names.h"

bool text_matches(GRegex **cache, const char *pattern, const char *text) {
    if (g_once_init_enter(cache))
        g_once_init_leave(cache, g_regex_new(pattern, 0, 0, NULL));
    return text && g_regex_match(*cache, text, 0, NULL);
}

bool is_unnamed_index(const Schema *schema, size_t column) {
    enum { MOST_LEVELS = 3 };
    size_t unnamed = 0;
    while (unnamed < MOST_LEVELS && unnamed <= column &&
           !g_strcmp0(schema->columns[unnamed].name, ""))
        unnamed++;
    return unnamed > column ||
           MATCHES("^((?i:unnamed): 0(\\.\\d+)?|\\.\\.\\.1)$", schema->columns[column].name);
}

/* The last word tells what a name means, as in sale_price and SalePrice. A unit may follow it. */
#define ENDS_WITH(words) "(^|[ _.-]|(?<=\\p{Ll})(?=\\p{Lu}))(?i:" words ")s?( ?[([].*)?$"

bool name_says_quantity(const char *name) {
    return MATCHES(ENDS_WITH("price|cost|amount|income|salary|revenue|sale|rating|star|score|age|"
                             "count|quantity|total|weight|height|length|duration|temperature"),
                   name);
}

bool name_says_class(const char *name) {
    return MATCHES(ENDS_WITH("class|classe|label|species|diagnosis|category|type|kind|cluster|"
                             "digit|letter|identity"),
                   name);
}

bool name_says_identifier(const char *name) {
    return MATCHES("^(?i:u?u?id|.*[ _.-]id|id[ _.-].*)$|\\p{Ll}(Id|ID)$", name);
}

bool name_says_subject(const char *name) {
    return MATCHES("^(?i:(patient|subject|participant|person|speaker|user|customer|animal|donor|"
                   "session|batch|group)[ _.-]?(id|n[or]\\.?|num(ber)?|#)?)$",
                   name);
}
