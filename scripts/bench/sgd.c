/* Averaged logistic SGD with L2, over one shuffled pass, for each c in the array "steps".
 * Usage: sgd REPEATS DIM L2, with the arrays of dense rows, or of sparse ones if there are starts.
 */
#include "driver.h"

typedef struct {
    psdlab_sgd_problem problem;
    psdlab_samples samples;
    double *steps, *result;
    size_t runs;
} Sweep;

static void sweep(void *context) {
    const Sweep *job = context;
    size_t count = job->samples.count;
    g_autofree uint32_t *order = g_new(uint32_t, count);
    psdlab_random random = psdlab_random_stream(1, "order", 1);
    psdlab_random_order(&random, (uint32_t)count, order);
    g_autofree psdlab_sgd_setting *settings = g_new(psdlab_sgd_setting, job->runs);
    g_autofree const uint32_t **picks = g_new(const uint32_t *, job->runs);
    for (size_t k = 0; k < job->runs; k++) {
        settings[k] = (psdlab_sgd_setting){{job->steps[k], 0.5, 1}, PSDLAB_AVERAGE_ALL, 0};
        picks[k] = order;
    }
    psdlab_sgd *sgd = NULL;
    require(psdlab_sgd_new(&job->problem, settings, job->runs, &sgd));
    require(psdlab_sgd_feed(sgd, &job->samples, picks, count));
    for (size_t k = 0; k < job->runs; k++)
        psdlab_sgd_result(sgd, k, job->result + k * job->problem.dim);
    psdlab_sgd_free(sgd);
}

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    size_t dim = argument(argv, 2), length = 0;
    Sweep job = {.problem = {.loss = {PSDLAB_LOGISTIC, .l2 = g_ascii_strtod(argv[3], NULL)},
                             .dim = dim,
                             .sparse = g_file_test("starts", G_FILE_TEST_EXISTS)},
                 .samples.dim = dim};
    job.samples.values = read_array("values", sizeof(double), &length);
    job.samples.labels = read_array("labels", sizeof(double), &job.samples.count);
    if (job.problem.sparse) {
        job.samples.row_starts = read_array("starts", sizeof(size_t), &length);
        job.samples.columns = read_array("columns", sizeof(uint32_t), &length);
    }
    job.steps = read_array("steps", sizeof(double), &job.runs);
    job.result = g_new(double, job.runs *dim);
    time_job(sweep, &job, argument(argv, 1), job.result, job.runs * dim);
    return 0;
}
