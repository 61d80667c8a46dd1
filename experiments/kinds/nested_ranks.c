#include "kinds/nested_ranks.h"

#include "kinds/memo.h"
#include "kinds/training.h"

#include <string.h>

enum { SHARED_RANK = 64 };

typedef struct {
    psdlab_fit_report report;
    double seconds;
    double factor[];
} Solve;

psdlab_status fit_nested(const Trial *trial, Task task, double *factor, psdlab_fit_report *report,
                         double *seconds) {
    size_t dim = task.observations.dim, wanted = task.rank;
    task.rank = MAX(wanted, MIN(SHARED_RANK, dim));
    g_autofree char *data = memo_key(trial, trial->repeat);
    g_autofree char *name = g_strdup_printf("%s/%s %zu", data, trial->method->name, task.rank);
    g_autofree char *key = memo_subkey(name, trial->settings, "rank");
    const Solve *solve = memo_find(key);
    if (solve) {
        *seconds += solve->seconds;
    } else {
        g_autofree Solve *fresh = g_malloc0(sizeof *fresh + dim * task.rank * sizeof(double));
        double started = processor_seconds();
        psdlab_status status = trial->method->fit(&task, fresh->factor, &fresh->report);
        if (status)
            return status;
        fresh->seconds = processor_seconds() - started;
        solve = memo_keep(key, g_steal_pointer(&fresh), g_free, dim * task.rank);
    }
    *report = solve->report;
    memcpy(factor, solve->factor, dim * wanted * sizeof(double));
    return PSDLAB_OK;
}
