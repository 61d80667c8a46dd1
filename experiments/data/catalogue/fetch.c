#include "data/catalogue/fetch.h"

#include "common/files.h"
#include "data/catalogue/download.h"
#include "data/catalogue/folders.h"
#include "data/catalogue/install.h"

#include <stdio.h>

/* How long the first answer may take. Someone who asked for the sets will wait longer than someone
 * who asked for a run. */
enum { RUN_PROBE_SECONDS = 4, COMMAND_PROBE_SECONDS = 15 };

static bool add_download(GPtrArray *files, Downloader *downloader, const CatalogueEntry *part,
                         const char *url, GError **error) {
    g_autoptr(GBytes) bytes = download(downloader, url, originals_most_bytes(part), error);
    if (bytes)
        originals_add(files, url, bytes);
    return bytes != NULL;
}

static bool fetch_files(Downloader *downloader, const CatalogueEntry *part, const char *path,
                        GError **error) {
    g_autoptr(GPtrArray) files = originals_new();
    for (char **url = part->originals; *url; url++)
        if (!add_download(files, downloader, part, *url, error))
            return false;
    return install_part(part, files, path, error);
}

static bool fetch_archive(Downloader *downloader, const CatalogueEntry *part, const char *path,
                          GError **error) {
    g_autoptr(GBytes) bytes =
        download(downloader, part->archive, originals_most_bytes(part), error);
    g_autoptr(GPtrArray) files =
        bytes ? originals_in_archive(part, part->archive, bytes, error) : NULL;
    return files && install_part(part, files, path, error);
}

static bool fetch_part(Downloader *downloader, const CatalogueEntry *part) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path = install_path(part, &error);
    if (path && !fetch_files(downloader, part, path, &error) && part->archive) {
        fprintf(stderr, "%s: trying the second address, after %s\n", part->name, error->message);
        g_clear_error(&error);
        fetch_archive(downloader, part, path, &error);
    }
    if (error)
        fprintf(stderr, "%s: not fetched: %s\n", part->name, error->message);
    else
        fprintf(stderr, "%s: saved as %s\n", part->name, path);
    return !error;
}

static char *names_of(const GPtrArray *parts) {
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < parts->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               ((CatalogueEntry *)parts->pdata[i])->name);
    return g_string_free(names, false);
}

static bool announce_and_probe(const GPtrArray *parts, int seconds, GError **error) {
    g_autofree char *names = names_of(parts), *folder = cache_folder();
    if (download_forbidden())
        return fail_work(error, "PSDLAB_OFFLINE is set, which forbids fetching %s", names);
    fprintf(stderr, "Fetching %s into %s (PSDLAB_OFFLINE=1 forbids this)\n", names, folder);
    g_autoptr(GPtrArray) urls = g_ptr_array_new();
    for (guint i = 0; i < parts->len; i++) {
        const CatalogueEntry *part = parts->pdata[i];
        g_ptr_array_add(urls, part->originals[0]);
        if (part->archive)
            g_ptr_array_add(urls, (char *)part->archive);
    }
    return download_probe(urls, seconds, error);
}

static bool fetch_parts(const GPtrArray *parts, int probe_seconds, GError **error) {
    if (parts->len && !announce_and_probe(parts, probe_seconds, error))
        return false;
    g_autoptr(Downloader) downloader = downloader_new();
    g_autoptr(GPtrArray) failures = g_ptr_array_new();
    for (guint i = 0; i < parts->len; i++)
        if (!fetch_part(downloader, parts->pdata[i]))
            g_ptr_array_add(failures, parts->pdata[i]);
    g_autofree char *names = names_of(failures);
    return !failures->len || fail_work(error, "could not fetch %s", names);
}

static void add_parts(GPtrArray *parts, const CatalogueEntry *set) {
    for (guint i = 0; i < set->parts->len; i++)
        if (!g_ptr_array_find(parts, set->parts->pdata[i], NULL))
            g_ptr_array_add(parts, set->parts->pdata[i]);
}

bool fetch_sets(const Catalogue *catalogue, const GPtrArray *sets, GError **error) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new(), absent = g_ptr_array_new();
    g_autoptr(GPtrArray) without_address = g_ptr_array_new();
    for (guint i = 0; i < sets->len; i++)
        add_parts(parts, sets->pdata[i]);
    for (guint i = 0; i < parts->len; i++) {
        CatalogueEntry *part = parts->pdata[i];
        g_autofree char *path = catalogue_locate(catalogue, part);
        g_autofree char *advice = catalogue_how_to_get(part);
        if (path)
            fprintf(stderr, "%s: already at %s\n", part->name, path);
        else if (!part->downloadable)
            fprintf(stderr, "%s: %s\n", part->name, advice);
        if (!path)
            g_ptr_array_add(part->downloadable ? absent : without_address, part);
    }
    g_autofree char *names = names_of(without_address);
    return fetch_parts(absent, COMMAND_PROBE_SECONDS, error) &&
           (!without_address->len || fail_work(error, "could not fetch %s", names));
}

bool fetch_missing_sets(const GPtrArray *names) {
    const Catalogue *catalogue = catalogue_get(NULL);
    g_autoptr(GPtrArray) parts = g_ptr_array_new(), absent = g_ptr_array_new();
    for (guint i = 0; catalogue && i < names->len; i++) {
        const CatalogueEntry *set = catalogue_find(catalogue, names->pdata[i]);
        if (set)
            add_parts(parts, set);
    }
    for (guint i = 0; i < parts->len; i++) {
        CatalogueEntry *part = parts->pdata[i];
        g_autofree char *path = catalogue_locate(catalogue, part);
        if (!path && part->downloadable)
            g_ptr_array_add(absent, part);
    }
    g_autoptr(GError) error = NULL;
    if (!fetch_parts(absent, RUN_PROBE_SECONDS, &error))
        fprintf(stderr, "Going on with the sets at hand: %s\n", error->message);
    return absent->len > 0;
}

static bool import_part(const Catalogue *catalogue, const CatalogueEntry *set,
                        const CatalogueEntry *part, const char *from, GError **error) {
    g_autoptr(GPtrArray) files = originals_at(set, part, from, error);
    g_autofree char *path = files ? install_path(part, error) : NULL;
    if (!path || !install_part(part, files, path, error))
        return false;
    fprintf(stderr, "%s: saved as %s\n", part->name, path);
    g_autofree char *used = catalogue_locate(catalogue, part);
    if (used && !paths_are_same(used, path))
        fprintf(stderr, "%s: %s is on PSDLAB_DATA, and is used in its place\n", part->name, used);
    return true;
}

bool fetch_set_from(const Catalogue *catalogue, const CatalogueEntry *set, const char *path,
                    GError **error) {
    for (guint i = 0; i < set->parts->len; i++) {
        const CatalogueEntry *part = set->parts->pdata[i];
        if (part->shipped)
            return fail_input(error, "%s comes with psdlab, so it takes no --from", part->name);
        g_autofree char *advice = catalogue_how_to_get(part);
        if (part->layout == LAYOUT_NONE)
            return fail_input(error, "%s takes no --from: %s", part->name, advice);
        if (!import_part(catalogue, set, part, path, error))
            return false;
    }
    return true;
}
