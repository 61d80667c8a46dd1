/* The first rows say what the columns hold. Later ones may bring a new category, an index 0, more
 * of a spelling that seemed a slip, or so many labels that these are no classes; the rows are then
 * dealt a second time. */
#include "model/deal.h"

#include "data/stream.h"
#include "data/table/label.h"

#include <math.h>

void dealt_clear(Dealt *dealt) {
    dataset_free(dealt->described);
    g_clear_pointer(&dealt->buckets, buckets_free);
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
    size_t label = schema_label(&described->schema);
    if (names->len <= MANY_CLASSES ||
        (label != NO_COLUMN && described->schema.columns[label].declared))
        return false;
    for (guint i = 0; i < names->len; i++)
        if (field_kind(names->pdata[i]) != FIELD_NUMBER)
            return false;
    return true;
}

static void keep_notes(Dealt *dealt, const GPtrArray *notes) {
    for (guint i = 0; i < notes->len; i++)
        if (!g_ptr_array_find_with_equal_func(dealt->described->notes, notes->pdata[i], g_str_equal,
                                              NULL))
            dataset_note(dealt->described, "%s", (char *)notes->pdata[i]);
    if (dealt->unlabelled)
        dataset_note(dealt->described, "left out %zu row%s with no label", dealt->unlabelled,
                     dealt->unlabelled > 1 ? "s" : "");
}

/* Sets `settled` unless the rows must be dealt again. */
static bool deal_once(Dealt *dealt, const DataSource *source, ReadOptions options,
                      psdlab_random random, bool *settled, GError **error) {
    Schema *schema = options.known = &dealt->described->schema;
    bool type_is_open = options.label_type == LABEL_EITHER, valid = true;
    size_t dim = schema_features(schema), base = schema->index_base;
    options.extend = true;
    options.classes = dealt->described->class_names;
    options.label_type = dealt->label_type;
    g_clear_pointer(&dealt->buckets, buckets_free);
    dealt->rows = dealt->unlabelled = 0;
    g_autoptr(DataStream) stream = data_stream_open(source, &options, error);
    if (!stream || !(dealt->buckets = buckets_new(error)))
        return false;
    *settled = true;
    for (const Dataset *chunk = NULL; (valid = data_stream_next(stream, &chunk, error)) && chunk;) {
        g_autofree double *labels = labels_of(chunk, data_stream_known_classes(stream));
        if (type_is_open && are_many_numbers(dealt->described)) {
            g_ptr_array_set_size(dealt->described->class_names, 0);
            dealt->label_type = LABEL_NUMBER;
            *settled = false;
            return true;
        }
        dealt->sparse = !chunk->features;
        *settled = dealt->sparse ? schema->index_base == base : chunk->dim == dim;
        for (size_t row = 0; row < chunk->rows; row++)
            ++*(isnan(labels[row]) ? &dealt->unlabelled : &dealt->rows);
        if (*settled && !buckets_add(dealt->buckets, chunk, labels, &random, error))
            return false;
    }
    bool changed = false;
    if (!valid || !data_stream_settle(stream, &changed, error))
        return false;
    if ((*settled &= !changed))
        keep_notes(dealt, data_stream_summary(stream)->notes);
    return true;
}

bool deal_source(Dealt *dealt, const DataSource *source, ReadOptions options, uint64_t seed,
                 GError **error) {
    options.columns_only = true;
    *dealt = (Dealt){.described = data_source_read(source, &options, error)};
    if (!dealt->described)
        return false;
    dealt->label_type = dealt->described->class_names->len ? LABEL_CLASS : LABEL_NUMBER;
    for (bool settled = false; !settled;)
        if (!deal_once(dealt, source, options, psdlab_random_stream(seed, "buckets", 0), &settled,
                       error))
            return false;
    dealt->described->dim = schema_features(&dealt->described->schema);
    return true;
}
