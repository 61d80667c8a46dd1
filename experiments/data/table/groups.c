#include "data/table/groups.h"

bool groups_resolve(const Cells *cells, const Input *input, GError **error) {
    Dataset *dataset = input->dataset;
    dataset->has_groups = input->label_groups || cells->group != NO_COLUMN;
    if (input->label_groups && cells->label == NO_COLUMN)
        return fail_input(error, "%s: it is read without a label, so that cannot be the group",
                          cells->name);
    if (input->label_groups)
        dataset_note(
            dataset,
            "the label groups the rows, so scores are on labels that were not learnt from");
    if (cells->group == NO_COLUMN)
        return true;
    dataset->schema.columns[cells->group].role = COLUMN_LEFT_OUT;
    const Words *words = &cells->columns[cells->group];
    for (guint i = 0; i < word_count(words); i++) {
        Word *word = word_at(words, i);
        const Word *bare = words_find(words, word->text, false) ?: word;
        word->value = word->is_missing ? NAN : (double)bare->index;
    }
    return true;
}

double *groups_values(const Cells *cells, const Input *input) {
    size_t column = input->label_groups ? cells->label : cells->group;
    double *values = column == NO_COLUMN ? NULL : g_new(double, cells->rows);
    for (size_t row = 0; values && row < cells->rows; row++)
        values[row] = cell_value(cells, row, column);
    return values;
}

void groups_number(Dataset *dataset, const double *values) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL); /* from 1 */
    dataset->groups = g_new(uint32_t, dataset->rows);
    guint count = 0;
    for (size_t row = 0; row < dataset->rows; row++) {
        double value = values[dataset_file_row(dataset, row)] + 0.0;
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, cell_key(value)));
        if (!number || isnan(value))
            g_hash_table_insert(numbers, cell_key(value), GUINT_TO_POINTER(number = ++count));
        dataset->groups[row] = number - 1;
    }
}
