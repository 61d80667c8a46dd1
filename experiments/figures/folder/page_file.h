/* What can be told from the index.html that lies in a folder. */
#pragma once

#include <glib.h>

/* Pages of every release begin so, and are known by it. The database's name follows. */
#define PAGE_OPENING                                                                               \
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"                      \
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"                   \
    "<title>psdlab report: "

char *page_path(const char *folder);

/* The page's text, or NULL if the folder has no page that psdlab wrote. */
char *page_read(const char *folder);

/* The files (of char *) that the page shows or links to, as paths from its folder. */
GPtrArray *page_links(const char *folder);

/* Whether the page names a database with this file name. */
gboolean page_is_about(const char *page, const char *database_path);
