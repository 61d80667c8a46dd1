#include "report/figures.h"

#include "report/gnuplot.h"
#include "report/outputs.h"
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

char *figures_file_name(const char *name) {
    return shortened(g_string_append_uri_escaped(g_string_new(NULL), name, NULL, true));
}

char *figure_stem(Database *database, const FigureSpec *spec) {
    g_autofree char *experiment = g_uri_escape_string(spec->experiment, NULL, true);
    GString *stem = g_string_append_uri_escaped(g_string_new(NULL), spec->name, NULL, true);
    if (name_is_ambiguous(database, spec))
        g_string_replace(stem, "-", "%2D", 0);
    return shortened(g_string_prepend(g_string_prepend_c(stem, '-'), experiment));
}

bool figure_draw(Database *database, const Plot *plot, const char *folder, const char *stem,
                 Box *size, GError **error) {
    static const char *const extensions[] = {"csv", "gp", "svg", "png", "pdf"};
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++) {
        g_autofree char *path = g_strdup_printf("%s/%s.%s", folder, stem, extensions[i]);
        if (!output_spares_inputs(database, path, error))
            return false;
    }
    g_autofree char *csv = plot_csv(plot);
    g_autofree char *script = script_of_plot(plot, stem, size);
    return gnuplot_draw(folder, stem, csv, script, error);
}

bool figures_draw(Database *database, const char *experiment, const char *folder, GPtrArray *drawn,
                  GError **error) {
    g_autoptr(GPtrArray) specs = figure_specs_read(database, experiment, error);
    g_autoptr(GPtrArray) cells = specs && specs->len ? cells_read(database, experiment) : NULL;
    for (guint i = 0; specs && i < specs->len; i++) {
        g_autofree char *stem = figure_stem(database, specs->pdata[i]);
        g_autoptr(Plot) plot = plot_read(database, specs->pdata[i], cells, error);
        if (!plot || !figure_draw(database, plot, folder, stem, &(Box){0}, error))
            return false;
        g_ptr_array_add(drawn, g_build_filename(folder, stem, NULL));
    }
    return specs != NULL;
}
