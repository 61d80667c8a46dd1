#include "data/table/group_guess.h"

#include "data/table/column_types.h"
#include "data/table/label_agreement.h"
#include "data/table/names.h"

/* Scattered numbers that go with the label may also be measured once for each group. */
typedef enum { NO_GROUP, SCATTERED_NUMBERS, LIKELY_GROUP } Evidence;

typedef struct {
    size_t column, groups;
    const char *reason;
} Candidate;

static Evidence weigh(const LabelSample *sample, Candidate *candidate) {
    enum { MOST_ROWS_PER_REPEAT = 20 };
    const Cells *cells = sample->cells;
    size_t j = candidate->column;
    const Schema *schema = cells->columns[j].schema;
    const Column *column = &schema->columns[j];
    if (column->role == COLUMN_LABEL || column->role == COLUMN_LEFT_OUT || column->included)
        return NO_GROUP;
    /* A name is slower to match than a fraction is to find. */
    double first = cell_value(cells, 0, j);
    if (first > floor(first))
        return NO_GROUP;
    Agreement agreement = label_agreement(sample, j);
    bool is_identifier = name_says_identifier(column->name);
    bool is_named = is_identifier || name_says_subject(column->name);
    candidate->reason = is_identifier ? "it is an ID that repeats"
                        : agreement == AGREEMENT_NONE
                            ? "its name says so"
                            : "rows that share a value in it share their label";
    if (agreement == AGREEMENT_CLASSES || (agreement == AGREEMENT_NONE && !is_named))
        return NO_GROUP;
    if (!is_named && (agreement == AGREEMENT_MEASURED || name_says_quantity(column->name) ||
                      is_unnamed_index(schema, j)))
        return NO_GROUP;
    Profile profile = cells_profile(cells, j);
    candidate->groups = profile.distinct;
    if (!profile.whole || profile.distinct < FEWEST_GROUPS ||
        MOST_ROWS_PER_REPEAT * (profile.count - profile.distinct) < profile.count ||
        !column_may_group_rows(cells, j))
        return NO_GROUP;
    return is_named || profile.texts ||
                   profile.greatest - profile.least < 1.25 * (double)profile.distinct
               ? LIKELY_GROUP
               : SCATTERED_NUMBERS;
}

/* True if rows that share a value in `fine` share one in `coarse`. */
static bool nests(const Cells *cells, size_t fine, size_t coarse) {
    g_autoptr(GHashTable) outer = g_hash_table_new(NULL, NULL);
    for (size_t row = 0; row < cells->rows; row++) {
        if (cell_is_missing(cells, row, fine))
            continue;
        void *key = cell_key(*cell_at(cells, row, fine)), *known = NULL;
        void *own = cell_key(*cell_at(cells, row, coarse));
        if (g_hash_table_lookup_extended(outer, key, NULL, &known) && known != own)
            return false;
        g_hash_table_insert(outer, key, own);
    }
    return true;
}

/* Those with the best evidence. */
static GArray *find_candidates(const Cells *cells, LabelType type) {
    g_auto(LabelSample) sample = label_sample(cells, type);
    GArray *found = g_array_new(false, false, sizeof(Candidate));
    Evidence best = SCATTERED_NUMBERS;
    for (size_t j = 0; j < cells->width; j++) {
        Candidate candidate = {.column = j};
        Evidence evidence = weigh(&sample, &candidate);
        if (evidence > best)
            g_array_set_size(found, 0);
        best = MAX(best, evidence);
        if (evidence == best)
            g_array_append_val(found, candidate);
    }
    return found;
}

bool group_guess(Cells *cells, Input *input, LabelType type, GError **error) {
    if (input->options->group || cells->row_starts)
        return true;
    g_autoptr(GArray) found = find_candidates(cells, type);
    if (!found->len)
        return true;
    Schema *schema = &input->dataset->schema;
    const Candidate *first = &g_array_index(found, Candidate, 0), *end = first + found->len,
                    *coarsest = first;
    for (const Candidate *other = first; other < end; other++)
        if (other->groups < coarsest->groups)
            coarsest = other;
    ColumnTitle title = column_title(schema, coarsest->column);
    dataset_note(input->dataset,
                 "%s is taken for %zu groups, whose rows are never split, and is no feature: %s; "
                 "--include makes it a feature, and --group none turns grouping off",
                 title.text, coarsest->groups, coarsest->reason);
    for (const Candidate *other = first; other < end; other++) {
        if (other == coarsest)
            continue;
        ColumnTitle own = column_title(schema, other->column);
        if (!nests(cells, other->column, coarsest->column))
            return fail_input(error,
                              "%s: both %s and %s look like groups of rows that must not be split; "
                              "give --group %zu, --group %zu or --group none",
                              cells->name, title.text, own.text, coarsest->column + 1,
                              other->column + 1);
        schema->columns[other->column].role = COLUMN_LEFT_OUT;
        dataset_note(input->dataset,
                     "%s is left out: it holds groups within those; --include keeps it", own.text);
    }
    cells->group = input->group = coarsest->column;
    schema->columns[cells->group].role = COLUMN_CATEGORY;
    return true;
}
