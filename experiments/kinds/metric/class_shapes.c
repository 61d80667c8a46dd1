#include "kinds/metric/class_shapes.h"

#include "preprocess/scaler.h"

#include <string.h>

enum { MOST_DOTS = 2000, MOST_CLASSES = 26, MOST_LETTERS = 6, MOST_BYTES = 27 };

/* A name that does not fit a record is cut, and kept apart from others by its number. */
static char *shape_name(const Trial *trial, uint32_t class) {
    const char *name = trial->dataset ? trial->dataset->class_names->pdata[class] : NULL;
    if (!name)
        return g_strdup_printf("class: %u", class + 1);
    if (strlen(name) <= MOST_BYTES)
        return g_strconcat("class: ", name, NULL);
    const char *end = g_utf8_prev_char(name + MOST_BYTES - MOST_LETTERS);
    return g_strdup_printf("class: %.*s… %u", (int)(end - name), name, class + 1);
}

void add_class_shapes(Outcome *outcome, const Trial *trial, const double *embedded,
                      const uint32_t *classes, size_t rows, size_t rank) {
    /* An own test part may be sorted by class, so the dots are spread over it. */
    size_t axes = MIN(rank, 2), spacing = (rows + MOST_DOTS - 1) / MOST_DOTS,
           count = rows / spacing;
    g_autofree double *chosen = g_new(double, count *rank);
    g_autofree double *plane = g_new0(double, 2 * rank);
    g_autofree double *dots = g_new(double, 2 * count);
    for (size_t i = 0; i < count; i++)
        memcpy(chosen + i * rank, embedded + i * spacing * rank, rank * sizeof(double));
    g_autoptr(Rows) centred =
        scaled_rows(&(Rows){count, rank, count, .values = chosen}, "centre", NULL);
    if (!centred || psdlab_pca(centred->values, count, rank, axes, plane) != PSDLAB_OK)
        return;
    for (uint32_t class = 0; class < MOST_CLASSES; class ++) {
        size_t members = 0;
        for (size_t i = 0; i < count; i++)
            if (classes[i * spacing] == class)
                psdlab_embed(centred->values + i * rank, 1, rank, 2, plane, dots + 2 * members++);
        g_autofree char *name = members ? shape_name(trial, class) : NULL;
        outcome_add_shape(outcome, name, dots, members, 2);
    }
}
