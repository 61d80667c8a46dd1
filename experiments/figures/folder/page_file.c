#include "figures/folder/page_file.h"

char *page_path(const char *folder) {
    return g_build_filename(folder, "index.html", NULL);
}

char *page_read(const char *folder) {
    g_autofree char *path = page_path(folder), *page = NULL;
    gboolean is_report = g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
                         g_file_get_contents(path, &page, NULL, NULL) &&
                         g_str_has_prefix(page, PAGE_OPENING);
    return is_report ? g_steal_pointer(&page) : NULL;
}

GPtrArray *page_links(const char *folder) {
    GPtrArray *links = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *page = page_read(folder);
    g_autoptr(GRegex) link =
        g_regex_new(" href=\"((?:figures|tables)/[^\"]+)\"", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(link, page ? page : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *address = g_match_info_fetch(match, 1);
        char *name = g_uri_unescape_string(address, NULL);
        if (name)
            g_ptr_array_add(links, name);
    }
    return links;
}

gboolean page_is_about(const char *page, const char *database_path) {
    g_autofree char *name = g_filename_display_basename(database_path);
    g_autofree char *opening = g_markup_printf_escaped(PAGE_OPENING "%s</title>", name);
    return g_str_has_prefix(page, opening);
}
