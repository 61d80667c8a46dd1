#include "figures/figures.h"

#include "figures/drawing/gnuplot.h"
#include "figures/drawing/script.h"
#include "figures/folder/file_names.h"
#include "figures/plot_csv.h"

bool figure_draw(Outputs *outputs, const Plot *plot, const char *stem, Box *size, GError **error) {
    g_autofree char *folder = outputs_path(outputs, "figures");
    g_autofree char *csv = plot_csv(plot);
    g_autofree char *script = script_of_plot(plot, stem, size);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *extension = figure_extensions; *extension; extension++)
        g_ptr_array_add(names, figure_file_name(stem, *extension));
    if (gnuplot_is_current(folder, stem, csv, script)) {
        for (guint i = 0; i < names->len; i++)
            outputs_keep(outputs, names->pdata[i], plot->spec->experiment);
        return true;
    }
    for (guint i = 0; i < names->len; i++)
        if (!outputs_prepare(outputs, names->pdata[i], error))
            return false;
    /* Even a failed drawing leaves files. */
    bool drawn = gnuplot_draw(folder, stem, csv, script, error);
    for (guint i = 0; i < names->len; i++)
        outputs_add(outputs, names->pdata[i], plot->spec->experiment);
    return outputs_save(outputs, drawn ? error : NULL) && drawn;
}

static bool draw_experiment(Database *database, const char *experiment, Outputs *outputs,
                            GPtrArray *drawn, GError **error) {
    g_autofree char *folder = outputs_path(outputs, "figures");
    g_autoptr(GPtrArray) specs = figure_specs_read(database, experiment, error);
    g_autoptr(GPtrArray) cells = specs && specs->len ? cells_read(database, experiment) : NULL;
    for (guint i = 0; specs && i < specs->len; i++) {
        const FigureSpec *spec = specs->pdata[i];
        g_autofree char *stem = figure_stem(database, experiment, spec->name);
        g_autoptr(Plot) plot = plot_read(database, spec, cells, error);
        if (!plot || !figure_draw(outputs, plot, stem, &(Box){0}, error))
            return false;
        g_ptr_array_add(drawn, g_build_filename(folder, stem, NULL));
    }
    return specs != NULL;
}

bool figures_draw(Database *database, const GPtrArray *experiments, Outputs *outputs,
                  GPtrArray *drawn, GError **error) {
    for (guint i = 0; i < experiments->len; i++)
        if (!draw_experiment(database, experiments->pdata[i], outputs, drawn, error))
            return false;
    return outputs_prune(outputs, experiments, error);
}
