/* The kernel that is given between rows. A linear one is never built as an n × n array unless a
 * method needs that. */
#pragma once

#include "base/cache.h"
#include "preprocess/rows.h"
#include "settings/settings.h"

/* `kernel_gamma`, for a table that has `kernel`. */
extern const Param gaussian_params[];

typedef struct {
    const Settings *settings; /* `kernel`, and perhaps `kernel_gamma` */
    const Rows *points;       /* a matrix; that of a precomputed kernel is the kernel itself */
    Cache *cache;
} Kernel;

/* Allows for entries that were rounded to three digits. */
bool kernel_is_semidefinite(const double *matrix, size_t count, bool *is_semidefinite,
                            GError **error);

/* Writes the kernel between all the points, not centred. */
bool kernel_fill(const Kernel *kernel, double *matrix, GError **error);

/* The cache owns what these two return, which is NULL on failure. */
const double *kernel_centred(const Kernel *kernel, GError **error);
/* The factor of the kernel's best approximation of that rank. */
const double *kernel_principal_factor(const Kernel *kernel, size_t rank, GError **error);

/* Squared distances under the kernel. */
bool kernel_distances(const Kernel *kernel, const psdlab_pair *pairs, size_t count,
                      double *distances, GError **error);
