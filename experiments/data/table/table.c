/* Text is read on several threads because reading is a third of a whole `fit --method sgd`. */
#include "data/table/table.h"

#include "base/pipeline.h"
#include "base/text.h"
#include "data/formats/input.h"
#include "data/formats/label_file.h"

void table_free(Table *table) {
    g_clear_pointer(&table->labels, input_free);
    g_clear_pointer(&table->input, input_free);
    g_free(table);
}

/* Of two files in an archive, such as NumPy's X and y, the name tells which has the labels. */
static GStrv choose_members(DataFile data, const char *option) {
    g_autoptr(GPtrArray) names = option ? NULL : archive_members(data);
    for (guint i = 0; names && names->len == 2 && i < 2; i++)
        if (g_regex_match_simple("(^|/)(y|labels?|targets?|class(es)?)(\\.\\w+)?$", names->pdata[i],
                                 G_REGEX_CASELESS, 0))
            return g_strdupv((char *[]){names->pdata[!i], names->pdata[i], NULL});
    return option ? split_list(option) : NULL;
}

static bool join_labels(Table *table, DataFile data, DataFile labels, GError **error) {
    Input *input = table->input;
    Schema *schema = &input->dataset->schema;
    const char *name = labels.member ?: data_file_name(labels);
    if (input->options->label)
        return fail_input(error, "%s: the labels come from %s, so it takes no --label",
                          input->lines->name, name);
    if (!(table->labels = label_file_open(labels, data, input->options, input->dataset, error)))
        return false;
    if (schema->width) {
        Column label = {.name = g_strdup(schema_has_names(schema) ? "label" : NULL),
                        .role = COLUMN_LABEL};
        schema->columns = g_renew(Column, schema->columns, schema->width + 1);
        schema->columns[schema->width++] = label;
    }
    dataset_note(input->dataset, "the labels come from %s", name);
    return input->dataset->labels_apart = true;
}

Table *table_open(DataFile data, DataFile labels, const ReadOptions *options, GError **error) {
    g_autoptr(Table) table = g_new0(Table, 1);
    g_auto(GStrv) members = choose_members(data, options->member);
    data.member = members ? members[0] : NULL;
    if (members && members[1] && !labels.path && !options->label)
        labels = (DataFile){data.path, data.copy, members[1]};
    if (!(table->input = input_open(data, options, error)) ||
        (labels.path && !join_labels(table, data, labels, error)))
        return NULL;
    return g_steal_pointer(&table);
}

/* Adds the input's next row, or sets `ended`. Blank rows above it have labels too. */
static bool add_row(Input *input, Input *labels, Cells *cells, bool *ended, GError **error) {
    Row row;
    if ((*ended = !input->format->next(input, &row, &cells->entries)))
        return lines_check(input->lines, error);
    for (size_t i = 0; labels && !row.is_blank && i <= cells->blanks.held; i++)
        if (!label_file_next(labels, &row, error))
            return false;
    return cells_add_row(cells, &row, error);
}

/* The threads take turns to set aside the lines of some rows, which includes unpacking them. Each
 * then reads its piece as an input of its own, and they take turns again to append the rows. */
typedef struct {
    Table *table;
    Cells *cells;
    size_t room, row_values, piece_bytes;
    GError **error;
} Reading;

typedef struct {
    Input input;
    Cells *cells;
    GError *error;
} Piece;

static bool take_lines(void *context, void *pointer) {
    Reading *reading = context;
    Piece *piece = pointer;
    Table *table = reading->table;
    Input *input = table->input;
    if (table->ended || !reading->room)
        return false;
    if (!piece->cells) {
        piece->input = *input;
        piece->input.state = NULL;
        piece->input.lines = lines_new_piece(input->lines);
        piece->cells = cells_new(input, table->numbers.decimal);
    }
    Lines *lines = piece->input.lines;
    lines_start_piece(lines, input->lines);
    while (!table->ended && reading->room && lines->end < reading->piece_bytes) {
        size_t entries = 0;
        table->ended = !input->format->set_aside(input, lines, &entries);
        reading->room -= MIN(reading->room, reading->row_values + entries);
    }
    return true;
}

static void read_piece(void *context G_GNUC_UNUSED, void *pointer) {
    Piece *piece = pointer;
    for (bool ended = false;
         !ended && add_row(&piece->input, NULL, piece->cells, &ended, &piece->error);)
        continue;
}

static bool append_piece(void *context, void *pointer) {
    Reading *reading = context;
    Piece *piece = pointer;
    if (!piece->error)
        return cells_append(reading->cells, piece->cells, reading->error);
    g_propagate_error(reading->error, g_steal_pointer(&piece->error));
    return false;
}

static void clear_piece(void *pointer) {
    Piece *piece = pointer;
    if (piece->input.state)
        piece->input.format->close(piece->input.state);
    g_clear_pointer(&piece->input.lines, lines_free);
    g_clear_pointer(&piece->cells, cells_free);
    g_clear_error(&piece->error);
}

Cells *table_read(Table *table, size_t most_values, size_t row_values, GError **error) {
    static const Pipeline pipeline = {sizeof(Piece), take_lines, read_piece, append_piece,
                                      clear_piece};
    Input *input = table->input;
    if (!table->rows)
        table->numbers = number_style(input);
    g_autoptr(Cells) cells = cells_new(input, table->numbers.decimal);
    cells->blanks = table->blanks;
    if (table->labels)
        cells->columns[cells->width - 1].file = table->labels->lines->name;
    /* A piece should stay in the cache, and hold enough rows to be worth merging each column. */
    size_t bytes = input->options->piece_bytes ?: CLAMP(64 * cells->width, 1 << 18, 1 << 22);
    bool may_share = input->format->set_aside && !table->labels && pipeline_threads() > 1;
    row_values = MAX(row_values, cells->width);
    for (size_t values; !table->ended &&
                        (values = cells->rows * row_values + cells->entries.count) < most_values;) {
        /* A small file ends before any thread starts. The first row takes it past the header. */
        size_t room = most_values - values;
        if (!(may_share && cells->rows && input->lines->offset > 2 * bytes && room > bytes / 4
                  ? pipeline_run(&pipeline,
                                 &(Reading){table, cells, room, row_values, bytes, error}, room)
                  : add_row(input, table->labels, cells, &table->ended, error)))
            return NULL;
    }
    table->blanks = cells->blanks;
    table->rows += cells->rows;
    table->fractions += cells->fractions;
    numbers_mark_missing(cells);
    if (!table->rows)
        fail_input(error, "%s: there are no rows of data", cells->name);
    return table->rows && lines_check(input->lines, error) ? g_steal_pointer(&cells) : NULL;
}

void table_note(const Table *table) {
    Dataset *notes = table->input->dataset;
    const BlankRows *blanks = &table->blanks;
    if (blanks->kept)
        dataset_note(notes,
                     "rows of separators alone are not learnt from, but keep their place among "
                     "the rows: %zu, from line %zu",
                     blanks->kept, blanks->kept_line);
    if (blanks->held && table->ended)
        dataset_note(notes,
                     "rows of separators alone at the end are passed over: %zu, from line %zu",
                     blanks->held, blanks->held_line);
    if (table->numbers.has_thousands)
        dataset_note(notes, "%s in numbers stand between thousands",
                     table->numbers.decimal == '.' ? "commas" : "points");
    if (table->numbers.decimal == ',' && table->fractions)
        dataset_note(notes, "commas in numbers are decimal commas");
}
