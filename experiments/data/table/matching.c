#include "data/table/matching.h"

#include "data/table/names.h"
#include "data/table/roles.h"
#include "text/field.h"

typedef struct {
    const Schema *known;
    Schema file; /* without the column that a file of labels gives */
    size_t *source;
    bool *taken; /* for each of the file's columns */
    Dataset *notes;
    bool is_training_file;
} Match;

static void pair_up(Match *match, size_t known, size_t column) {
    match->source[known] = column;
    match->taken[column] = true;
}

static bool is_extra(const Match *match, size_t column) {
    return !match->taken[column] && match->file.columns[column].role != COLUMN_LEFT_OUT;
}

/* Columns that share a name are paired in their order. */
static void pair_names(Match *match, char *(*key_of)(const char *)) {
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (size_t j = 0; j < match->file.width; j++) {
        g_autofree char *key = key_of(match->file.columns[j].name);
        GQueue *queue = g_hash_table_lookup(waiting, key);
        if (!queue)
            g_hash_table_insert(waiting, g_steal_pointer(&key), queue = g_queue_new());
        if (is_extra(match, j))
            g_queue_push_tail(queue, GSIZE_TO_POINTER(j));
    }
    for (size_t k = 0; k < match->known->width; k++) {
        g_autofree char *key = key_of(match->known->columns[k].name);
        GQueue *queue = g_hash_table_lookup(waiting, key);
        if (match->source[k] == NO_COLUMN && queue && queue->length)
            pair_up(match, k, GPOINTER_TO_SIZE(g_queue_pop_head(queue)));
    }
}

static bool match_by_name(Match *match, GError **error) {
    pair_names(match, g_strdup);
    pair_names(match, spelling_key);
    g_autoptr(GHashTable) needed = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t k = 0; k < match->known->width; k++) {
        const Column *column = &match->known->columns[k];
        if (!column_features(column))
            continue;
        if (match->source[k] == NO_COLUMN)
            return fail_input(
                error,
                "the model needs a column '%s', which the header lacks or --ignore leaves out",
                excerpt(column->name).text);
        g_hash_table_add(needed, column->name);
    }
    for (size_t j = 0; j < match->file.width; j++)
        if (is_extra(match, j) && g_hash_table_contains(needed, match->file.columns[j].name))
            return fail_input(error, "%s repeats a name, so it is unclear which the model needs",
                              column_title(&match->file, j).text);
    return true;
}

typedef struct {
    bool label, unused;
    const char *words;
} Layout;

static bool is_in_layout(const Column *column, Layout layout) {
    return column->role == COLUMN_LABEL ? layout.label
                                        : column->role != COLUMN_LEFT_OUT || layout.unused;
}

static size_t layout_width(const Schema *known, Layout layout) {
    size_t width = 0;
    for (size_t k = 0; k < known->width; k++)
        width += is_in_layout(&known->columns[k], layout);
    return width;
}

/* The columns that the user ignores stand for unused ones or, if not `with_ignored`, for none. */
static bool fits_layout(Match *match, Layout layout, bool with_ignored) {
    const Column *known = match->known->columns, *own = match->file.columns;
    size_t j = 0, width = match->file.width;
    for (size_t k = 0; k <= match->known->width; k++) {
        while (!with_ignored && j < width && own[j].role == COLUMN_LEFT_OUT)
            j++;
        if (k == match->known->width)
            break;
        match->source[k] = is_in_layout(&known[k], layout) ? j++ : NO_COLUMN;
        if (j > width || (match->source[k] != NO_COLUMN && own[j - 1].role == COLUMN_LEFT_OUT &&
                          known[k].role != COLUMN_LEFT_OUT))
            return false;
    }
    return j == width;
}

static void leave_out_index(Match *match) {
    for (size_t j = 0; j < match->file.width; j++)
        if (is_extra(match, j) && !match->file.columns[j].included &&
            is_unnamed_index(&match->file, j)) {
            match->file.columns[j].role = COLUMN_LEFT_OUT;
            dataset_note(match->notes, "%s is left out: it is an unnamed index; --include keeps it",
                         column_title(&match->file, j).text);
        }
}

static bool match_by_position(Match *match, GError **error) {
    static const Layout layouts[] = {
        {true, true, ""},
        {false, true, ", without its label"},
        {true, false, ", without those that it left out"},
        {false, false, ", without its label and those that it left out"}};
    const Schema *known = match->known;
    leave_out_index(match);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(layouts); i++) {
        const Layout *layout = &layouts[i % G_N_ELEMENTS(layouts)];
        if (!fits_layout(match, *layout, i < G_N_ELEMENTS(layouts)))
            continue;
        for (size_t k = 0; k < known->width; k++)
            if (match->source[k] != NO_COLUMN)
                match->taken[match->source[k]] = true;
        bool has_unused = layout_width(known, layouts[2]) < known->width;
        bool may_surprise = schema_has_names(known) || schema_has_names(&match->file) ||
                            (has_unused && layout > layouts);
        if (may_surprise && !match->is_training_file)
            dataset_note(match->notes,
                         "the columns are taken to be in the order of the model's training file%s",
                         layout->words);
        return true;
    }
    size_t width = 0;
    for (size_t j = 0; j < match->file.width; j++)
        width += is_extra(match, j);
    return fail_input(error, "it has %zu column%s, but the model needs %zu%s", width,
                      width == 1 ? "" : "s", layout_width(known, layouts[1]),
                      schema_label(known) == NO_COLUMN ? "" : ", or one more with the label");
}

static void note_extra_columns(const Match *match) {
    size_t extra = 0, first = 0;
    for (size_t j = 0; j < match->file.width; j++)
        if (is_extra(match, j) && !extra++)
            first = j;
    ColumnTitle title = column_title(&match->file, first);
    if (extra == 1)
        dataset_note(match->notes, "%s is ignored: the model does not have it", title.text);
    else if (extra)
        dataset_note(match->notes, "%s and %zu more are ignored: the model does not have them",
                     title.text, extra - 1);
}

/* The model decides what a column holds, and an option may only agree with it. */
static bool check_included(const Match *match, size_t column, ColumnRole role, GError **error) {
    const Column *own = &match->file.columns[column];
    return !own->included || role == COLUMN_LABEL || role == own->role ||
           (role == COLUMN_CATEGORY && own->declared == UNDECLARED) ||
           fail_input(error, "%s is %s in the model, so it cannot be read otherwise",
                      column_title(&match->file, column).text,
                      role == COLUMN_LEFT_OUT ? "unused"
                      : role == COLUMN_NUMBER ? "numeric"
                                              : "categorical");
}

static bool assign_roles(Match *match, const Input *input, GError **error) {
    const char *label = input->options->extend ? NULL : input->options->label;
    size_t width = match->file.width, chosen = NO_COLUMN;
    if (label && !g_str_equal(label, "none") && !schema_find(&match->file, label, &chosen, error))
        return false;
    g_autofree ColumnRole *roles = g_new(ColumnRole, width);
    for (size_t j = 0; j < width; j++)
        roles[j] = COLUMN_LEFT_OUT;
    for (size_t k = 0; k < match->known->width; k++) {
        ColumnRole role = match->known->columns[k].role;
        if (match->source[k] != NO_COLUMN &&
            !(role == COLUMN_LABEL && (input->dataset->labels_apart || label)))
            roles[match->source[k]] = role;
    }
    if (chosen != NO_COLUMN) {
        if (roles[chosen] != COLUMN_LEFT_OUT)
            return fail_input(error, "%s cannot be the label: the model takes it for a feature",
                              column_title(&match->file, chosen).text);
        roles[chosen] = COLUMN_LABEL;
        match->taken[chosen] = true;
    }
    note_extra_columns(match);
    for (size_t j = 0; j < width; j++) {
        if (!match->is_training_file && !check_included(match, j, roles[j], error))
            return false;
        match->file.columns[j].role = roles[j];
    }
    return true;
}

size_t *match_columns(Input *input, const Schema *known, GError **error) {
    g_autofree size_t *source = g_new(size_t, known->width);
    g_autofree bool *taken = g_new0(bool, input->dataset->schema.width);
    Match match = {known, input->dataset->schema, source,
                   taken, input->dataset,         input->options->extend};
    match.file.width -= input->dataset->labels_apart;
    for (size_t k = 0; k < known->width; k++)
        source[k] = NO_COLUMN;
    bool named = schema_has_names(known) && schema_has_names(&match.file);
    if (!roles_from_options(input, error) ||
        !(named ? match_by_name : match_by_position)(&match, error) ||
        !assign_roles(&match, input, error)) {
        g_prefix_error(error, "%s: ", input->lines->name);
        return NULL;
    }
    roles_settle_storage(input);
    return g_steal_pointer(&source);
}
