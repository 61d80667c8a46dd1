/* Usage: metric itml|lmnn REPEATS. Learns at full rank from W = I; the result is the factor. */
#include "driver.h"

typedef struct {
    psdlab_observations data;
    const uint32_t *classes;
    bool by_lmnn;
    double *factor;
} Problem;

static void learn(void *context) {
    const Problem *problem = context;
    size_t dim = problem->data.dim;
    for (size_t i = 0; i < dim * dim; i++)
        problem->factor[i] = i % (dim + 1) == 0;
    psdlab_itml_options itml = psdlab_itml_defaults();
    psdlab_lmnn_options lmnn = psdlab_lmnn_defaults();
    psdlab_fit_report report;
    if (problem->by_lmnn)
        require(
            psdlab_lmnn(&problem->data, problem->classes, &lmnn, dim, problem->factor, &report));
    else
        require(psdlab_itml(&problem->data, &itml, dim, problem->factor, &report));
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    Problem problem = {.data.form = PSDLAB_POINT_PAIRS, .by_lmnn = g_str_equal(argv[1], "lmnn")};
    psdlab_observations *data = &problem.data;
    size_t numbers = 0;
    data->inputs = read_array("points", sizeof(double), &numbers);
    data->pairs = read_array("pairs", sizeof(psdlab_pair), &data->count);
    data->targets = read_array("bounds", sizeof(double), &data->count);
    data->relations = read_array("relations", sizeof(int8_t), &data->count);
    problem.classes = read_array("classes", sizeof(uint32_t), &data->point_count);
    data->dim = numbers / data->point_count;
    size_t factor_size = data->dim * data->dim;
    problem.factor = g_new(double, factor_size);
    time_job(learn, &problem, argument(argv, 2), problem.factor, factor_size);
    return 0;
}
