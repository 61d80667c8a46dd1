#include "common/outcome.h"

#include <math.h>

Outcome outcome_new(void) {
    return (Outcome){TRIAL_OK, g_string_new(NULL), g_array_new(false, true, sizeof(Record))};
}

void outcome_clear(Outcome *outcome) {
    g_string_free(outcome->message, true);
    g_array_unref(outcome->records);
}

static void add(Outcome *outcome, Record record, const char *name) {
    g_strlcpy(record.name, name, sizeof record.name);
    g_array_append_val(outcome->records, record);
}

void outcome_add_remark(Outcome *outcome, const char *remark) {
    g_auto(GStrv) made = g_strsplit(outcome->message->str, "; ", 0);
    if (!g_strv_contains((const char *const *)made, remark))
        g_string_append_printf(outcome->message, "%s%s", *made ? "; " : "", remark);
}

void outcome_add_metric(Outcome *outcome, const char *metric, double value) {
    for (guint i = 0; i < outcome->records->len; i++) {
        Record *record = &g_array_index(outcome->records, Record, i);
        if (record->type == RECORD_METRIC && g_str_equal(record->name, metric)) {
            record->values[0] += value;
            return;
        }
    }
    add(outcome, (Record){.type = RECORD_METRIC, .values = {value}}, metric);
}

void outcome_add_curve_point(Outcome *outcome, const char *metric, size_t step, double seconds,
                             double value) {
    add(outcome, (Record){.type = RECORD_CURVE, .index = (int64_t)step, .values = {value, seconds}},
        metric);
}

void outcome_add_fold_score(Outcome *outcome, const char *metric, size_t fold, double value,
                            size_t test_rows, size_t train_rows) {
    add(outcome,
        (Record){.type = RECORD_FOLD,
                 .index = (int64_t)fold,
                 .values = {value, (double)test_rows, (double)train_rows}},
        metric);
}

void outcome_add_shape(Outcome *outcome, const char *shape, const double *points, size_t count,
                       size_t dim) {
    for (size_t i = 0; i < count; i++) {
        const double *point = points + i * dim;
        Record record = {.type = RECORD_SHAPE,
                         .index = (int64_t)i,
                         .values = {point[0], point[1], dim > 2 ? point[2] : NAN}};
        if (isfinite(point[0] + point[1] + point[dim - 1]))
            add(outcome, record, shape);
    }
}

void outcome_spoil(Outcome *outcome, TrialStatus status, const char *message,
                   const char *const *metrics) {
    outcome->status = status;
    g_string_assign(outcome->message, message);
    /* The curve so far stays: it shows how the trial went wrong. */
    for (guint i = outcome->records->len; i-- > 0;)
        if (g_array_index(outcome->records, Record, i).type != RECORD_CURVE)
            g_array_remove_index(outcome->records, i);
    for (; *metrics; metrics++)
        outcome_add_metric(outcome, *metrics, NAN);
}

const char *trial_status_name(TrialStatus status) {
    static const char *const names[] = {"ok", "diverged", "failed"};
    return names[status];
}
