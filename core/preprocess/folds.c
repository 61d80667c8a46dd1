#include "preprocess/folds.h"

#include "base/growth.h"

static size_t group_limit(const Rows *rows) {
    size_t limit = 0;
    for (size_t i = 0; i < rows->count; i++)
        limit = MAX(limit, (size_t)rows->groups[i] + 1);
    return limit;
}

size_t group_count(const Rows *rows) {
    if (!rows->groups)
        return rows->count;
    g_autofree bool *seen = NULL;
    if (!ALLOCATE(seen, group_limit(rows), NULL))
        return 0;
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        count += !seen[rows->groups[i]];
        seen[rows->groups[i]] = true;
    }
    return count;
}

bool groups_hold_whole_classes(const Rows *rows) {
    if (!rows->groups || !rows->classes)
        return false;
    g_autofree struct {
        size_t rows, group;
        bool is_spread;
    } *classes = g_malloc0_n(rows->class_count, sizeof *classes);
    for (size_t i = 0; i < rows->count; i++) {
        uint32_t c = rows->classes[i];
        classes[c].is_spread |= classes[c].rows++ && classes[c].group != rows->groups[i];
        classes[c].group = rows->groups[i];
    }
    size_t held = 0;
    for (size_t c = 0; c < rows->class_count; c++)
        held += classes[c].is_spread ? 0 : classes[c].rows;
    return 2 * held > rows->count;
}

/* Each group in turn joins the part that has the fewest rows. The result has, for each group, its
 * part from 1. */
static uint32_t *assign_groups(const Rows *rows, size_t parts, GError **error) {
    size_t limit = group_limit(rows);
    g_autofree uint32_t *sizes = NULL, *assigned = NULL;
    g_autofree size_t *filled = NULL;
    if (!ALLOCATE(sizes, limit, error) || !ALLOCATE(assigned, limit, error) ||
        !ALLOCATE(filled, parts, error))
        return NULL;
    for (size_t i = 0; i < rows->count; i++)
        sizes[rows->groups[i]]++;
    for (size_t i = 0; i < rows->count; i++) {
        uint32_t group = rows->groups[i], smallest = 0;
        if (assigned[group])
            continue;
        for (uint32_t part = 1; part < parts; part++)
            smallest = filled[part] < filled[smallest] ? part : smallest;
        filled[smallest] += sizes[group];
        assigned[group] = smallest + 1;
    }
    return g_steal_pointer(&assigned);
}

Rows *rows_of_fold(const Rows *rows, size_t index, size_t parts, bool is_held_out, const char *name,
                   GError **error) {
    g_autofree uint32_t *order = NULL, *assigned = NULL;
    if (!ALLOCATE(order, rows->count, error) ||
        (rows->groups && !(assigned = assign_groups(rows, parts, error))))
        return NULL;
    size_t first = index * rows->count / parts, end = (index + 1) * rows->count / parts, count = 0;
    for (uint32_t i = 0; i < rows->count; i++)
        if ((assigned ? assigned[rows->groups[i]] == index + 1 : i >= first && i < end) ==
            is_held_out)
            order[count++] = i;
    return rows_select(rows, order, count, name, error);
}
