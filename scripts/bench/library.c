/* Usage: library metric|kernel|regression METHOD RANK. Makes the start, and fits it with the
 * library's default options. The result is 1 if the fit diverged, and otherwise 0. */
#include "driver.h"

typedef struct {
    const char *kind, *method;
    size_t rank;
    psdlab_samples rows;
    const uint32_t *classes;
    psdlab_observations data;
    double *factor, *kernel, *bounds;
    psdlab_fit_report report;
    double diverged;
} Problem;

static bool is(const Problem *problem, const char *method) {
    return g_str_equal(problem->method, method);
}

static psdlab_status make_start(Problem *p) {
    size_t count = p->rows.count, dim = p->rows.dim;
    psdlab_random random = psdlab_random_stream(1, "start", 0);
    if (g_str_equal(p->kind, "regression"))
        return psdlab_random_frame(&random, dim, p->rank, p->factor);
    if (g_str_equal(p->kind, "metric"))
        return psdlab_sample_pca(&p->rows, p->rank, p->factor);
    require(psdlab_gaussian_kernel(p->rows.values, count, dim, 0.5 / (double)dim, p->kernel));
    require(psdlab_centre_kernel(p->kernel, count));
    return psdlab_kernel_pca(p->kernel, count, p->rank, p->factor);
}

/* Each pair is to come a quarter closer, or go a quarter further. */
static void set_bounds(Problem *p) {
    require(psdlab_predict(&p->data, p->rank, p->factor, p->bounds));
    for (size_t i = 0; i < p->data.count; i++)
        p->bounds[i] *= 1 - 0.25 * p->data.relations[i];
}

static psdlab_status fit(Problem *p) {
    psdlab_itml_options itml = psdlab_itml_defaults();
    psdlab_lmnn_options lmnn = psdlab_lmnn_defaults();
    psdlab_epoch_options epochs = psdlab_epoch_defaults();
    psdlab_tracking_options oja = {{4, 0.5, 1}, epochs.epochs, epochs.random};
    if (is(p, "itml") || is(p, "logdet-kl"))
        return psdlab_itml(&p->data, &itml, p->rank, p->factor, &p->report);
    if (is(p, "lego"))
        return psdlab_lego(&p->data, PSDLAB_AUTO, &epochs, p->rank, p->factor, &p->report);
    if (is(p, "pola"))
        return psdlab_pola(&p->data, PSDLAB_AUTO, &epochs, p->rank, p->factor, &p->report);
    if (is(p, "lmnn"))
        return psdlab_lmnn(&p->data, p->classes, &lmnn, p->rank, p->factor, &p->report);
    if (is(p, "oja"))
        return psdlab_track_subspace(p->rows.values, p->rows.count, p->rows.dim, &oja, p->rank,
                                     p->factor);
    if (is(p, "ksr"))
        return psdlab_ksr(p->kernel, &p->data, &(psdlab_ksr_options){5, 0.01}, p->rank, p->factor);
    if (is(p, "mvu"))
        return psdlab_mvu(p->kernel, p->rows.count, &(psdlab_mvu_options){5, 1e-3, 5000}, p->rank,
                          p->factor, &p->report);
    psdlab_fit_options options = psdlab_fit_defaults();
    options.geometry = is(p, "polar")              ? PSDLAB_POLAR
                       : is(p, "affine-invariant") ? PSDLAB_AFFINE
                       : is(p, "log-euclidean")    ? PSDLAB_LOG_EUCLIDEAN
                                                   : PSDLAB_FLAT;
    if (options.geometry == PSDLAB_LOG_EUCLIDEAN)
        options.solver = PSDLAB_BATCH;
    return psdlab_fit(&p->data, &options, p->rank, p->factor, &p->report);
}

static void learn(void *context) {
    Problem *p = context;
    if (is(p, "auto")) {
        psdlab_auto_options options = {p->rank, psdlab_random_stream(1, "auto", 0), NULL};
        psdlab_auto_metric metric;
        require(psdlab_auto(&p->rows, p->classes, &options, &metric));
        free(metric.factor);
        return;
    }
    require(make_start(p));
    if (is(p, "pca") || is(p, "kpca"))
        return;
    if (p->data.pairs)
        set_bounds(p);
    require(fit(p));
    p->diverged = p->report.ending == PSDLAB_DIVERGED;
}

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    Problem p = {.kind = argv[1], .method = argv[2], .rank = argument(argv, 3)};
    size_t size = 0;
    p.classes = read_array("classes", sizeof(uint32_t), &p.rows.count);
    p.rows.values = read_array("values", sizeof(double), &size);
    p.rows.dim = *(size_t *)read_array("dim", sizeof(size_t), &size);
    if (g_file_test("columns", G_FILE_TEST_EXISTS)) {
        p.rows.columns = read_array("columns", sizeof(uint32_t), &size);
        p.rows.row_starts = read_array("starts", sizeof(size_t), &size);
    }
    p.data =
        (psdlab_observations){.form = PSDLAB_VECTORS, .dim = p.rows.dim, .inputs = p.rows.values};
    p.data.targets = read_array("targets", sizeof(double), &p.data.count);
    if (!g_str_equal(p.kind, "regression")) {
        p.data.form = PSDLAB_POINT_PAIRS;
        p.data.point_count = p.rows.count;
        p.data.pairs = read_array("pairs", sizeof(psdlab_pair), &p.data.count);
        p.data.relations = read_array("relations", sizeof(int8_t), &p.data.count);
        p.data.targets = p.bounds = g_new(double, p.data.count);
    }
    if (g_str_equal(p.kind, "kernel")) {
        p.data.form = PSDLAB_INDEX_PAIRS;
        p.data.dim = p.rows.count;
        p.kernel = g_malloc_n(p.rows.count, p.rows.count * sizeof(double));
    }
    p.factor = g_malloc0_n(p.data.dim, p.rank * sizeof(double));
    time_job(learn, &p, 1, &p.diverged, 1);
    return 0;
}
