#include "data/stream.h"

#include "data/table/column_types.h"
#include "data/table/encode.h"
#include "data/table/levels.h"
#include "data/table/matching.h"
#include "data/table/table.h"

#include <math.h>

/* Of the classes, or of a column of categories. */
typedef struct {
    LevelIndex *index;
    Words seen; /* in all chunks, if the schema is being extended */
} Levels;

struct DataStream {
    const DataSource *source;
    ReadOptions options;
    guint part;
    Table *table;
    Schema *known;   /* the options', or `numbered` */
    Schema numbered; /* columns for a schema that has indices, when the file has columns */
    Encoding encoding;
    size_t level_count;
    Levels *levels; /* for each known column, and then for the classes */
    uint32_t *known_classes;
    Dataset *chunk, *summary;
    size_t unseen;
    char *first_unseen;
};

void data_stream_free(DataStream *stream) {
    g_clear_pointer(&stream->table, table_free);
    schema_clear(&stream->numbered);
    for (size_t k = 0; k < stream->level_count; k++) {
        level_index_free(stream->levels[k].index);
        words_clear(&stream->levels[k].seen);
    }
    g_free(stream->levels);
    g_free(stream->known_classes);
    dataset_free(stream->chunk);
    dataset_free(stream->summary);
    g_free((size_t *)stream->encoding.source);
    g_free(stream->first_unseen);
    g_free(stream);
}

static bool match_input(DataStream *stream, Input *input, GError **error) {
    Schema *known = stream->known;
    size_t width = stream->encoding.file_width = input->dataset->schema.width;
    for (size_t k = 0; !width && k < known->width; k++)
        if (known->columns[k].role == COLUMN_CATEGORY)
            return fail_input(error, "%s: LIBSVM text cannot give the categories in the model's %s",
                              input->lines->name, column_title(known, k).text);
    if (width && !known->width) {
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
    stream->encoding.schema = known;
    g_free((size_t *)stream->encoding.source);
    stream->encoding.source = width ? match_columns(input, known, error) : NULL;
    return !width || stream->encoding.source;
}

static bool open_part(DataStream *stream, GError **error) {
    g_clear_pointer(&stream->table, table_free);
    stream->table =
        table_open(data_source_file(stream->source, stream->part++),
                   data_source_file(stream->source->labels, 0), &stream->options, error);
    return stream->table && match_input(stream, stream->table->input, error);
}

DataStream *data_stream_open(const DataSource *source, const ReadOptions *options, GError **error) {
    Schema *known = options->known;
    g_autoptr(DataStream) stream = g_new(DataStream, 1);
    *stream = (DataStream){.source = source,
                           .options = *options,
                           .known = known,
                           .encoding = {.label_type = options->label_type, .kept = KEEP_ALL},
                           .level_count = known->width + 1,
                           .levels = g_new0(Levels, known->width + 1),
                           .summary = dataset_new()};
    stream->options.keep_unlabelled = true;
    stream->options.missing = options->missing ?: known->missing;
    stream->options.spellings = options->spellings ?: known->spellings;
    /* A file that is being learnt from is split into header and data as it was at first. */
    if (options->extend)
        stream->options.known = NULL;
    for (size_t k = 0; k <= known->width; k++) {
        Levels *levels = &stream->levels[k];
        levels->seen =
            (Words){.schema = known, .column = k < known->width ? k : schema_label(known)};
        GPtrArray *names = k < known->width ? known->columns[k].categories : options->classes;
        levels->index = names ? level_index_new(names, stream->options.spellings) : NULL;
    }
    if (source->missing) {
        fail_input(error, "%s", source->missing);
        return NULL;
    }
    return open_part(stream, error) ? g_steal_pointer(&stream) : NULL;
}

const char *data_stream_label_name(const DataStream *stream) {
    const Schema *schema = &stream->table->input->dataset->schema;
    if (!input_has_label(stream->table->input))
        return NULL;
    const char *name = schema->width ? schema->columns[schema_label(schema)].name : NULL;
    return name && *name ? name : "label";
}

static bool resolve_levels(DataStream *stream, Levels *levels, const Words *words, GError **error) {
    levels->seen.file = words->file;
    if (stream->options.extend)
        words_merge(&levels->seen, words);
    return levels_resolve(levels->index, words, &stream->options, error);
}

static bool resolve_column(DataStream *stream, Cells *cells, size_t known, GError **error) {
    size_t column = stream->encoding.source[known];
    ColumnRole role = stream->known->columns[known].role;
    if (role != COLUMN_CATEGORY)
        return role != COLUMN_NUMBER ||
               numbers_resolve(cells, column, &stream->table->numbers, error);
    const Words *words = &cells->columns[column];
    if (!resolve_levels(stream, &stream->levels[known], words, error))
        return false;
    for (guint i = 0; i < word_count(words); i++) {
        const Word *word = word_at(words, i);
        if (word->value == NO_CLASS && !stream->unseen)
            stream->first_unseen = g_strdup_printf("'%s' in %s", excerpt(word->text).text,
                                                   column_title(words->schema, column).text);
        stream->unseen += word->value == NO_CLASS ? word->count : 0;
    }
    return true;
}

static bool resolve_label(DataStream *stream, Cells *cells, GError **error) {
    if (stream->options.label_type == LABEL_NUMBER)
        return numbers_resolve(cells, cells->label, &stream->table->numbers, error);
    const Words *words = &cells->columns[cells->label];
    GPtrArray *names = stream->chunk->class_names;
    if (!resolve_levels(stream, &stream->levels[stream->level_count - 1], words, error))
        return false;
    stream->known_classes = g_renew(uint32_t, stream->known_classes, word_count(words));
    for (guint i = 0; i < word_count(words); i++) {
        Word *word = word_at(words, i);
        if (isnan(word->value))
            continue;
        stream->known_classes[names->len] = (uint32_t)word->value;
        word->value = names->len;
        g_ptr_array_add(names, g_strdup(word->text));
    }
    return true;
}

static bool read_chunk(DataStream *stream, GError **error) {
    Table *table = stream->table;
    Schema *known = stream->known;
    bool sparse = table->input->sparse;
    g_autoptr(Cells) cells =
        table_read(table, BLOCK_VALUES, sparse ? 4 : schema_features(known), error);
    if (!cells || !cells->rows)
        return cells;
    if (table->ended && table->input->sample && !stream->options.extend &&
        last_row_holds_totals(cells))
        dataset_note(table->input->dataset,
                     "line %zu seems to hold totals, but is taken for a row like the others",
                     cells->last_line);
    stream->chunk = dataset_new();
    if (!known->width && stream->options.extend)
        schema_cover_entries(known, cells);
    for (size_t k = 0; !sparse && k < known->width; k++)
        if (!resolve_column(stream, cells, k, error))
            return false;
    return (cells->label == NO_COLUMN || resolve_label(stream, cells, error)) &&
           encode_rows(&stream->encoding, cells, stream->chunk, error);
}

bool data_stream_next(DataStream *stream, const Dataset **chunk, GError **error) {
    Dataset *summary = stream->summary;
    g_clear_pointer(&stream->chunk, dataset_free);
    while (!stream->chunk && (!stream->table->ended || stream->part < stream->source->paths->len)) {
        if ((stream->table->ended && !open_part(stream, error)) || !read_chunk(stream, error))
            return false;
        if (stream->table->ended) {
            table_note(stream->table);
            g_ptr_array_extend_and_steal(summary->notes,
                                         g_ptr_array_ref(stream->table->input->dataset->notes));
        }
    }
    if ((*chunk = stream->chunk))
        return true;
    note_missing_values(summary, stream->encoding.missing);
    if (stream->unseen)
        dataset_note(summary,
                     "categories unseen in training count as missing values: %zu, such as %s",
                     stream->unseen, stream->first_unseen);
    if (stream->encoding.unknown_indices)
        dataset_note(summary, "entries past the model's %zu features are ignored: %zu",
                     schema_features(stream->known), stream->encoding.unknown_indices);
    return true;
}

const uint32_t *data_stream_known_classes(const DataStream *stream) {
    return stream->known_classes;
}

bool data_stream_settle(DataStream *stream, bool *changed, GError **error) {
    for (Levels *levels = stream->levels; levels < stream->levels + stream->level_count; levels++) {
        if (!levels->seen.list)
            continue;
        GPtrArray *names = levels->index->names;
        g_autoptr(GPtrArray) used = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_extend_and_steal(used, g_ptr_array_ref(names));
        if (!levels_choose(&levels->seen, &stream->options, names, stream->summary, error))
            return false;
        *changed |= used->len != names->len;
        for (guint i = 0; !*changed && i < used->len; i++)
            *changed = !g_str_equal(used->pdata[i], names->pdata[i]);
    }
    return true;
}

const Dataset *data_stream_summary(const DataStream *stream) {
    return stream->summary;
}
