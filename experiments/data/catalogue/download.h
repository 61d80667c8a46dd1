/* All use of the network, through the curl program. Linking libcurl would slow the start of every
 * command. */
#pragma once

#include "base/error.h"

/* Whether PSDLAB_OFFLINE forbids the network. The functions below then fail. */
bool download_forbidden(void);

/* Asks all the addresses (of char *) at once, and succeeds as soon as any server answers, even
 * with an error. */
bool download_probe(const GPtrArray *urls, int seconds, GError **error);

/* Remembers the servers that cannot be reached, so that each is waited for only once, and the files
 * that came, since the parts of a set may share an archive. */
typedef struct Downloader Downloader;

Downloader *downloader_new(void);
void downloader_free(Downloader *downloader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Downloader, downloader_free)

/* Takes as long as it needs while bytes keep coming. */
GBytes *download(Downloader *downloader, const char *url, size_t most_bytes, GError **error);
