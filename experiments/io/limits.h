/* What a data file may ask for. Each refusal names its limit, and docs/data.md lists them. */
#pragma once

#define MAX_LINE_MIB 64
#define MAX_STREAM_GIB 8 /* of text after decompression, or of bytes from a pipe */
#define MAX_COLUMNS 1000000
#define MAX_CATEGORIES 1000 /* in one column */
#define MAX_SPARSE_INDEX 100000000

#define MAX_LINE_BYTES ((size_t)MAX_LINE_MIB << 20)
#define MAX_STREAM_BYTES ((guint64)MAX_STREAM_GIB << 30)

#define TOO_LARGE_UNPACKED                                                                         \
    "the decompressed size is over the limit of " G_STRINGIFY(                                     \
        MAX_STREAM_GIB) " GiB; unpack it first"
