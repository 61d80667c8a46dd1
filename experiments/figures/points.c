#include "figures/points.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

GHashTable *points_read_means(Database *database, const char *experiment, const char *metric) {
    static const char sql[] = "SELECT cell, mean, ci_low, ci_high, n FROM cell_summary"
                              " WHERE experiment = ? AND metric = ?";
    GHashTable *means = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    for (sqlite3_stmt *row = database_query(database, sql, "ss", experiment, metric);
         database_next(database, row);) {
        int64_t cell = sqlite3_column_int64(row, 0);
        Point mean = {.x = NAN,
                      .y = column_number(row, 1),
                      .z = NAN,
                      .low = column_number(row, 2),
                      .high = column_number(row, 3),
                      .n = sqlite3_column_int(row, 4)};
        g_hash_table_insert(means, g_memdup2(&cell, sizeof cell), g_memdup2(&mean, sizeof mean));
    }
    return means;
}

void points_read_shape(Database *database, const StoredCell *cell, const char *shape,
                       GArray *points) {
    static const char sql[] = "SELECT x, y, z FROM slots CROSS JOIN shape_points USING (trial)"
                              " WHERE cell = ? AND repeat = 1 AND shape = ? ORDER BY position";
    for (sqlite3_stmt *row = database_query(database, sql, "is", cell->id, shape);
         database_next(database, row);) {
        Point point = {column_number(row, 0),
                       column_number(row, 1),
                       column_number(row, 2),
                       NAN,
                       NAN,
                       1,
                       cell,
                       NULL};
        g_array_append_val(points, point);
    }
}

static int compare_naturally(const void *first, const void *second) {
    return strverscmp(*(char *const *)first, *(char *const *)second);
}

GPtrArray *points_labelled_shapes(Database *database, const char *experiment, const char *shape) {
    static const char sql[] =
        "SELECT DISTINCT shape FROM latest_trials CROSS JOIN shape_points USING (trial)"
        " WHERE experiment = ? AND repeat = 1 AND instr(shape, ? || ': ') = 1";
    GPtrArray *names = g_ptr_array_new();
    for (sqlite3_stmt *row = database_query(database, sql, "ss", experiment, shape);
         database_next(database, row);)
        g_ptr_array_add(names, (char *)g_intern_string(column_text(row, 0)));
    g_ptr_array_sort(names, compare_naturally);
    return names;
}

typedef struct {
    int64_t step;
    double seconds, value;
} Sample;

/* One repeat's samples are [first, end), and those before `next` have been passed. */
typedef struct {
    guint first, next, end;
} Repeat;

typedef struct {
    GArray *samples, *repeats;
} Curves;

static void read_curves(Database *database, const StoredCell *cell, const char *metric,
                        Curves *curves) {
    static const char sql[] =
        "SELECT repeat, step, seconds, value FROM slots CROSS JOIN trials ON id = slots.trial"
        " CROSS JOIN curve_points ON curve_points.trial = slots.trial"
        " WHERE cell = ? AND status = 'ok' AND metric = ? ORDER BY repeat, step";
    int64_t current = 0;
    for (sqlite3_stmt *row = database_query(database, sql, "is", cell->id, metric);
         database_next(database, row);) {
        if (!curves->repeats->len || sqlite3_column_int64(row, 0) != current) {
            current = sqlite3_column_int64(row, 0);
            Repeat repeat = {curves->samples->len, curves->samples->len, curves->samples->len};
            g_array_append_val(curves->repeats, repeat);
        }
        Sample sample = {sqlite3_column_int64(row, 1), column_number(row, 2),
                         column_number(row, 3)};
        g_array_append_val(curves->samples, sample);
        g_array_index(curves->repeats, Repeat, curves->repeats->len - 1).end++;
    }
}

/* Moves on to the next step of the common grid, or to the very last step; false after that.
 * A step at which repeats only end is passed over, as the others have no value there. */
static bool advance(Curves *curves, int64_t *step) {
    const Sample *samples = (const Sample *)curves->samples->data;
    Repeat *repeats = (Repeat *)curves->repeats->data;
    int64_t next_on_grid = INT64_MAX, last = INT64_MIN;
    for (guint i = 0; i < curves->repeats->len; i++) {
        if (repeats[i].next + 1 < repeats[i].end)
            next_on_grid = MIN(next_on_grid, samples[repeats[i].next].step);
        if (repeats[i].next < repeats[i].end)
            last = MAX(last, samples[repeats[i].end - 1].step);
    }
    *step = MIN(next_on_grid, last);
    for (guint i = 0; i < curves->repeats->len; i++)
        while (repeats[i].next < repeats[i].end && samples[repeats[i].next].step <= *step)
            repeats[i].next++;
    return last != INT64_MIN;
}

/* The mean of each repeat's latest sample, with seconds as x. Returns its standard error. */
static double average_latest(const Curves *curves, Point *mean) {
    double squares = 0;
    for (guint i = 0; i < curves->repeats->len; i++) {
        const Repeat *repeat = &g_array_index(curves->repeats, Repeat, i);
        if (repeat->next == repeat->first)
            continue;
        /* Welford's update, which does not cancel when the spread is small. */
        const Sample *sample = &g_array_index(curves->samples, Sample, repeat->next - 1);
        double deviation = sample->value - mean->y;
        mean->n++;
        mean->x += (sample->seconds - mean->x) / mean->n;
        mean->y += deviation / mean->n;
        squares += deviation * (sample->value - mean->y);
    }
    return mean->n > 1 ? sqrt(squares / (mean->n - 1) / mean->n) : NAN;
}

static double student_quantile(Database *database, int64_t freedom) {
    static const char sql[] = "SELECT quantile FROM student_t WHERE freedom = min(?, 1000)";
    double quantile = NAN;
    for (sqlite3_stmt *row = database_query(database, sql, "i", freedom);
         database_next(database, row);)
        quantile = column_number(row, 0);
    return quantile;
}

/* Drops the points of a long curve that neither a linear nor a log axis could tell apart, but
 * none that is missing: its gap must show. */
static void thin(GArray *points, guint first) {
    enum { LINEAR_RESOLUTION = 1000, LOG_RESOLUTION = 100 };
    Point *curve = &g_array_index(points, Point, first);
    guint count = points->len - first, kept = 0, due = 0;
    for (guint i = 0; i < count; i++) {
        if (i < due && i + 1 < count && isfinite(curve[i].y))
            continue;
        curve[kept++] = curve[i];
        due = i + MIN(count / LINEAR_RESOLUTION, i / LOG_RESOLUTION);
    }
    g_array_set_size(points, first + kept);
}

void points_read_curve(Database *database, const StoredCell *cell, const char *metric,
                       bool against_seconds, GArray *points) {
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(Sample));
    g_autoptr(GArray) repeats = g_array_new(false, false, sizeof(Repeat));
    Curves curves = {samples, repeats};
    read_curves(database, cell, metric, &curves);
    guint first = points->len;
    int quantile_n = 0;
    double quantile = NAN;
    for (int64_t step = 0; advance(&curves, &step);) {
        Point mean = {.z = NAN, .cell = cell};
        double standard_error = average_latest(&curves, &mean);
        if (mean.n != quantile_n) {
            quantile_n = mean.n;
            quantile = student_quantile(database, mean.n - 1);
        }
        mean.x = against_seconds ? mean.x : (double)step;
        mean.low = mean.y - quantile * standard_error;
        mean.high = mean.y + quantile * standard_error;
        g_array_append_val(points, mean);
    }
    if (points->len > first)
        thin(points, first);
}
