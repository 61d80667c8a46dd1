#include "data/formats/array.h"

#include "base/limits.h"
#include "base/text.h"
#include "text/bytes.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A band is the rows that are read at once. Those of an array in Fortran's order are spread over
 * the whole file, so they take a pass each. */
enum { BAND_BYTES = 1 << 16, SPREAD_BAND_BYTES = 1 << 25 };

typedef struct {
    ArrayLayout layout;
    size_t rows, width, next_row;
    guchar *band;
    size_t band_capacity, band_start, band_rows;
    double *numbers;
    char **fields;        /* only of these: */
    GArray *text_columns; /* size_t */
} Array;

void array_close(void *state) {
    Array *array = state;
    g_free(array->band);
    g_free(array->numbers);
    for (size_t j = 0; j < array->width; j++)
        g_free(array->fields[j]);
    g_free(array->fields);
    g_array_unref(array->text_columns);
    g_free(array);
}

static bool check_size(const ArrayLayout *layout, double width, Lines *lines, GError **error) {
    double row_bytes = width * (double)layout->item_size,
           bytes = row_bytes * (double)layout->shape[0];
    if (!layout->axes || bytes == 0)
        return fail_input(error, "%s: the array has no rows of data", lines->name);
    if (width > MAX_COLUMNS || row_bytes > (double)MAX_LINE_BYTES)
        return fail_input(error, "%s: a row of the array is over the limit of %d columns or %d MiB",
                          lines->name, MAX_COLUMNS, MAX_LINE_MIB);
    bool is_compressed = false;
    guint64 file_bytes = unpacker_file_bytes(lines->file, &is_compressed);
    if (is_compressed)
        return bytes <= (double)MAX_STREAM_BYTES ||
               fail_input(error, "%s: " TOO_LARGE_UNPACKED, lines->name);
    double expected = bytes + (double)layout->offset;
    return expected <= (double)file_bytes ||
           fail_input(error,
                      "%s: the file is truncated: its header calls for %.0f bytes, and it has "
                      "%" G_GUINT64_FORMAT,
                      lines->name, expected, file_bytes);
}

bool array_open(Input *input, const ArrayLayout *layout, GError **error) {
    double width = 1;
    for (size_t axis = 1; axis < layout->axes; axis++)
        width = fmin(width * (double)layout->shape[axis], 1e18);
    if (!check_size(layout, width, input->lines, error))
        return false;
    Array *array = input->state = g_new(Array, 1);
    *array = (Array){.layout = *layout,
                     .rows = layout->shape[0],
                     .width = (size_t)width,
                     .numbers = g_new(double, (size_t)width),
                     .fields = g_new0(char *, (size_t)width),
                     .text_columns = g_array_new(false, false, sizeof(size_t))};
    size_t row_bytes = array->width * layout->item_size;
    size_t fitting = (layout->first_axis_fastest ? SPREAD_BAND_BYTES : BAND_BYTES) / row_bytes;
    array->band_capacity = CLAMP(fitting, 1, array->rows);
    schema_init(&input->dataset->schema, array->width);
    input->declared_rows = array->rows;
    input->lacks_label |= layout->axes > 2 || array->width == 1;
    return array_resize(&array->band, array->band_capacity, row_bytes, input->lines->name, error);
}

static bool read_items(Array *array, Lines *lines, size_t first, size_t count, size_t place) {
    size_t size = array->layout.item_size;
    return lines_read_bytes(lines, array->layout.offset + first * size, array->band + place * size,
                            count * size) == count * size ||
           lines_fail(lines, array->next_row + 1,
                      "the array is truncated: its header calls for %zu rows", array->rows);
}

/* Where the file's column goes once the last axis is the fastest. */
static size_t flattened(const ArrayLayout *layout, size_t column) {
    size_t place = 0;
    for (size_t axis = 1; axis < layout->axes; column /= layout->shape[axis++])
        place = place * layout->shape[axis] + column % layout->shape[axis];
    return place;
}

static bool read_band(Array *array, Lines *lines) {
    size_t start = array->band_start = array->next_row, width = array->width;
    size_t rows = array->band_rows = MIN(array->band_capacity, array->rows - start);
    lines->number = start;
    if (!array->layout.first_axis_fastest &&
        !read_items(array, lines, start * width, rows * width, 0))
        return false;
    for (size_t j = 0; array->layout.first_axis_fastest && j < width; j++)
        if (!read_items(array, lines, j * array->rows + start, rows,
                        flattened(&array->layout, j) * rows))
            return false;
    guint64 end = array->layout.offset + array->rows * width * array->layout.item_size;
    if (start + rows == array->rows && lines_read_bytes(lines, end, &(char){0}, 1))
        lines_fail(lines, array->rows, "more data follows the array's last row");
    return !lines->fault;
}

static inline uint64_t bits_at(const guchar *item, size_t size, bool big_endian) {
    uint64_t bits = 0;
    if (size == 8 && !big_endian)
        return bytes_as_word(item);
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | item[big_endian ? i : size - 1 - i];
    return bits;
}

/* IEEE half precision: a sign, 5 bits of exponent and 10 of fraction. */
static double from_half(uint64_t bits) {
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                 : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

static inline double number_at(const ArrayLayout *layout, const guchar *item) {
    size_t size = layout->item_size;
    union {
        uint64_t bits;
        double value;
    } wide = {bits_at(item, size, layout->big_endian)};
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)wide.bits};
    if (layout->kind == 'f')
        return size == 8 ? wide.value : size == 4 ? narrow.value : from_half(wide.bits);
    uint64_t sign = layout->kind == 'i' && size ? UINT64_C(1) << (8 * size - 1) : 0;
    return sign ? (double)(int64_t)((wide.bits ^ sign) - sign) : (double)wide.bits;
}

/* Text is padded with NULs. Whether it is valid is for the cells to check. */
static char *text_at(const ArrayLayout *layout, const guchar *item) {
    if (layout->kind == 'S')
        return g_strstrip(g_strndup((const char *)item, layout->item_size));
    GString *text = g_string_new(NULL);
    for (size_t at = 0; at < layout->item_size; at += 4)
        g_string_append_unichar(text, (gunichar)bits_at(item + at, 4, layout->big_endian));
    return g_strstrip(g_string_free(text, false));
}

/* A whole number keeps all its digits, which a double could not hold. */
static char *number_as_text(const ArrayLayout *layout, const guchar *item, double number) {
    NumberText text = {""};
    uint64_t bits = bits_at(item, layout->item_size, layout->big_endian);
    if (layout->kind == 'u')
        snprintf(text.text, sizeof text.text, "%" PRIu64, bits);
    else if (layout->kind == 'i' && layout->item_size == 8)
        snprintf(text.text, sizeof text.text, "%" PRId64, (int64_t)bits);
    else if (fabs(number) < 1e9 && number == (int)number)
        snprintf(text.text, sizeof text.text, "%d", (int)number);
    else if (!isnan(number))
        text = number_exact(number);
    return g_strdup(text.text);
}

bool array_next(Input *input, Row *row, Entries *entries G_GNUC_UNUSED) {
    Array *array = input->state;
    const ArrayLayout *layout = &array->layout;
    if (array->next_row == array->rows ||
        (array->next_row == array->band_start + array->band_rows &&
         !read_band(array, input->lines)))
        return false;
    size_t in_band = array->next_row++ - array->band_start;
    size_t step = layout->item_size * (layout->first_axis_fastest ? array->band_rows : 1);
    const guchar *item =
        array->band + in_band * layout->item_size * (layout->first_axis_fastest ? 1 : array->width);
    bool has_text = g_ascii_isupper(layout->kind);
    *row = (Row){.line = array->next_row,
                 .fields = array->fields,
                 .numbers = has_text ? NULL : array->numbers};
    for (size_t j = 0; !has_text && j < array->width; j++)
        array->numbers[j] = number_at(layout, item + j * step);
    if (array->next_row == 1)
        for (size_t j = 0; j < array->width; j++)
            if (has_text || column_is_text(&input->dataset->schema.columns[j], input->options))
                g_array_append_val(array->text_columns, j);
    for (guint i = 0; i < array->text_columns->len; i++) {
        size_t j = g_array_index(array->text_columns, size_t, i);
        g_free(array->fields[j]);
        array->fields[j] = has_text ? text_at(layout, item + j * step)
                                    : number_as_text(layout, item + j * step, array->numbers[j]);
    }
    return true;
}
