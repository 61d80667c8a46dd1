#include "figures/folder/file_names.h"

const char *const figure_extensions[] = {"csv", "gp", "svg", "png", "pdf", NULL};

/* Figure "b-c" of experiment "a" and figure "c" of "a-b" would both be "a-b-c". Experiments
 * that --run hides have files too. */
static bool name_is_ambiguous(Database *database, const char *experiment, const char *figure) {
    static const char sql[] =
        "SELECT count(*) FROM main.latest_runs JOIN section_keys ON run = latest_runs.id"
        " WHERE type = 'figure' AND experiment <> ?1 AND experiment || '-' || name = ?1 || '-' || "
        "?2";
    return database_integer(database, sql, "ss", experiment, figure) > 0;
}

static char *shortened(GString *stem) {
    enum { LONGEST = 200, DIGEST_LENGTH = 32 };
    if (stem->len > LONGEST) {
        g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, stem->str, -1);
        const char *cut = g_utf8_prev_char(stem->str + LONGEST - DIGEST_LENGTH);
        g_string_truncate(stem, (size_t)(cut - stem->str));
        g_string_append_printf(stem, "+%.*s", DIGEST_LENGTH, digest);
    }
    return g_string_free(stem, false);
}

char *safe_file_name(const char *name) {
    return shortened(g_string_append_uri_escaped(g_string_new(NULL), name, NULL, true));
}

char *figure_stem(Database *database, const char *experiment, const char *figure) {
    g_autofree char *escaped = g_uri_escape_string(experiment, NULL, true);
    GString *stem = g_string_append_uri_escaped(g_string_new(NULL), figure, NULL, true);
    if (name_is_ambiguous(database, experiment, figure))
        g_string_replace(stem, "-", "%2D", 0);
    return shortened(g_string_prepend(g_string_prepend_c(stem, '-'), escaped));
}

char *figure_file_name(const char *stem, const char *extension) {
    return g_strconcat("figures/", stem, ".", extension, NULL);
}
