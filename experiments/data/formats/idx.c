/* IDX, as in MNIST: two zero bytes, the type, the number of axes, then each axis's length and the
 * items, all big-endian. */
#include "data/formats/array.h"

static const struct {
    guchar code;
    char kind;
    size_t size;
} types[] = {{0x08, 'u', 1}, {0x09, 'i', 1}, {0x0B, 'i', 2},
             {0x0C, 'i', 4}, {0x0D, 'f', 4}, {0x0E, 'f', 8}};

static bool read_magic(Lines *lines, ArrayLayout *layout) {
    guchar magic[4];
    if (lines_read_bytes(lines, 0, magic, sizeof magic) < sizeof magic || magic[0] || magic[1])
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (types[i].code == magic[2])
            *layout = (ArrayLayout){.kind = types[i].kind,
                                    .item_size = types[i].size,
                                    .big_endian = true,
                                    .axes = magic[3],
                                    .offset = 4 + 4 * (guint64)magic[3]};
    return layout->axes >= 1 && layout->axes <= MOST_AXES;
}

static bool recognise(Lines *lines) {
    return read_magic(lines, &(ArrayLayout){0});
}

static bool open_idx(Input *input, GError **error) {
    ArrayLayout layout = {0};
    guint32 lengths[MOST_AXES];
    if (!read_magic(input->lines, &layout) ||
        lines_read_bytes(input->lines, 4, lengths, 4 * layout.axes) < 4 * layout.axes)
        return fail_input(error, "%s: the IDX header is truncated", input->lines->name);
    for (size_t axis = 0; axis < layout.axes; axis++)
        layout.shape[axis] = GUINT32_FROM_BE(lengths[axis]);
    input->dataset->schema.format = "IDX array";
    input->lacks_label = true;
    return array_open(input, &layout, error);
}

const Format idx_format = {
    .recognise = recognise, .open = open_idx, .next = array_next, .close = array_close};
