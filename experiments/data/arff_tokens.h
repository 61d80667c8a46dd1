/* The words and marks on a line of ARFF. */
#pragma once

#include "data/lines.h"

typedef struct {
    Lines *lines;
    char *rest;         /* of the line */
    GStringChunk *text; /* the line's words */
} Tokens;

/* Moves to the next line that is more than a comment. */
bool tokens_next_line(Tokens *tokens);

/* True if only a comment is left. */
bool tokens_ended(Tokens *tokens);

/* Takes the mark, one of , { and }, if it comes next. */
bool tokens_take(Tokens *tokens, char mark);

/* The next word, bare or in quotes, which lasts until the next line. If there is none it is NULL,
 * with a fault that says what was `expected`. */
char *tokens_word(Tokens *tokens, const char *expected);
