#include "data/catalogue/folders.h"

#include <string.h>

char *configs_folder(GError **error) {
    static const char *const layouts[] = {"configs", "share/psdlab/configs"};
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *ancestor = g_strdup(program ? program : "");
    for (char *slash; (slash = strrchr(ancestor, '/'));) {
        *slash = '\0';
        for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
            g_autofree char *datasets = g_strdup_printf("%s/%s/datasets", ancestor, layouts[i]);
            if (g_file_test(datasets, G_FILE_TEST_IS_DIR))
                return g_path_get_dirname(datasets);
        }
    }
    fail_work(error, "no folder above %s has configs/datasets/ or share/psdlab/configs/datasets/",
              program ? program : "the program");
    return NULL;
}

char *cache_folder(void) {
    return g_build_filename(g_get_user_cache_dir(), "psdlab", NULL);
}

GStrv data_folders(void) {
    const char *setting = g_getenv("PSDLAB_DATA");
    g_auto(GStrv) listed = g_strsplit(setting ? setting : "", ":", -1);
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    for (char **folder = listed; *folder; folder++)
        if (**folder)
            g_strv_builder_add(folders, *folder);
    g_autofree char *cache = cache_folder();
    g_strv_builder_add(folders, cache);
    return g_strv_builder_end(folders);
}
