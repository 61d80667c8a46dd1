/* What the benchmark drivers share. A driver reads raw arrays from its working folder, prints the
 * seconds of its fastest repeat, and leaves the doubles that it computed in the file "result". */
#pragma once

#include "psdlab.h"

#include <cblas.h>
#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The array stays until the program ends. */
static inline void *read_array(const char *name, size_t item_size, size_t *count) {
    g_autofree char *bytes = NULL;
    if (!g_file_get_contents(name, &bytes, count, NULL))
        g_error("cannot read the array '%s'", name);
    void *array = g_malloc(*count);
    psdlab_prefer_huge_pages(array, *count);
    memcpy(array, bytes, *count);
    *count /= item_size;
    return array;
}

static inline void require(psdlab_status status) {
    if (status != PSDLAB_OK)
        g_error("%s", psdlab_last_error());
}

static inline size_t argument(char **argv, int index) {
    return strtoul(argv[index], NULL, 10);
}

static inline void time_job(void (*job)(void *), void *context, size_t repeats,
                            const double *result, size_t result_count) {
    openblas_set_num_threads(1);
    double fastest = INFINITY;
    for (size_t i = 0; i < repeats; i++) {
        clock_t started = clock();
        job(context);
        fastest = fmin(fastest, (double)(clock() - started) / CLOCKS_PER_SEC);
    }
    if (!g_file_set_contents("result", (const char *)result,
                             (gssize)(result_count * sizeof(double)), NULL))
        g_error("cannot write the result");
    printf("%.9f\n", fastest);
}
