/* Statuses, threads, memory, random streams, and the types that several topics share.
 *
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef PSDLAB_BASE_H
#define PSDLAB_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each public header puts its declarations between these two macros. They give the declarations C
 * linkage and export them; the library is built with all other symbols hidden. */
#ifdef __GNUC__
#define PSDLAB_EXPORT_BEGIN _Pragma("GCC visibility push(default)")
#define PSDLAB_EXPORT_END _Pragma("GCC visibility pop")
#else
#define PSDLAB_EXPORT_BEGIN
#define PSDLAB_EXPORT_END
#endif
#ifdef __cplusplus
#define PSDLAB_BEGIN_DECLS PSDLAB_EXPORT_BEGIN extern "C" {
#define PSDLAB_END_DECLS                                                                           \
    }                                                                                              \
    PSDLAB_EXPORT_END
#else
#define PSDLAB_BEGIN_DECLS PSDLAB_EXPORT_BEGIN
#define PSDLAB_END_DECLS PSDLAB_EXPORT_END
#endif

PSDLAB_BEGIN_DECLS

/* ---- Failures ---- */

/** Whether a call worked. How a fit ended is another question, which psdlab_ending answers. */
typedef enum {
    PSDLAB_OK,
    PSDLAB_INVALID,    /**< An argument is out of range, or holds NaN or Inf. */
    PSDLAB_NO_MEMORY,  /**< Memory could not be allocated. */
    PSDLAB_NUMERICAL,  /**< A factorisation failed, or a stream's steps diverged. */
    PSDLAB_FAILED,     /**< A file could not be written, or a model's fit failed or diverged. */
    PSDLAB_INTERRUPTED /**< The flag that psdlab_set_interrupt() was given is set. */
} psdlab_status;

/**
 * Describes the calling thread's latest failure.
 *
 * @return A message that names the argument at fault. The library owns it.
 */
const char *psdlab_last_error(void);

/* ---- Threads ---- */

/**
 * Lets the calling thread's large calls use several threads; at first they use one. Results are the
 * same for any count. Each thread calls BLAS, which is best left with one thread of its own.
 *
 * @param count The most threads to use, the caller included. 0 means 1.
 */
void psdlab_set_threads(size_t count);

/* ---- Interrupting ---- */

/**
 * Gives the calling thread's long calls a flag to watch, which the threads that they start watch
 * too. While the flag is non-zero, they free their memory and return PSDLAB_INTERRUPTED, usually
 * within a tenth of a second. One pass of a batch solver over the data, and one call of BLAS or
 * LAPACK, always run to their end. The library never clears the flag.
 *
 * @param flag A flag that a signal handler or another thread may set, or NULL for none. It must
 *             stay valid until it is replaced.
 */
void psdlab_set_interrupt(const volatile int *flag);

/* ---- Memory ---- */

/**
 * Measures the working memory of the calling thread's calls, and starts a new measurement. LAPACK's
 * workspaces, and those that further threads allocate, are not counted.
 *
 * @return The most bytes that were held at once since the last call of this function.
 */
size_t psdlab_peak_memory(void);

/**
 * Asks the system to back an array with huge pages, in which rows that are visited in random order
 * are faster to reach. Call it on a large array before filling it, as NumPy does on its own.
 *
 * @param array The array. Nothing is done if it is NULL or small.
 * @param bytes Its size in bytes.
 */
void psdlab_prefer_huge_pages(void *array, size_t bytes);

/* ---- Random streams ---- */

/** The state of a random number generator. A copy repeats the same numbers. */
typedef struct {
    uint64_t state[4];
} psdlab_random;

/**
 * Starts a random stream. Streams that differ in any of the three arguments are independent.
 *
 * @param seed    Any number.
 * @param purpose A name for what the stream is used for, such as "order".
 * @param repeat  The number of the repetition.
 * @return The stream, which needs no freeing.
 */
psdlab_random psdlab_random_stream(uint64_t seed, const char *purpose, uint64_t repeat);

/**
 * Draws a real number.
 *
 * @param random The stream, which advances.
 * @return A number that is uniform in [0, 1).
 */
double psdlab_random_uniform(psdlab_random *random);

/**
 * Draws an integer.
 *
 * @param random The stream, which advances.
 * @param limit  The number of possible values, which must be positive.
 * @return A number that is uniform from 0 to limit − 1.
 */
uint32_t psdlab_random_below(psdlab_random *random, uint32_t limit);

/**
 * Draws from the standard normal distribution.
 *
 * @param random      The stream, which advances.
 * @param count       The number of draws.
 * @param[out] values Receives `count` numbers.
 */
void psdlab_random_gaussians(psdlab_random *random, size_t count, double *values);

/**
 * Draws a permutation.
 *
 * @param random     The stream, which advances.
 * @param count      The length of the permutation.
 * @param[out] order Receives the numbers from 0 to count − 1, shuffled.
 */
void psdlab_random_order(psdlab_random *random, uint32_t count, uint32_t *order);

/**
 * Draws an orthonormal basis of a subspace, uniformly.
 *
 * @param random     The stream, which advances.
 * @param dim        The length of each vector.
 * @param rank       The number of vectors, from 1 to `dim`.
 * @param[out] basis Receives the vectors, rank × dim.
 * @return PSDLAB_OK, or the reason for failure.
 */
psdlab_status psdlab_random_frame(psdlab_random *random, size_t dim, size_t rank, double *basis);

/* ---- Rows of data ---- */

/** A view of the caller's rows, which are dense or in compressed sparse row (CSR) form. */
typedef struct {
    size_t count;         /**< The number of rows. */
    size_t dim;           /**< The number of columns. */
    const double *values; /**< A count × dim array if the rows are dense, or else the non-zeros. */
    const double *labels; /**< One label for each row. Functions that need none accept NULL. */
    /** NULL for dense rows. Otherwise it has count + 1 entries, and row i has the `values` and
     * `columns` from row_starts[i] up to row_starts[i + 1]. */
    const size_t *row_starts;
    const uint32_t *columns; /**< The column of each non-zero. No row may have one twice. */
} psdlab_samples;

/* ---- Iterative methods ---- */

/** Step n, from 1, has the size c (1 + (n − 1)/delay)^−alpha. With delay 1 that is c n^−alpha. */
typedef struct {
    double c;     /**< The size of the first step, which must be positive. */
    double alpha; /**< The rate of decay, from 0 to 1. */
    double delay; /**< About how many steps pass before the decay sets in; it is positive. */
} psdlab_schedule;

/** Which iterates of a stochastic method make its result. */
typedef enum {
    PSDLAB_AVERAGE_NONE, /**< The result is the last iterate. */
    PSDLAB_AVERAGE_ALL,  /**< The result is the mean of all iterates (Polyak-Ruppert). */
    PSDLAB_AVERAGE_TAIL  /**< The result is the mean of the second half. */
} psdlab_average;

/** A progress callback. */
typedef struct {
    /** Is called with the start, as step 0, and after each iteration or epoch, unless it is NULL.
     * The factor is valid only during the call. Returning false ends the fit as PSDLAB_CANCELLED.
     */
    bool (*watch)(void *context, size_t step, const double *factor);
    void *context; /**< Is passed to `watch`. */
} psdlab_monitor;

/** How a fit ended. With each of these the call itself returns PSDLAB_OK. */
typedef enum {
    PSDLAB_CONVERGED, /**< The tolerance was met. */
    PSDLAB_EXHAUSTED, /**< All iterations or epochs were used. */
    PSDLAB_STALLED,   /**< No step lowers the cost any more, within rounding. */
    PSDLAB_DIVERGED,  /**< The steps blew up. The factor is the last finite one that was seen. */
    PSDLAB_CANCELLED  /**< The monitor returned false. */
} psdlab_ending;

/** What a fit did. */
typedef struct {
    psdlab_ending ending;     /**< Why it stopped. */
    size_t iterations;        /**< The number of iterations, sweeps or epochs. */
    psdlab_schedule schedule; /**< The schedule that the online solver used. */
} psdlab_fit_report;

/**
 * Puts an ending into words.
 *
 * @param ending How a fit ended.
 * @return A constant string, such as "converged".
 */
const char *psdlab_ending_name(psdlab_ending ending);

PSDLAB_END_DECLS

#endif
