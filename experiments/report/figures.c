#include "report/figures.h"

#include "report/gnuplot.h"
#include "report/plot_csv.h"
#include "report/script.h"

/* Figure "b-c" of experiment "a" and figure "c" of "a-b" would both be "a-b-c". */
static bool name_is_ambiguous(Database *database, const FigureSpec *spec) {
    static const char sql[] =
        "SELECT count(*) FROM latest_runs JOIN section_keys ON run = latest_runs.id"
        " WHERE type = 'figure' AND experiment <> ?1 AND experiment || '-' || name = ?1 || '-' || "
        "?2";
    return database_integer(database, sql, "ss", spec->experiment, spec->name) > 0;
}

/* EXPERIMENT-FIGURE, with %XX for each byte that is not safe in a file name or a script. */
static char *file_stem(Database *database, const FigureSpec *spec) {
    enum { LONGEST = 200, DIGEST_LENGTH = 32 };
    g_autofree char *experiment = g_uri_escape_string(spec->experiment, NULL, true);
    g_autofree char *figure = g_uri_escape_string(spec->name, NULL, true);
    GString *stem = g_string_new(figure);
    if (name_is_ambiguous(database, spec))
        g_string_replace(stem, "-", "%2D", 0);
    g_string_prepend(g_string_prepend_c(stem, '-'), experiment);
    if (stem->len > LONGEST) {
        g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, stem->str, -1);
        const char *cut = g_utf8_prev_char(stem->str + LONGEST - DIGEST_LENGTH);
        g_string_truncate(stem, (size_t)(cut - stem->str));
        g_string_append_printf(stem, "+%.*s", DIGEST_LENGTH, digest);
    }
    return g_string_free(stem, false);
}

bool figures_draw(Database *database, const char *experiment, const char *folder, GPtrArray *drawn,
                  GError **error) {
    g_autoptr(GPtrArray) cells = cells_read(database, experiment);
    g_autoptr(GPtrArray) specs = figure_specs_read(database, experiment, error);
    for (guint i = 0; specs && i < specs->len; i++) {
        g_autofree char *stem = file_stem(database, specs->pdata[i]);
        g_autoptr(Plot) plot = plot_read(database, specs->pdata[i], cells, error);
        if (!plot)
            return false;
        g_autofree char *csv = plot_csv(plot);
        g_autofree char *script = script_of_plot(plot, stem);
        if (!gnuplot_draw(folder, stem, csv, script, error))
            return false;
        g_ptr_array_add(drawn, g_build_filename(folder, stem, NULL));
    }
    return specs != NULL;
}
