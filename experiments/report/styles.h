/* The colour, dashes and marker of each series. */
#pragma once

#include "report/grouping.h"

enum { STYLE_GREY = 0x808080, STYLE_BLACK = 0x202020, STYLE_NO_MARKER = -1 };

typedef struct {
    unsigned colour; /* 0xrrggbb */
    int dash;        /* from 0, which is solid */
    int marker;      /* from 0 */
} Style;

/* A Style for each of the grouping's series. Free with g_free(). */
Style *styles_choose(const FigureSpec *spec, const Grouping *grouping);
