#include "data/catalogue/convert.h"

#include "base/text.h"
#include "data/catalogue/fields.h"
#include "data/catalogue/spectra.h"

#include <string.h>

typedef struct {
    const CatalogueEntry *part;
    gzFile out;
    size_t rows;
} Conversion;

/* "+1", "1." and "1.0000" all become "1". */
static bool write_label(Fields *line, size_t index, gzFile out) {
    double label = 0;
    if (!fields_number(line, line->items[index], &label))
        return false;
    gzputs(out, number_exact(label).text);
    return true;
}

static bool write_dense(const Conversion *conversion, Fields *line, size_t first, size_t count) {
    if (count != conversion->part->dim)
        return fields_fail(line, "the row has %zu features, not %zu", count, conversion->part->dim);
    for (size_t i = first; i < first + count; i++) {
        double value = 0;
        if (!fields_number(line, line->items[i], &value))
            return false;
        gzputs(conversion->out, line->items[i]);
        gzputc(conversion->out, ',');
    }
    return true;
}

static bool write_sparse(const Conversion *conversion, Fields *line) {
    double previous = 0;
    for (size_t i = 1; i < line->count; i++) {
        char *colon = strchr(line->items[i], ':');
        if (!colon)
            return fields_fail(line, "field %zu is not INDEX:VALUE", i + 1);
        *colon = '\0';
        double index = 0, value = 0;
        if (!fields_number(line, line->items[i], &index) || !fields_number(line, colon + 1, &value))
            return false;
        if (index <= previous || index > (double)conversion->part->dim)
            return fields_fail(line, "the indices do not rise within 1 to %zu",
                               conversion->part->dim);
        previous = index;
        *colon = ':';
        gzputc(conversion->out, ' ');
        gzputs(conversion->out, line->items[i]);
    }
    return true;
}

static bool write_next_label(Fields *line, Fields *labels, gzFile out) {
    if (!fields_next(labels))
        return !labels->fault &&
               fields_fail(line, "%s has no label for this row", labels->file->name);
    if (labels->count != 1)
        return fields_fail(labels, "the line has %zu fields, not one label", labels->count);
    return write_label(labels, 0, out);
}

static bool write_row(const Conversion *conversion, Fields *line, Fields *labels) {
    Layout layout = conversion->part->layout;
    size_t last = line->count - 1;
    /* A label that was cut shows in the class counts, but nothing would show a feature that was. */
    if (layout != LAYOUT_LABEL_LAST && !line->has_end)
        return fields_fail(line, "the line has no end, so the file may be cut short");
    if (labels)
        return write_dense(conversion, line, 0, line->count) &&
               write_next_label(line, labels, conversion->out);
    if (layout == LAYOUT_LIBSVM)
        return write_label(line, 0, conversion->out) && write_sparse(conversion, line);
    return write_dense(conversion, line, layout == LAYOUT_LABEL_FIRST, last) &&
           write_label(line, layout == LAYOUT_LABEL_FIRST ? 0 : last, conversion->out);
}

static bool has_enough(const Conversion *conversion) {
    return conversion->part->first_rows && conversion->rows == conversion->part->rows;
}

static bool convert_file(Conversion *conversion, const Original *file, const Original *label_file,
                         GError **error) {
    size_t most_bytes = originals_most_bytes(conversion->part);
    g_autoptr(Fields) line = fields_open(file, most_bytes);
    g_autoptr(Fields) labels = label_file ? fields_open(label_file, most_bytes) : NULL;
    for (; !has_enough(conversion) && fields_next(line) && write_row(conversion, line, labels);
         conversion->rows++)
        gzputc(conversion->out, '\n');
    if (!fields_check(line, error))
        return false;
    if (labels && !has_enough(conversion) && fields_next(labels))
        fields_fail(labels, "%s has no row for this label", file->name);
    return !labels || fields_check(labels, error);
}

bool convert_originals(const CatalogueEntry *part, const GPtrArray *originals, gzFile out,
                       GError **error) {
    if (part->layout == LAYOUT_SPECTRA)
        return spectra_convert(part, originals, out, error);
    Conversion conversion = {part, out, 0};
    bool paired = part->layout == LAYOUT_LABELS_APART;
    for (guint i = 0; i < originals->len; i += paired ? 2 : 1)
        if (!convert_file(&conversion, originals->pdata[i], paired ? originals->pdata[i + 1] : NULL,
                          error))
            return false;
    return conversion.rows == part->rows ||
           fail_input(error, "%s: the set has %zu rows, not %zu",
                      ((Original *)originals->pdata[0])->name, conversion.rows, part->rows);
}
