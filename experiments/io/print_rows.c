#include "io/print_rows.h"

#include "io/decimal.h"
#include "io/pipeline.h"

#include <errno.h>

typedef struct {
    FILE *file;
    AppendRow *append;
    const void *context;
    RowRanges ranges;
    int cause; /* errno is each thread's own */
} Printing;

typedef struct {
    RowRange range;
    GString *text;
} Piece;

static bool take_rows(void *context, void *piece) {
    return row_ranges_next(&((Printing *)context)->ranges, &((Piece *)piece)->range);
}

static void make_text(void *context, void *pointer) {
    const Printing *printing = context;
    Piece *piece = pointer;
    piece->text = piece->text ? g_string_truncate(piece->text, 0) : g_string_new(NULL);
    for (size_t row = piece->range.first; row < piece->range.end; row++)
        printing->append(printing->context, row, piece->text);
}

static bool write_text(void *context, void *piece) {
    Printing *printing = context;
    const GString *text = ((Piece *)piece)->text;
    bool written = fwrite(text->str, 1, text->len, printing->file) == text->len;
    printing->cause = errno;
    return written;
}

static void clear_piece(void *pointer) {
    Piece *piece = pointer;
    if (piece->text)
        g_string_free(piece->text, true);
}

bool print_rows(FILE *file, size_t rows, size_t width, AppendRow *append, const void *context) {
    static const Pipeline pipeline = {sizeof(Piece), take_rows, make_text, write_text, clear_piece};
    Printing printing = {file, append, context, row_ranges(rows, width), 0};
    if (pipeline_run(&pipeline, &printing, printing.ranges.count))
        return true;
    errno = printing.cause;
    return false;
}

void append_numbers(GString *text, const double *values, size_t count, size_t step,
                    char separator) {
    size_t length = text->len;
    char *end = g_string_set_size(text, length + count * DECIMAL_BYTES)->str + length;
    for (size_t i = 0; i < count; i++) {
        end = decimal_print(end, values[i * step]);
        *end++ = separator;
    }
    g_string_truncate(text, (size_t)(end - text->str));
}
