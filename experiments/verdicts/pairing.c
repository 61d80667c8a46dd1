#include "verdicts/pairing.h"

#include "verdicts/metrics.h"

/* The repeats that the cells ?1 and ?2 both have. */
#define FROM_PAIRS " FROM slots AS a CROSS JOIN slots AS b ON b.cell = ?2 AND b.repeat = a.repeat"

void read_paired_samples(Samples *samples, Database *database, const StoredCell *ours,
                         const StoredCell *theirs, const char *metric) {
    static const char means[] =
        "SELECT y.value, x.value" FROM_PAIRS
        " CROSS JOIN measurements AS x ON (x.trial, x.metric) = (a.trial, ?3)"
        " CROSS JOIN measurements AS y ON (y.trial, y.metric) = (b.trial, ?3)"
        " WHERE a.cell = ?1 AND x.value NOT NULL AND y.value NOT NULL";
    static const char folds[] =
        "SELECT y.value, x.value, x.fold, x.test_rows, x.train_rows" FROM_PAIRS
        " CROSS JOIN fold_scores AS x ON (x.trial, x.metric) = (a.trial, ?3)"
        " CROSS JOIN fold_scores AS y ON (y.trial, y.metric, y.fold) = (b.trial, ?3, x.fold)"
        " WHERE a.cell = ?1";
    for (sqlite3_stmt *row = database_query(database, means, "iis", theirs->id, ours->id, metric);
         database_next(database, row);)
        g_array_append_vals(samples->values,
                            &(Sample){column_number(row, 0), column_number(row, 1)}, 1);
    samples->repeats = samples->values->len;
    samples->is_proportion = metric_is_proportion(metric);
    samples->is_positive = ours == theirs && metric_is_positive(metric);
    for (sqlite3_stmt *row = database_query(database, folds, "iis", theirs->id, ours->id, metric);
         database_next(database, row);) {
        g_array_append_vals(samples->fold_values,
                            &(Sample){column_number(row, 0), column_number(row, 1)}, 1);
        samples->folds = MAX(samples->folds, (size_t)sqlite3_column_int64(row, 2));
        samples->tested_rows += column_number(row, 3) / (double)samples->repeats;
        samples->test_to_train = column_number(row, 3) / column_number(row, 4);
    }
}

bool share_their_trials(Database *database, const StoredCell *first, const StoredCell *second) {
    return database_integer(database,
                            "SELECT min(a.trial = b.trial)" FROM_PAIRS " WHERE a.cell = ?1", "ii",
                            first->id, second->id);
}
