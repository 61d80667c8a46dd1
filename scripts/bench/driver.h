/* What the benchmark drivers share. A driver reads raw arrays from its working folder, prints the
 * seconds of its fastest repeat and the megabytes that it added, and leaves the doubles that it
 * computed in the file "result". sides.py says how both are measured. */
#pragma once

#include "common/blas_threads.h"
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

static inline void write_result(const double *result, size_t count) {
    if (!g_file_set_contents("result", (const char *)result, (gssize)(count * sizeof(double)),
                             NULL))
        g_error("cannot write the result");
}

static inline double peak_megabytes(void) {
    g_autofree char *status = NULL;
    if (!g_file_get_contents("/proc/self/status", &status, NULL, NULL))
        g_error("cannot read the peak memory");
    return g_ascii_strtod(strstr(status, "VmHWM:") + strlen("VmHWM:"), NULL) * 1024 / 1e6;
}

static inline void restart_peak(void) {
    FILE *file = fopen("/proc/self/clear_refs", "w");
    if (!file || fputs("5", file) < 0 || fclose(file) != 0)
        g_error("cannot restart the peak memory");
}

static inline double seconds_now(size_t threads) {
    struct timespec now;
    clock_gettime(threads == 1 ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Threads are set as the program sets them. */
static inline void time_job(void (*job)(void *), void *context, size_t repeats,
                            const double *result, size_t result_count) {
    const char *asked = g_getenv("BENCH_THREADS");
    size_t threads = asked ? strtoul(asked, NULL, 10) : 1;
    blas_use_one_thread();
    psdlab_set_threads(threads);
    restart_peak();
    double fastest = INFINITY, before = peak_megabytes();
    for (size_t i = 0; i < repeats; i++) {
        double started = seconds_now(threads);
        job(context);
        fastest = fmin(fastest, seconds_now(threads) - started);
    }
    printf("%.9f %.3f\n", fastest, peak_megabytes() - before);
    write_result(result, result_count);
}
