#include "diff/results.h"

#include "base/text.h"
#include "diff/matching.h"
#include "store/focus.h"
#include "verdicts/claims.h"
#include "verdicts/pairing.h"
#include "verdicts/table.h"

#include <math.h>

typedef struct {
    GPtrArray *cells, *judgements;
} Side;

static void side_clear(Side *side) {
    g_clear_pointer(&side->cells, g_ptr_array_unref);
    g_clear_pointer(&side->judgements, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, side_clear)

static bool read_side(Side *side, Database *database, int64_t run, GError **error) {
    focus_on_run(database, run);
    g_autofree char *experiment =
        database_text(database, "SELECT experiment FROM runs WHERE id = ?", "i", run);
    side->cells = cells_read(database, experiment);
    side->judgements = claims_judge(database, experiment, error);
    return side->judgements != NULL;
}

static void put_interval(TextTable *table, Interval interval) {
    if (isnan(interval.low))
        text_table_put(table, "-");
    else
        text_table_add(table, "[%s, %s]", number_rounded(interval.low, 3).text,
                       number_rounded(interval.high, 3).text);
}

static void put_number(TextTable *table, double value) {
    text_table_put(table, isnan(value) ? "-" : number_rounded(value, 4).text);
}

static void add_metrics(TextTable *table, Database *database, const Match *match) {
    static const char sql[] =
        "SELECT metric FROM slots CROSS JOIN measurements USING (trial) WHERE cell IN (?1, ?2)"
        " GROUP BY metric HAVING count(DISTINCT cell) = 2"
        " ORDER BY metric IN ('converged', 'iterations') OR metric LIKE '%seconds', metric";
    for (sqlite3_stmt *row =
             database_query(database, sql, "ii", match->before->id, match->after->id);
         database_next(database, row);) {
        g_auto(Samples) samples = samples_new();
        read_paired_samples(&samples, database, match->after, match->before, column_text(row, 0));
        Interval change = interval_of(&samples, OF_DIFFERENCE, ON_SAMPLE, 0.025);
        text_table_put(table, match->label);
        text_table_put(table, column_text(row, 0));
        text_table_add(table, "%zu", samples.repeats);
        put_number(table, change.reference);
        put_number(table, change.reference + change.estimate);
        put_number(table, change.estimate);
        put_interval(table, change);
        put_interval(table, samples.folds ? interval_of(&samples, OF_DIFFERENCE, ON_NEW_DATA, 0.025)
                                          : (Interval){.low = NAN});
    }
}

/* The means cover only the repeats that have a value in both runs, so the others are named. */
static void note_unpaired(GString *notes, const Match *match) {
    const StoredCell *a = match->before, *b = match->after;
    if (a->failed || b->failed)
        g_string_append_printf(notes,
                               "%s: %d of %d trials diverged or failed before, and %d of %d after; "
                               "the table leaves those repeats out\n",
                               match->label, a->failed, a->ended, b->failed, b->ended);
    if (a->ended < a->planned || b->ended < b->planned)
        g_string_append_printf(notes, "%s: %d trials have not run before, and %d after\n",
                               match->label, a->planned - a->ended, b->planned - b->ended);
}

static void print_settings(Database *database, const Side *before, const Side *after,
                           FILE *stream) {
    g_autoptr(GArray) matches = match_cells(before->cells, after->cells);
    g_autoptr(TextTable) table =
        text_table_with((const char *[]){"setting", "metric", "pairs", "before", "after", "change",
                                         "95% interval", "on new data", NULL});
    g_autoptr(GString) notes = g_string_new(NULL);
    guint unchanged = 0;
    for (guint i = 0; i < matches->len; i++) {
        const Match *match = &g_array_index(matches, Match, i);
        if (share_their_trials(database, match->before, match->after)) {
            unchanged++;
            continue;
        }
        add_metrics(table, database, match);
        note_unpaired(notes, match);
    }
    fprintf(stream,
            "\nSettings: %u in both runs, %u in the first alone and %u in the second alone. "
            "%u share their trials, and so have not changed.\n",
            matches->len, before->cells->len - matches->len, after->cells->len - matches->len,
            unchanged);
    if (text_table_rows(table))
        text_table_print(table, stream);
    fputs(notes->str, stream);
}

static const Judgement *counterpart(const GPtrArray *judgements, const Judgement *of) {
    for (guint i = 0; i < judgements->len; i++) {
        const Judgement *other = judgements->pdata[i];
        if (g_str_equal(other->claim, of->claim) && g_strcmp0(other->stand_in, of->stand_in) == 0)
            return other;
    }
    return NULL;
}

static void put_verdict(TextTable *table, const Judgement *judgement) {
    g_autofree char *estimate = judgement ? reading_estimate(judgement->found) : NULL;
    if (judgement)
        text_table_add(table, "%s%s%s", verdict_name(judgement->found.verdict),
                       *estimate ? ", " : "", estimate);
    else
        text_table_put(table, "absent");
}

static void add_if_moved(TextTable *table, const Judgement *before, const Judgement *after) {
    if (before && after && before->found.verdict == after->found.verdict)
        return;
    const Judgement *either = before ? before : after;
    text_table_add(table, "%s%s%s", either->claim, either->stand_in ? " on " : "",
                   either->stand_in ? either->stand_in : "");
    put_verdict(table, before);
    put_verdict(table, after);
}

static void print_verdicts(const GPtrArray *before, const GPtrArray *after, FILE *stream) {
    g_autoptr(TextTable) table =
        text_table_with((const char *[]){"claim", "before", "after", NULL});
    for (guint i = 0; i < before->len; i++)
        add_if_moved(table, before->pdata[i], counterpart(after, before->pdata[i]));
    for (guint i = 0; i < after->len; i++)
        if (!counterpart(before, after->pdata[i]))
            add_if_moved(table, NULL, after->pdata[i]);
    if (before->len + after->len)
        fprintf(stream, "\nVerdicts: %u moved.\n", text_table_rows(table));
    if (text_table_rows(table))
        text_table_print(table, stream);
}

bool diff_results(Database *database, int64_t before, int64_t after, FILE *stream, GError **error) {
    g_auto(Side) first = {0};
    g_auto(Side) second = {0};
    if (!read_side(&first, database, before, error) || !read_side(&second, database, after, error))
        return false;
    print_settings(database, &first, &second, stream);
    print_verdicts(first.judgements, second.judgements, stream);
    return database_check(database, error);
}
