#include "data/stream.h"

#include "data/block.h"
#include "data/column_types.h"
#include "data/encode.h"
#include "data/input_limits.h"
#include "data/label.h"
#include "data/levels.h"
#include "data/matching.h"

#include <math.h>

struct DataStream {
    const DataSource *source;
    ReadOptions options;
    guint part;
    Input *input;
    Schema *known;   /* the options', or `numbered` */
    Schema numbered; /* columns for a schema that has indices, when the file has columns */
    size_t *source_of, *feature_of;
    GPtrArray *levels; /* LevelIndex for each known column that has categories */
    Dataset *chunk, *summary;

    size_t missing, unknown_indices, unseen;
    char *first_unseen;
    bool noted_spellings;
};

void data_stream_free(DataStream *stream) {
    g_clear_pointer(&stream->input, input_free);
    schema_clear(&stream->numbered);
    g_ptr_array_unref(stream->levels);
    dataset_free(stream->chunk);
    dataset_free(stream->summary);
    g_free(stream->source_of);
    g_free(stream->feature_of);
    g_free(stream->first_unseen);
    g_free(stream);
}

static bool match_input(DataStream *stream, GError **error) {
    Input *input = stream->input;
    Schema *known = stream->known;
    size_t width = input->dataset->schema.width;
    for (size_t k = 0; !width && k < known->width; k++)
        if (known->columns[k].role == COLUMN_CATEGORY)
            return fail_input(error, "%s: LIBSVM text cannot give the categories in the model's %s",
                              input->lines->name, column_title(known, k).text);
    if (!width)
        return true;
    if (!known->width) {
        if (known->indices > width)
            return fail_input(error, "%s: it has %zu columns, but the model needs %zu",
                              input->lines->name, width, known->indices);
        schema_init(&stream->numbered, known->indices + 1);
        stream->numbered.columns[known->indices].role = COLUMN_LABEL;
        dataset_note(
            input->dataset,
            "the first %zu columns are taken for the model's features, and one more for the label",
            known->indices);
        known = stream->known = &stream->numbered;
    }
    g_clear_pointer(&stream->feature_of, g_free);
    g_free(stream->source_of);
    if (!(stream->source_of = match_columns(input, known, error)))
        return false;
    if (input->sparse)
        stream->feature_of = features_of_columns(known, stream->source_of, width);
    return true;
}

static bool open_part(DataStream *stream, GError **error) {
    g_clear_pointer(&stream->input, input_free);
    stream->input = input_open(stream->source, stream->part++, &stream->options, error);
    return stream->input && match_input(stream, error);
}

DataStream *data_stream_open(const DataSource *source, const ReadOptions *options, GError **error) {
    g_autoptr(DataStream) stream = g_new0(DataStream, 1);
    *stream =
        (DataStream){.source = source,
                     .options = *options,
                     .known = options->known,
                     .levels = g_ptr_array_new_with_free_func((GDestroyNotify)level_index_free),
                     .summary = dataset_new()};
    stream->options.keep_unlabelled = true;
    /* A file that is being learnt from is split into header and data as it was at first. */
    if (options->extend)
        stream->options.known = NULL;
    for (size_t k = 0; k < stream->known->width; k++) {
        GPtrArray *categories = stream->known->columns[k].categories;
        g_ptr_array_add(stream->levels, categories ? level_index_new(categories) : NULL);
    }
    if (source->missing) {
        fail_input(error, "%s", source->missing);
        return NULL;
    }
    return open_part(stream, error) ? g_steal_pointer(&stream) : NULL;
}

const char *data_stream_label_name(const DataStream *stream) {
    const Schema *schema = &stream->input->dataset->schema;
    if (!input_has_label(stream->input))
        return NULL;
    const char *name = schema->width ? schema->columns[schema_label(schema)].name : NULL;
    return name && *name ? name : "label";
}

/* A category that the schema lacks counts as missing. */
static bool translate_categories(DataStream *stream, Cells *cells, size_t known, GError **error) {
    size_t column = stream->source_of[known];
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    levels_assign(cells, column, names, stream->chunk);
    g_autofree uint32_t *levels =
        level_index_translate(stream->levels->pdata[known], names, stream->options.extend);
    ColumnTitle title = column_title(cells->schema, column);
    for (size_t row = 0; row < cells->rows; row++) {
        double *cell = cell_at(cells, row, column);
        if (isnan(*cell))
            continue;
        size_t own = (size_t)*cell;
        *cell = levels[own] == NO_CLASS ? NAN : (double)levels[own];
        cells->tallies[column].missing += isnan(*cell) != 0;
        if (isnan(*cell) && !stream->unseen++)
            stream->first_unseen =
                g_strdup_printf("'%s' in %s", excerpt(names->pdata[own]).text, title.text);
    }
    return stream->known->columns[known].categories->len <= MAX_CATEGORIES ||
           fail_input(error,
                      "%s: %s is over the limit of %d categories; leave it out with `ignore`",
                      cells->name, title.text, MAX_CATEGORIES);
}

static bool take_dense(DataStream *stream, Cells *cells, GError **error) {
    for (size_t k = 0; k < stream->known->width; k++) {
        ColumnRole role = stream->known->columns[k].role;
        size_t column = stream->source_of[k];
        if (role == COLUMN_CATEGORY && !translate_categories(stream, cells, k, error))
            return false;
        if (role == COLUMN_NUMBER && cells->tallies[column].words) {
            const Word *word = cells->tallies[column].words->pdata[0];
            return cells_refuse(cells, word->line, column, word->text,
                                "is not a plain, finite number, as those in training were; write "
                                "it like -1234.5, or leave it empty if it is unknown",
                                error);
        }
    }
    return encode_features(cells, stream->known, stream->source_of, stream->chunk, &stream->missing,
                           error);
}

static bool take_sparse(DataStream *stream, Block *block, GError **error) {
    Schema *known = stream->known;
    if (!known->width && stream->options.extend)
        block_widen_schema(block, known);
    Schema by_index = {.indices = schema_features(known),
                       .index_base = known->width ? 1 : known->index_base};
    for (size_t i = 0; !stream->feature_of && i < block->entries.count; i++)
        if (block->entries.indices[i] < by_index.index_base)
            return fail_input(error, "%s: index 0 occurs, but the model's indices count from 1",
                              block->cells->name);
    size_t dropped = block_move_entries(block, &by_index, stream->feature_of, true, stream->chunk,
                                        &stream->missing);
    stream->unknown_indices += stream->feature_of ? 0 : dropped;
    return true;
}

/* A label that is only shown or scored may be any word. */
static bool take_label(DataStream *stream, Block *block, GError **error) {
    LabelType type = stream->options.label_type;
    bool lenient = type == LABEL_CLASS && !stream->options.extend;
    return block->label == NO_COLUMN ||
           ((lenient || label_check_words(block->cells, block->label, type, error)) &&
            label_extract(block->cells, block->label, type, true, stream->chunk, error));
}

static void keep_notes(DataStream *stream, GPtrArray *notes) {
    for (guint i = 0; i < notes->len; i++)
        dataset_note(stream->summary, "%s", (char *)notes->pdata[i]);
    g_ptr_array_set_size(notes, 0);
}

static void note_totals(DataStream *stream) {
    note_missing_values(stream->summary, stream->missing - stream->unseen);
    if (stream->unseen)
        dataset_note(stream->summary,
                     "categories unseen in training count as missing values: %zu, such as %s",
                     stream->unseen, stream->first_unseen);
    if (stream->unknown_indices)
        dataset_note(stream->summary, "entries past the model's %zu features are ignored: %zu",
                     schema_features(stream->known), stream->unknown_indices);
}

static bool read_chunk(DataStream *stream, GError **error) {
    Input *input = stream->input;
    g_auto(Block) block = {0};
    if (!block_read(&block, input, BLOCK_VALUES, input->sparse ? 4 : schema_features(stream->known),
                    error))
        return false;
    keep_notes(stream, input->dataset->notes);
    if (!block.cells->rows)
        return true;
    if (input->ended && !input->sparse && !stream->options.extend &&
        last_row_holds_totals(block.cells))
        dataset_note(stream->summary,
                     "line %zu seems to hold totals, but is taken for a row like the others",
                     block.cells->last_line);
    stream->chunk = dataset_new();
    if (!take_label(stream, &block, error) ||
        !(input->sparse ? take_sparse(stream, &block, error)
                        : take_dense(stream, block.cells, error)))
        return false;
    if (!stream->noted_spellings && (stream->noted_spellings = stream->chunk->notes->len > 0))
        keep_notes(stream, stream->chunk->notes);
    return true;
}

bool data_stream_next(DataStream *stream, const Dataset **chunk, GError **error) {
    g_clear_pointer(&stream->chunk, dataset_free);
    while (!stream->chunk && (!stream->input->ended || stream->part < stream->source->paths->len))
        if ((stream->input->ended && !open_part(stream, error)) || !read_chunk(stream, error))
            return false;
    if (!(*chunk = stream->chunk))
        note_totals(stream);
    return true;
}

const Dataset *data_stream_summary(const DataStream *stream) {
    return stream->summary;
}
