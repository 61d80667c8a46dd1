/* Usage: auto RANK SEED, where rank 0 is the learner's choice. The result is the factor. */
#include "driver.h"

typedef struct {
    psdlab_samples rows;
    const uint32_t *classes;
    psdlab_auto_options options;
    double *result;
} Problem;

static void learn(void *context) {
    const Problem *problem = context;
    psdlab_auto_metric metric;
    require(psdlab_auto(&problem->rows, problem->classes, &problem->options, &metric));
    memcpy(problem->result, metric.factor, metric.rank * problem->rows.dim * sizeof(double));
    free(metric.factor);
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    Problem problem = {
        .options = {argument(argv, 1), psdlab_random_stream(argument(argv, 2), "bench", 0), NULL}};
    size_t numbers = 0;
    problem.rows.values = read_array("points", sizeof(double), &numbers);
    problem.classes = read_array("classes", sizeof(uint32_t), &problem.rows.count);
    size_t dim = problem.rows.dim = numbers / problem.rows.count;
    size_t size = dim * (problem.options.rank ? problem.options.rank : dim);
    problem.result = g_new0(double, size);
    time_job(learn, &problem, 1, problem.result, size);
    return 0;
}
