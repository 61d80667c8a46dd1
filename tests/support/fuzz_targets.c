#include "support/fuzz_targets.h"

#include "base/pipeline.h"
#include "base/text.h"
#include "data/source.h"
#include "model/model_file.h"
#include "model/predict.h"
#include "plan/identity.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *as_file(const uint8_t *bytes, size_t size) {
    static int file = -1;
    static char path[32];
    if (file < 0)
        g_snprintf(path, sizeof path, "/proc/self/fd/%d", file = memfd_create("input", 0));
    g_assert_true(ftruncate(file, 0) == 0 && pwrite(file, bytes, size, 0) == (ssize_t)size);
    return path;
}

/* A config may name any file; these must not reach past the working folder, or wait for input. */
static bool names_other_files(const IniFile *file) {
    for (guint s = 0; s < file->sections->len; s++) {
        const IniSection *section = file->sections->pdata[s];
        for (guint e = 0; e < section->entries->len; e++) {
            const IniEntry *entry = section->entries->pdata[e];
            if (words_include("source|labels|command|depends", entry->key) &&
                strpbrk(entry->value, "/-"))
                return true;
        }
    }
    return false;
}

static void feed_config(const uint8_t *bytes, size_t size) {
    g_autoptr(GError) error = NULL;
    g_autoptr(IniFile) file = ini_file_read(as_file(bytes, size), &error);
    if (file && names_other_files(file))
        return;
    if (file) {
        g_free(file->path);
        file->path = g_strdup("config.ini");
    }
    g_autoptr(Plan) plan = file ? plan_new(g_steal_pointer(&file), NULL, &error) : NULL;
    g_assert_true(!plan != !error);
    for (guint i = 0; plan && i < MIN(plan->cells->len, 50); i++) {
        Trial trial = plan_trial(plan, plan_cell(plan, i), 1);
        if (!plan_cell(plan, i)->problem->source)
            kind_check(plan->kind, &trial, NULL);
    }
}

static void check_dataset(const Dataset *set) {
    for (size_t i = 0; i < set->rows; i++) {
        g_assert_true(set->classes ? set->classes[i] < set->class_names->len
                                   : isfinite(set->targets[i]));
        for (size_t j = 0; set->features && j < set->dim; j++)
            g_assert_false(isinf(set->features[i * set->dim + j]));
        for (size_t at = set->features ? 0 : set->row_starts[i];
             !set->features && at < set->row_starts[i + 1]; at++)
            g_assert_true(set->columns[at] < set->dim && !isinf(set->entries[at]));
    }
}

static void check_pieces_read_alike(const DataSource *source, const Dataset *set,
                                    const GError *error) {
    g_autoptr(GError) other_error = NULL;
    psdlab_set_threads(2);
    g_autoptr(Dataset) other =
        data_source_read(source, &(ReadOptions){.piece_bytes = 32}, &other_error);
    g_assert_cmpstr(error ? error->message : NULL, ==, other_error ? other_error->message : NULL);
    if (!set || !other)
        return;
    g_assert_cmpmem(set->classes, set->rows * sizeof(uint32_t), other->classes,
                    other->rows * sizeof(uint32_t));
    if (set->features)
        g_assert_cmpmem(set->features, set->rows * set->dim * sizeof(double), other->features,
                        other->rows * other->dim * sizeof(double));
}

static void feed_data(const uint8_t *bytes, size_t size) {
    g_autoptr(DataSource) source = data_source_find(as_file(bytes, size), ".", NULL, true, NULL);
    for (LabelType type = LABEL_CLASS; source && type <= LABEL_NUMBER; type++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Dataset) set =
            data_source_read(source, &(ReadOptions){.label_type = type}, &error);
        g_assert_true(!set != !error);
        if (set)
            check_dataset(set);
        if (type == LABEL_CLASS && size % 4 == 0) /* threads are slow to start under ASan */
            check_pieces_read_alike(source, set, error);
    }
}

static void feed_model(const uint8_t *bytes, size_t size) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Model) model = model_read(as_file(bytes, size), &error);
    g_assert_true(!model != !error);
    if (!model)
        return;
    Rows empty_row = {1, model->dim, 1, .row_starts = (size_t[]){0, 0}};
    g_autofree double *z = g_new(double, model->rank);
    uint32_t class = 0;
    if (model_transform(model, &empty_row, z, NULL) && model->type != MODEL_SQUARED &&
        model_classify(model, z, 1, &class, NULL))
        g_assert_true(class < model->class_names->len);
}

const FuzzTarget fuzz_targets[] = {
    {"config", feed_config}, {"data", feed_data}, {"model", feed_model}, {0}};
