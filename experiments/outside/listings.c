#include "outside/listings.h"

#include <sys/stat.h>

/* importlib.metadata and pkg_resources, which many libraries use, go down the module path. They
 * come from the user's folders to the standard library with no file in between. */
static void follow_package_search(GPtrArray *recent, Access *access, const char *path, bool reads) {
    if (recent->len == 0)
        return;
    bool arrived = g_regex_match_simple(reads ? "/python\\d[.\\d]+t?$" : "/python\\d+t?\\.zip$",
                                        path, G_REGEX_RAW, 0);
    for (guint i = 0; arrived && i < recent->len; i++)
        ((Access *)recent->pdata[i])->listing = NULL;
    if (arrived || !S_ISDIR(access->stamp.mode) || g_ptr_array_find(recent, access, NULL))
        g_ptr_array_set_size(recent, 0);
}

void listings_note(Listings *listings, Access *access, const char *path, bool probes, bool reads) {
    follow_package_search(listings->recent, access, path, reads);
    int before = access == listings->last ? listings->probes : 0;
    listings->last = access;
    listings->probes = probes ? before + 1 : 0;
    if (!reads || !S_ISDIR(access->stamp.mode))
        return;
    /* An import examines the folder twice just before the first listing. It does so once before a
     * later one, which it makes only if the folder has changed. */
    int64_t modified = file_stamp(path).modified;
    if (before >= 2 || (before == 1 && access->imported_at && access->imported_at != modified)) {
        access->imported_at = modified;
    } else if (!access->listing) {
        access->listing = folder_digest(path);
        if (access->imported_at)
            g_ptr_array_add(listings->recent, access);
    }
}
