#include "data/catalogue/spectra.h"

#include "data/catalogue/fields.h"

#include <math.h>
#include <string.h>

/* This allows for rounding and calibration, but not for another instrument's grid. */
static const double MASS_TOLERANCE = 1e-3;

static const ClassFolder *folder_of(const CatalogueEntry *part, const char *path) {
    g_autofree char *lower = g_ascii_strdown(path, -1), *name = g_path_get_basename(lower);
    g_autofree char *parent = g_path_get_dirname(lower), *folder = g_path_get_basename(parent);
    /* macOS puts a hidden "._NAME" for each file into the archives that it makes. */
    if (*name == '.' || !g_str_has_suffix(name, ".csv"))
        return NULL;
    g_strdelimit(folder, "_-", ' ');
    for (guint i = 0; i < part->class_folders->len; i++) {
        const ClassFolder *known = &g_array_index(part->class_folders, ClassFolder, i);
        if (strcasestr(folder, known->words))
            return known;
    }
    return NULL;
}

const char *spectrum_class(const CatalogueEntry *part, const char *path) {
    const ClassFolder *folder = folder_of(part, path);
    return folder ? folder->class_name : NULL;
}

bool spectra_check_files(const CatalogueEntry *part, const GPtrArray *files, const char *place,
                         GError **error) {
    g_autoptr(GString) counts = g_string_new(NULL);
    bool complete = files->len == part->rows;
    for (guint i = 0; i < part->class_folders->len; i++) {
        const ClassFolder *folder = &g_array_index(part->class_folders, ClassFolder, i);
        size_t count = 0;
        for (guint f = 0; f < files->len; f++)
            count += folder_of(part, ((Original *)files->pdata[f])->name) == folder;
        g_string_append_printf(counts, "%s%zu with '%s'", i ? ", " : "", count, folder->words);
        complete = complete && count > 0;
    }
    return complete || fail_input(error,
                                  "%s: the set is %zu .csv files in folders named for their class, "
                                  "but the files here, by their folder's name, are %s",
                                  place, part->rows, counts->str);
}

/* The first file sets `masses`. A feature means nothing unless the others agree with it. */
static bool write_point(Fields *line, GArray *masses, size_t point, gzFile out) {
    double mass = 0, intensity = 0;
    if (line->count != 2)
        return fields_fail(line, "the line has %zu fields, not m/z and intensity", line->count);
    if (!fields_number(line, line->items[0], &mass) ||
        !fields_number(line, line->items[1], &intensity))
        return false;
    if (point == masses->len)
        g_array_append_val(masses, mass);
    double expected = g_array_index(masses, double, point);
    if (fabs(mass - expected) > MASS_TOLERANCE * (1 + fabs(expected)))
        return fields_fail(line, "m/z is %g, where the first spectrum has %g", mass, expected);
    gzputs(out, line->items[1]);
    gzputc(out, ',');
    return true;
}

static bool is_header(const Fields *line) {
    return line->line == 1 && !strchr("0123456789+-.", *line->items[0]);
}

bool spectra_convert(const CatalogueEntry *part, const GPtrArray *files, gzFile out,
                     GError **error) {
    g_autoptr(GArray) masses = g_array_new(false, false, sizeof(double));
    for (guint i = 0; i < files->len; i++) {
        const Original *file = files->pdata[i];
        g_autoptr(Fields) line = fields_open(file, originals_most_bytes(part));
        size_t points = 0;
        while (fields_next(line))
            if (!is_header(line) && write_point(line, masses, points, out))
                points++;
        if (!fields_check(line, error))
            return false;
        if (points != part->dim)
            return fail_input(error, "%s: the spectrum has %zu points, not %zu", file->name, points,
                              part->dim);
        gzprintf(out, "%s\n", spectrum_class(part, file->name));
    }
    return true;
}
