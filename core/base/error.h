/* How the estimator and the program report failure: a GError whose code is the exit status. */
#pragma once

#include "psdlab.h"

#include <glib.h>
#include <stdbool.h>

#define PSDLAB_ERROR g_quark_from_static_string("psdlab")
#define PSDLAB_MEMORY_ERROR g_quark_from_static_string("psdlab memory")

typedef enum { ERROR_WORK = 1, ERROR_INPUT = 2 } ErrorCode;

/* Both set `error` and are false, so that a check reads `return fail_input(error, ...)`.
 * A message about a file starts with "FILE:LINE: ". */
#define fail_input(error, ...)                                                                     \
    (g_set_error(error, PSDLAB_ERROR, ERROR_INPUT, __VA_ARGS__), failed())
#define fail_work(error, ...) (g_set_error(error, PSDLAB_ERROR, ERROR_WORK, __VA_ARGS__), failed())

/* A call, where a bare `false` would draw a warning from callers that ignore the value. */
static inline bool failed(void) {
    return false;
}

/* Turns a failed call of the mathematics into an error. */
static inline bool library_ok(psdlab_status status, GError **error) {
    if (status != PSDLAB_OK)
        g_set_error_literal(error, status == PSDLAB_NO_MEMORY ? PSDLAB_MEMORY_ERROR : PSDLAB_ERROR,
                            ERROR_WORK, psdlab_last_error());
    return status == PSDLAB_OK;
}
