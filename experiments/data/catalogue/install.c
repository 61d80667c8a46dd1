#include "data/catalogue/install.h"

#include "common/files.h"
#include "common/output_file.h"
#include "data/catalogue/convert.h"
#include "data/catalogue/folders.h"
#include "data/source.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

char *install_path(const CatalogueEntry *part, GError **error) {
    g_autofree char *folder = cache_folder(), *path = g_build_filename(folder, part->file, NULL);
    return folder_make(folder, error) && output_check(path, error) ? g_steal_pointer(&path) : NULL;
}

static bool write_draft(const CatalogueEntry *part, const GPtrArray *originals, const char *draft,
                        GError **error) {
    /* zlib's mode T writes plain text. */
    gzFile out = gzopen(draft, g_str_has_suffix(part->file, ".gz") ? "wbe" : "wbeT");
    if (!out)
        return fail_work(error, "cannot convert the set: %s", g_strerror(errno));
    bool converted = convert_originals(part, originals, out, error);
    int status = Z_OK;
    gzerror(out, &status);
    bool closed = gzclose(out) == Z_OK && status == Z_OK;
    return converted &&
           (closed || fail_work(error, "cannot convert the set: %s", g_strerror(errno)));
}

static bool check_draft(const CatalogueEntry *part, const char *draft, const char *origin,
                        GError **error) {
    g_autoptr(DataSource) source = data_source_of_file(draft, error);
    g_autoptr(Dataset) dataset =
        source ? data_source_read(source, &(ReadOptions){.label_type = LABEL_CLASS}, error) : NULL;
    if (!dataset) {
        g_prefix_error(error, "%s: once converted, it cannot be read: ", origin);
        return false;
    }
    /* A sparse file does not show the features after the last one that it uses. */
    if (!dataset->features)
        dataset->dim = MAX(dataset->dim, part->dim);
    g_autofree char *difference = catalogue_difference(part, dataset);
    return !difference || fail_input(error, "%s: the set has %s", origin, difference);
}

static void write_mapped(const void *content, FILE *file) {
    GMappedFile *mapped = (GMappedFile *)content;
    fwrite(g_mapped_file_get_contents(mapped), 1, g_mapped_file_get_length(mapped), file);
}

bool install_part(const CatalogueEntry *part, const GPtrArray *originals, const char *path,
                  GError **error) {
    /* A draft in memory leaves nothing behind if the program is stopped. */
    int descriptor = memfd_create("draft", MFD_CLOEXEC);
    if (descriptor < 0)
        return fail_work(error, "cannot make a temporary file: %s", g_strerror(errno));
    g_autofree char *draft = g_strdup_printf("/proc/self/fd/%d", descriptor);
    bool valid = write_draft(part, originals, draft, error) &&
                 check_draft(part, draft, ((Original *)originals->pdata[0])->name, error);
    g_autoptr(GMappedFile) mapped = valid ? g_mapped_file_new(draft, false, error) : NULL;
    close(descriptor);
    return mapped && output_write(path, write_mapped, mapped, error);
}
