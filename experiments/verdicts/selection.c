#include "verdicts/selection.h"

#include "base/text.h"
#include "store/cell_labels.h"

#include <math.h>
#include <string.h>

static void comparison_free(void *pointer) {
    g_ptr_array_unref(((Comparison *)pointer)->cells);
    g_free(pointer);
}

void selection_clear(Selection *selection) {
    g_ptr_array_unref(selection->comparisons);
    g_ptr_array_unref(selection->unbounded);
    g_ptr_array_unref(selection->unmeasured);
}

static Comparison *add_comparison(Selection *selection, const StoredCell *ours) {
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){.cells = g_ptr_array_new(), .target = NAN};
    g_ptr_array_add(comparison->cells, (StoredCell *)ours);
    g_ptr_array_add(selection->comparisons, comparison);
    return comparison;
}

static void note_unmeasured(Selection *selection, const StoredCell *cell) {
    if (!g_ptr_array_find(selection->unmeasured, cell, NULL))
        g_ptr_array_add(selection->unmeasured, (StoredCell *)cell);
}

/* Only trials that ended well can show that a setting has no such metric. It is then noted. */
static bool lacks_metric(Selection *selection, const Inquiry *inquiry, const StoredCell *cell,
                         const char *metric) {
    static const char sql[] =
        "WITH good AS (SELECT id FROM slots CROSS JOIN trials ON id = trial"
        " WHERE cell = ?1 AND status = 'ok') SELECT EXISTS (SELECT 1 FROM good) AND NOT EXISTS"
        " (SELECT 1 FROM good CROSS JOIN measurements ON trial = id AND metric = ?2)";
    bool lacks = database_integer(inquiry->database, sql, "is", cell->id, metric);
    if (lacks)
        note_unmeasured(selection, cell);
    return lacks;
}

static void add_pair(Selection *selection, const Inquiry *inquiry, const StoredCell *ours,
                     const StoredCell *theirs, double number) {
    const ClaimSpec *spec = inquiry->spec;
    const char *their_metric = spec->reference == AGAINST_METRIC ? spec->other : spec->metric;
    if (!*spec->reach && (lacks_metric(selection, inquiry, ours, spec->metric) ||
                          (theirs && lacks_metric(selection, inquiry, theirs, their_metric))))
        return;
    for (guint i = 0; i < MAX(g_strv_length(spec->reach), 1); i++) {
        Comparison *comparison = add_comparison(selection, ours);
        comparison->theirs = theirs;
        comparison->number = number;
        if (theirs && theirs != ours)
            g_ptr_array_add(comparison->cells, (StoredCell *)theirs);
        if (*spec->reach)
            number_parse(spec->reach[i], &comparison->target);
    }
}

static bool names_key(char *const *filter, const char *key) {
    for (; *filter; filter++)
        if (g_str_has_prefix(*filter, key) && (*filter)[strlen(key)] == '=')
            return true;
    return false;
}

/* A key that it lacks is no bar if the filter names other keys that pick it, as in
 * "solver=batch, c=search". */
static bool is_on_other_side(const StoredCell *cell, char *const *named) {
    bool is_picked = false;
    for (char *const *one = named; *one; one++)
        is_picked |= cell_has_keys(cell, (char *[]){*one, NULL});
    return is_picked && cell_meets(cell, named);
}

static void note_unpaired(Selection *selection, const StoredCell *cell) {
    selection->unpaired = selection->unpaired ? selection->unpaired : cell;
}

/* Two cells are compared if they agree on whatever is swept in both and not named by `theirs`. */
static bool are_counterparts(const Inquiry *inquiry, const StoredCell *ours,
                             const StoredCell *theirs) {
    char *const *named = inquiry->spec->theirs;
    if (ours == theirs || !is_on_other_side(theirs, named))
        return false;
    if ((!names_key(named, "dataset") && !cells_agree(ours, theirs, "dataset")) ||
        (!names_key(named, "method") && !names_key(named, "algorithm") &&
         !cells_agree(ours, theirs, "method")))
        return false;
    for (guint i = 0; i < ours->values->len; i++) {
        const CellValue *value = ours->values->pdata[i];
        const char *key = value->key;
        if (value->given && !names_key(named, key) && cell_value(theirs, key) &&
            !cells_agree(ours, theirs, key) && cell_sweeps(theirs, key, inquiry->cells))
            return false;
    }
    return true;
}

/* A bound above the curve's first value promises nothing, so it counts only if the curve breaks it.
 * Both are read from the first repeats, so that added ones change no comparison. */
static void add_steps(Selection *selection, const Inquiry *inquiry, const StoredCell *cell) {
    static const char points[] =
        "SELECT step, avg(iif(metric = ?3, value, NULL)), avg(iif(metric = ?2, value, NULL)),"
        " count(iif(metric = ?2, value, NULL)) = ?4 FROM slots CROSS JOIN curve_points USING "
        "(trial)"
        " WHERE cell = ?1 AND repeat <= ?4 AND metric IN (?2, ?3) GROUP BY step ORDER BY step";
    static const char has_result[] = "SELECT status <> 'failed' FROM slots CROSS JOIN trials"
                                     " ON id = trial WHERE cell = ? AND repeat = 1";
    const ClaimSpec *spec = inquiry->spec;
    /* The first repeat brings the bound. Until then, one comparison stands for all the steps. */
    if (!database_integer(inquiry->database, has_result, "i", cell->id)) {
        add_comparison(selection, cell);
        return;
    }
    guint before = selection->comparisons->len;
    size_t empty = 0;
    double first = NAN;
    for (sqlite3_stmt *row =
             database_query(inquiry->database, points, "issi", cell->id, spec->metric, spec->other,
                            (int64_t)cell->first_repeats);
         database_next(inquiry->database, row);) {
        double bound = column_number(row, 1), mean = column_number(row, 2);
        first = isnan(first) ? mean : first;
        if (bound > first && mean <= bound && sqlite3_column_int(row, 3)) {
            empty++;
        } else if (!isnan(bound)) {
            Comparison *comparison = add_comparison(selection, cell);
            comparison->theirs = cell;
            comparison->step = sqlite3_column_int64(row, 0);
            comparison->number = bound;
        }
    }
    selection->empty_bounds += empty;
    if (selection->comparisons->len > before)
        return;
    if (empty)
        g_ptr_array_add(selection->unbounded, (StoredCell *)cell);
    else
        note_unmeasured(selection, cell);
}

static bool differ_only_in(const StoredCell *first, const StoredCell *second, const char *key) {
    for (guint i = 0; i < first->values->len; i++) {
        const CellValue *value = first->values->pdata[i];
        if (value->given && !g_str_equal(value->key, key) &&
            !cells_agree(first, second, value->key))
            return false;
    }
    return cells_agree(first, second, "method") && cells_agree(first, second, "dataset") &&
           cell_value(second, key) && cell_value(second, key)->number > 0;
}

/* The sweep of `slope_over` that starts at the given cell. */
static void add_sweep(Selection *selection, const Inquiry *inquiry, const GPtrArray *ours,
                      guint index) {
    const StoredCell *first = ours->pdata[index];
    const char *key = inquiry->spec->slope_over;
    if (!differ_only_in(first, first, key) ||
        lacks_metric(selection, inquiry, first, inquiry->spec->metric))
        return;
    Comparison *comparison = NULL;
    for (guint i = 0; i < ours->len; i++) {
        if (i == index || !differ_only_in(first, ours->pdata[i], key))
            continue;
        if (i < index)
            return;
        comparison = comparison ? comparison : add_comparison(selection, first);
        g_ptr_array_add(comparison->cells, ours->pdata[i]);
    }
    if (!comparison)
        note_unpaired(selection, first);
}

static void add_counterparts(Selection *selection, const Inquiry *inquiry, const StoredCell *cell,
                             const GPtrArray *selected) {
    /* A setting that both sides select is in the claim as the others' partner. */
    bool is_paired = is_on_other_side(cell, inquiry->spec->theirs);
    for (guint i = 0; i < selected->len; i++) {
        if (!are_counterparts(inquiry, cell, selected->pdata[i]))
            continue;
        add_pair(selection, inquiry, cell, selected->pdata[i], 0);
        is_paired = true;
    }
    if (!is_paired)
        note_unpaired(selection, cell);
}

static void add_cell(Selection *selection, const Inquiry *inquiry, const StoredCell *cell,
                     const GPtrArray *selected) {
    const ClaimSpec *spec = inquiry->spec;
    const Published *paper = published_for(inquiry->published, cell, spec->metric);
    if (spec->reference == AGAINST_NUMBER)
        add_pair(selection, inquiry, cell, NULL, 0);
    else if (spec->reference == AGAINST_METRIC)
        add_pair(selection, inquiry, cell, cell, 0);
    else if (spec->reference == AGAINST_CURVE)
        add_steps(selection, inquiry, cell);
    else if (spec->reference == AGAINST_CELLS)
        add_counterparts(selection, inquiry, cell, selected);
    else if (paper)
        add_pair(selection, inquiry, cell, NULL, paper->value);
    else
        note_unpaired(selection, cell);
}

static bool is_by_dataset(const ClaimSpec *spec) {
    return strstr(spec->sql, ":dataset") != NULL;
}

static void add_queries(Selection *selection, const ClaimSpec *spec, const GPtrArray *selected) {
    Comparison *comparison = NULL;
    for (guint i = 0; i < selected->len; i++) {
        StoredCell *cell = selected->pdata[i];
        if (!comparison ||
            (is_by_dataset(spec) && !cells_agree(cell, selected->pdata[i - 1], "dataset")))
            comparison = add_comparison(selection, cell);
        else
            g_ptr_array_add(comparison->cells, cell);
    }
}

static bool is_picked_by(const StoredCell *cell, char *const *filter) {
    return cell_meets(cell, filter) && cell_has_keys(cell, filter);
}

Selection select_comparisons(const Inquiry *inquiry) {
    const ClaimSpec *spec = inquiry->spec;
    Selection selection = {.comparisons = g_ptr_array_new_with_free_func(comparison_free),
                           .unbounded = g_ptr_array_new(),
                           .unmeasured = g_ptr_array_new()};
    g_autoptr(GPtrArray) selected = cells_select(inquiry->cells, inquiry->only);
    if (spec->sql) {
        add_queries(&selection, spec, selected);
        return selection;
    }
    g_autoptr(GPtrArray) ours = g_ptr_array_new();
    for (guint i = 0; i < selected->len; i++)
        if (is_picked_by(selected->pdata[i], inquiry->ours))
            g_ptr_array_add(ours, selected->pdata[i]);
    for (guint i = 0; i < ours->len; i++) {
        if (spec->slope_over)
            add_sweep(&selection, inquiry, ours, i);
        else
            add_cell(&selection, inquiry, ours->pdata[i], selected);
    }
    return selection;
}

static const char *first_unmet(char *const *filter, const GPtrArray *cells) {
    for (; *filter; filter++) {
        bool is_met = false;
        for (guint i = 0; i < cells->len && !is_met; i++)
            is_met = is_picked_by(cells->pdata[i], (char *[]){*filter, NULL});
        if (!is_met)
            return *filter;
    }
    return NULL;
}

const char *unmet_condition(const Inquiry *inquiry, const Selection *selection) {
    g_autoptr(GPtrArray) ours = g_ptr_array_copy(selection->unbounded, NULL, NULL);
    g_autoptr(GPtrArray) theirs = g_ptr_array_new();
    for (guint i = 0; i < selection->comparisons->len; i++) {
        const Comparison *comparison = selection->comparisons->pdata[i];
        for (guint c = 0; c < comparison->cells->len; c++) {
            void *cell = comparison->cells->pdata[c];
            g_ptr_array_add(c > 0 && cell == comparison->theirs ? theirs : ours, cell);
        }
    }
    const char *unmet = first_unmet(inquiry->only, inquiry->cells);
    unmet = unmet ? unmet : first_unmet(inquiry->ours, ours);
    return unmet ? unmet : first_unmet(inquiry->spec->theirs, theirs);
}

/* Whether they name a key and have no value for it in common. */
static bool filters_conflict(char *const *first, char *const *second) {
    for (char *const *condition = first; *condition; condition++) {
        g_autofree char *key = g_strndup(*condition, strcspn(*condition, "="));
        bool is_shared = !names_key(second, key);
        for (char *const *other = first; *other && !is_shared; other++)
            is_shared = names_key((char *[]){*other, NULL}, key) &&
                        g_strv_contains((const char *const *)second, *other);
        if (!is_shared)
            return true;
    }
    return false;
}

char *describe_unpaired(const Inquiry *inquiry, const Selection *selection) {
    const ClaimSpec *spec = inquiry->spec;
    if (selection->unpaired) {
        g_autofree char *label = label_of_cell(selection->unpaired, inquiry->cells);
        return g_strdup_printf("the run has no %s to compare with %s",
                               spec->reference == AGAINST_PUBLISHED ? "published value" : "setting",
                               label);
    }
    for (guint i = 0; spec->reference == AGAINST_PUBLISHED && i < inquiry->published->len; i++) {
        const Published *paper = inquiry->published->pdata[i];
        g_auto(GStrv) filter = split_list(paper->filter);
        if (!paper->cell && g_str_equal(paper->metric, spec->metric) &&
            !filters_conflict(filter, inquiry->only) && !filters_conflict(filter, inquiry->ours))
            return g_strdup_printf("the run has no setting for the published value at %s",
                                   paper->filter);
    }
    return NULL;
}

char *comparison_label(const Inquiry *inquiry, const Comparison *comparison) {
    const ClaimSpec *spec = inquiry->spec;
    const StoredCell *ours = comparison->cells->pdata[0];
    if (spec->sql)
        return g_strdup(is_by_dataset(spec) ? cell_text(ours, "dataset")
                                            : "the mean of its query's rows");
    g_autofree char *first = label_of_cell(ours, inquiry->cells);
    GString *label = g_string_new(first);
    if (comparison->theirs && comparison->theirs != ours) {
        g_autofree char *second = label_of_cell(comparison->theirs, inquiry->cells);
        g_string_append_printf(label, " against %s", second);
    }
    if (spec->slope_over)
        g_string_append(label, " and on");
    if (spec->reference == AGAINST_CURVE && comparison->theirs)
        g_string_append_printf(label, ", step %" G_GINT64_FORMAT, comparison->step);
    if (*spec->reach)
        g_string_append_printf(label, ", in %s to reach %s", spec->reach_in,
                               number_rounded(comparison->target, 6).text);
    return g_string_free(label, false);
}
