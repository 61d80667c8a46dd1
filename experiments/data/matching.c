#include "data/matching.h"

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

/* Columns that share a name are paired in their order. */
static void pair_names(Match *match, char *(*key_of)(const char *)) {
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (size_t j = 0; j < match->file.width; j++) {
        g_autofree char *key = key_of(match->file.columns[j].name);
        GQueue *queue = g_hash_table_lookup(waiting, key);
        if (!queue)
            g_hash_table_insert(waiting, g_steal_pointer(&key), queue = g_queue_new());
        if (!match->taken[j])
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
            return fail_input(error, "the model needs a column '%s', which the header lacks",
                              excerpt(column->name).text);
        g_hash_table_add(needed, column->name);
    }
    for (size_t j = 0; j < match->file.width; j++)
        if (!match->taken[j] && g_hash_table_contains(needed, match->file.columns[j].name))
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

static bool match_by_position(Match *match, GError **error) {
    static const Layout layouts[] = {
        {true, true, ""},
        {false, true, ", without its label"},
        {true, false, ", without those that it left out"},
        {false, false, ", without its label and those that it left out"}};
    const Schema *known = match->known;
    for (const Layout *layout = layouts; layout < layouts + G_N_ELEMENTS(layouts); layout++) {
        if (layout_width(known, *layout) != match->file.width)
            continue;
        for (size_t k = 0, j = 0; k < known->width; k++)
            if (is_in_layout(&known->columns[k], *layout))
                pair_up(match, k, j++);
        bool has_unused = layout_width(known, layouts[2]) < known->width;
        bool may_surprise = schema_has_names(known) || schema_has_names(&match->file) ||
                            (has_unused && layout > layouts);
        if (may_surprise && !match->is_training_file)
            dataset_note(match->notes,
                         "the columns are taken to be in the order of the model's training file%s",
                         layout->words);
        return true;
    }
    return fail_input(error, "it has %zu column%s, but the model needs %zu%s", match->file.width,
                      match->file.width > 1 ? "s" : "", layout_width(known, layouts[1]),
                      schema_label(known) == NO_COLUMN ? "" : ", or one more with the label");
}

static void note_extra_columns(const Match *match) {
    size_t extra = 0, first = 0;
    for (size_t j = 0; j < match->file.width; j++)
        if (!match->taken[j] && !extra++)
            first = j;
    ColumnTitle title = column_title(&match->file, first);
    if (extra == 1)
        dataset_note(match->notes, "%s is ignored: the model does not have it", title.text);
    else if (extra)
        dataset_note(match->notes, "%s and %zu more are ignored: the model does not have them",
                     title.text, extra - 1);
}

static bool assign_roles(Match *match, const Input *input, GError **error) {
    Column *columns = match->file.columns;
    const char *label = input->options->extend ? NULL : input->options->label;
    for (size_t j = 0; j < match->file.width; j++)
        columns[j].role = COLUMN_LEFT_OUT;
    for (size_t k = 0; k < match->known->width; k++) {
        ColumnRole role = match->known->columns[k].role;
        if (match->source[k] != NO_COLUMN && !(role == COLUMN_LABEL && (input->labels || label)))
            columns[match->source[k]].role = role;
    }
    size_t chosen = 0;
    if (!label || g_str_equal(label, "none"))
        return true;
    if (!schema_find(&match->file, label, &chosen, error))
        return false;
    if (columns[chosen].role != COLUMN_LEFT_OUT)
        return fail_input(error, "%s cannot be the label: the model takes it for a feature",
                          column_title(&match->file, chosen).text);
    columns[chosen].role = COLUMN_LABEL;
    match->taken[chosen] = true;
    return true;
}

size_t *match_columns(Input *input, const Schema *known, GError **error) {
    g_autofree size_t *source = g_new(size_t, known->width);
    g_autofree bool *taken = g_new0(bool, input->dataset->schema.width);
    Match match = {known, input->dataset->schema, source,
                   taken, input->dataset,         input->options->extend};
    match.file.width -= input->labels != NULL;
    for (size_t k = 0; k < known->width; k++)
        source[k] = NO_COLUMN;
    bool named = schema_has_names(known) && schema_has_names(&match.file);
    if (!(named ? match_by_name : match_by_position)(&match, error) ||
        !assign_roles(&match, input, error)) {
        g_prefix_error(error, "%s: ", input->lines->name);
        return NULL;
    }
    note_extra_columns(&match);
    input_settle_storage(input);
    return g_steal_pointer(&source);
}
