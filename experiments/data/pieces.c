/* The threads take turns to set aside the lines of some rows, which includes unpacking them. Each
 * then reads its piece as an input of its own, and they take turns again to append the rows. */
#include "data/pieces.h"

#include "data/pipeline.h"

typedef struct {
    Block *block;
    Input *input;
    size_t room, row_values, piece_bytes;
    GError **error;
} Reading;

typedef struct {
    Input *input;
    Block block;
    GError *error;
} Piece;

/* A piece should stay in the cache, and hold enough rows to be worth a tally of each column. */
static size_t piece_bytes(const Input *input, const Block *block) {
    enum { LEAST = 1 << 18, MOST = 1 << 22, FOR_EACH_COLUMN = 64 };
    size_t asked = input->options->piece_bytes;
    return asked ? asked : CLAMP(FOR_EACH_COLUMN * block->cells->width, LEAST, MOST);
}

/* A small file ends before any thread starts. The first row takes the reading past the header. */
bool pieces_would_help(const Input *input, const Block *block, size_t room) {
    if (input->threads == 1 || !input->format->set_aside || input->labels || !block->cells->rows)
        return false;
    size_t bytes = piece_bytes(input, block);
    return input->lines->text_bytes > 2 * bytes && room > bytes / 4;
}

static bool take_lines(void *context, void *pointer) {
    Reading *reading = context;
    Piece *piece = pointer;
    Input *input = reading->input;
    if (input->ended || !reading->room)
        return false;
    if (!piece->input) {
        const Cells *cells = reading->block->cells;
        piece->input = input_new_piece(input);
        piece->block.cells = cells_new(cells->name, cells->schema);
    }
    Lines *lines = piece->input->lines;
    lines_start_piece(lines, input->lines);
    while (!input->ended && reading->room && lines->end < reading->piece_bytes) {
        size_t entries = 0;
        input->ended = !input->format->set_aside(input, lines, &entries);
        reading->room -= MIN(reading->room, reading->row_values + entries);
    }
    return true;
}

static void read_rows(void *context G_GNUC_UNUSED, void *pointer) {
    Piece *piece = pointer;
    while (block_add_row(&piece->block, piece->input, &piece->error) && !piece->input->ended)
        continue;
}

static bool append_rows(void *context, void *pointer) {
    Reading *reading = context;
    Piece *piece = pointer;
    if (!piece->error)
        return block_append(reading->block, reading->input, &piece->block, piece->input,
                            reading->error);
    g_propagate_error(reading->error, g_steal_pointer(&piece->error));
    return false;
}

static void clear_piece(void *pointer) {
    Piece *piece = pointer;
    g_clear_pointer(&piece->input, input_free);
    block_clear(&piece->block);
    g_clear_error(&piece->error);
}

bool pieces_read(Block *block, Input *input, size_t room, size_t row_values, GError **error) {
    static const Pipeline pipeline = {sizeof(Piece), take_lines, read_rows, append_rows,
                                      clear_piece};
    return pipeline_run(
        &pipeline, &(Reading){block, input, room, row_values, piece_bytes(input, block), error},
        room);
}
