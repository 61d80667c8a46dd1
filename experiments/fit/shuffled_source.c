/* The first rows say what the columns hold. Later ones may bring a new category, an index 0, more
 * of a spelling that seemed a slip, or so many labels that these are no classes; the rows are then
 * read a second time. */
#include "fit/shuffled_source.h"

#include "data/stream.h"
#include "data/table/label.h"

#include <math.h>

void shuffled_source_clear(ShuffledSource *shuffled) {
    dataset_free(shuffled->described);
    g_clear_pointer(&shuffled->buckets, buckets_free);
}

static double *labels_of(const Dataset *chunk, const uint32_t *known) {
    if (chunk->targets)
        return g_memdup2(chunk->targets, chunk->rows * sizeof(double));
    double *labels = g_new(double, chunk->rows);
    for (size_t row = 0; row < chunk->rows; row++)
        labels[row] = chunk->classes[row] == NO_CLASS ? NAN : (double)known[chunk->classes[row]];
    return labels;
}

static bool are_many_numbers(const Dataset *described) {
    const GPtrArray *names = described->class_names;
    if (names->len <= MANY_CLASSES || !described->task_is_guessed)
        return false;
    for (guint i = 0; i < names->len; i++)
        if (field_kind(names->pdata[i]) != FIELD_NUMBER)
            return false;
    return true;
}

static void keep_notes(ShuffledSource *shuffled, const GPtrArray *notes) {
    for (guint i = 0; i < notes->len; i++)
        if (!g_ptr_array_find_with_equal_func(shuffled->described->notes, notes->pdata[i],
                                              g_str_equal, NULL))
            dataset_note(shuffled->described, "%s", (char *)notes->pdata[i]);
    if (shuffled->unlabelled)
        dataset_note(shuffled->described, "left out %zu row%s with no label", shuffled->unlabelled,
                     shuffled->unlabelled > 1 ? "s" : "");
}

/* Sets `settled` unless the rows must be read again. */
static bool read_once(ShuffledSource *shuffled, const DataSource *source, ReadOptions options,
                      psdlab_random random, bool *settled, GError **error) {
    Schema *schema = options.known = &shuffled->described->schema;
    bool type_is_open = options.label_type == LABEL_EITHER, valid = true;
    size_t dim = schema_features(schema), base = schema->index_base;
    options.extend = true;
    options.classes = shuffled->described->class_names;
    options.label_type = shuffled->label_type;
    g_clear_pointer(&shuffled->buckets, buckets_free);
    shuffled->rows = shuffled->unlabelled = 0;
    g_autoptr(DataStream) stream = data_stream_open(source, &options, error);
    if (!stream || !(shuffled->buckets = buckets_new(error)))
        return false;
    *settled = true;
    for (const Dataset *chunk = NULL; (valid = data_stream_next(stream, &chunk, error)) && chunk;) {
        g_autofree double *labels = labels_of(chunk, data_stream_known_classes(stream));
        if (type_is_open && are_many_numbers(shuffled->described)) {
            g_ptr_array_set_size(shuffled->described->class_names, 0);
            shuffled->label_type = LABEL_NUMBER;
            *settled = false;
            return true;
        }
        shuffled->sparse = !chunk->features;
        *settled = shuffled->sparse ? schema->index_base == base : chunk->dim == dim;
        for (size_t row = 0; row < chunk->rows; row++)
            ++*(isnan(labels[row]) ? &shuffled->unlabelled : &shuffled->rows);
        if (*settled && !buckets_add(shuffled->buckets, chunk, labels, &random, error))
            return false;
    }
    bool changed = false;
    if (!valid || !data_stream_settle(stream, &changed, error))
        return false;
    if ((*settled &= !changed))
        keep_notes(shuffled, data_stream_summary(stream)->notes);
    return true;
}

bool shuffle_source(ShuffledSource *shuffled, const DataSource *source, ReadOptions options,
                    uint64_t seed, GError **error) {
    options.columns_only = true;
    *shuffled = (ShuffledSource){.described = data_source_read(source, &options, error)};
    if (!shuffled->described)
        return false;
    shuffled->label_type = shuffled->described->class_names->len ? LABEL_CLASS : LABEL_NUMBER;
    for (bool settled = false; !settled;)
        if (!read_once(shuffled, source, options, psdlab_random_stream(seed, "buckets", 0),
                       &settled, error))
            return false;
    shuffled->described->dim = schema_features(&shuffled->described->schema);
    return true;
}
