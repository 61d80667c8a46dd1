#include "data/arff_tokens.h"

#include "data/field.h"

#include <string.h>

bool tokens_ended(Tokens *tokens) {
    while (*tokens->rest == ' ' || *tokens->rest == '\t')
        tokens->rest++;
    return !*tokens->rest || *tokens->rest == '%';
}

bool tokens_next_line(Tokens *tokens) {
    g_string_chunk_clear(tokens->text);
    while ((tokens->rest = lines_next(tokens->lines)))
        if (!tokens_ended(tokens))
            return true;
    return false;
}

bool tokens_take(Tokens *tokens, char mark) {
    bool found = !tokens_ended(tokens) && *tokens->rest == mark;
    tokens->rest += found;
    return found;
}

static char *quoted_word(Tokens *tokens) {
    char *start = tokens->rest, *out = start, quote = *start, *c = start + 1;
    for (; *c && *c != quote; c++) {
        const char *letters = "nrt", *escape = *c == '\\' && c[1] ? strchr(letters, *++c) : NULL;
        *out++ = *(escape ? &"\n\r\t"[escape - letters] : c);
    }
    if (!*c) {
        lines_fail(tokens->lines, tokens->lines->number, "a quote is opened and not closed");
        return NULL;
    }
    *out = '\0';
    tokens->rest = c + 1;
    return start;
}

char *tokens_word(Tokens *tokens, const char *expected) {
    if (!tokens_ended(tokens) && (*tokens->rest == '\'' || *tokens->rest == '"'))
        return quoted_word(tokens);
    const char *start = tokens->rest;
    size_t length = *start == '%' ? 0 : strcspn(start, " \t,{}");
    tokens->rest += length;
    if (length)
        return g_string_chunk_insert_len(tokens->text, start, (gssize)length);
    lines_fail(tokens->lines, tokens->lines->number, "expected %s %s%s%s", expected,
               *start ? "at '" : "before the line ends", excerpt(start).text, *start ? "'" : "");
    return NULL;
}
