/* Usage: regression cost REPEATS, or regression fit REPEATS EPOCHS */
#include "driver.h"

#include <string.h>

typedef struct {
    psdlab_observations data;
    size_t rank, epochs;
    double *start, *result;
} Problem;

static void cost_and_gradient(void *context) {
    const Problem *problem = context;
    double cost = 0;
    require(psdlab_cost(&problem->data, problem->rank, problem->start, &cost, problem->result));
}

static void fit(void *context) {
    const Problem *problem = context;
    psdlab_fit_options options = psdlab_fit_defaults();
    options.solver = PSDLAB_ONLINE;
    options.epochs = problem->epochs;
    memcpy(problem->result, problem->start, problem->data.dim * problem->rank * sizeof(double));
    require(psdlab_fit(&problem->data, &options, problem->rank, problem->result,
                       &(psdlab_fit_report){0}));
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    Problem problem = {.data.form = PSDLAB_VECTORS, .epochs = argc > 3 ? argument(argv, 3) : 0};
    size_t input_count = 0, factor_size = 0;
    problem.data.inputs = read_array("inputs", sizeof(double), &input_count);
    problem.data.targets = read_array("targets", sizeof(double), &problem.data.count);
    problem.start = read_array("start", sizeof(double), &factor_size);
    problem.data.dim = input_count / problem.data.count;
    problem.rank = factor_size / problem.data.dim;
    problem.result = g_new(double, factor_size);
    time_job(g_str_equal(argv[1], "fit") ? fit : cost_and_gradient, &problem, argument(argv, 2),
             problem.result, factor_size);
    return 0;
}
