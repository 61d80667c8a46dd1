/* Reads a source by a schema that is already known, a few megabytes at a time. No row is left out.
 */
#pragma once

#include "data/source.h"

typedef struct DataStream DataStream;

/* `options->known` and `options->classes`, which may be empty, must outlive the stream, and so must
 * the source. */
DataStream *data_stream_open(const DataSource *source, const ReadOptions *options, GError **error);
void data_stream_free(DataStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DataStream, data_stream_free)

/* What the file calls its label; NULL if it has none. */
const char *data_stream_label_name(const DataStream *stream);

/* Sets `chunk` to the next rows, or to NULL at the end. They last until the next call, and their
 * classes are numbered and spelt within the chunk. */
bool data_stream_next(DataStream *stream, const Dataset **chunk, GError **error);

/* For each class of the chunk, its number among the known ones, or NO_CLASS. */
const uint32_t *data_stream_known_classes(const DataStream *stream);

/* After the end of a stream that extends the schema: chooses the classes and categories by their
 * counts in all rows. If they are not what the chunks were numbered by, it sets `changed`. */
bool data_stream_settle(DataStream *stream, bool *changed, GError **error);

/* After the end: a set with no rows, whose notes say how the source was read. */
const Dataset *data_stream_summary(const DataStream *stream);
