/* Usage: regression cost REPEATS */
#include "driver.h"

typedef struct {
    psdlab_observations data;
    size_t rank;
    double *start, *result;
} Problem;

static void cost_and_gradient(void *context) {
    const Problem *problem = context;
    double cost = 0;
    require(psdlab_cost(&problem->data, problem->rank, problem->start, &cost, problem->result));
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    Problem problem = {.data.form = PSDLAB_VECTORS};
    size_t input_count = 0, factor_size = 0;
    problem.data.inputs = read_array("inputs", sizeof(double), &input_count);
    problem.data.targets = read_array("targets", sizeof(double), &problem.data.count);
    problem.start = read_array("start", sizeof(double), &factor_size);
    problem.data.dim = input_count / problem.data.count;
    problem.rank = factor_size / problem.data.dim;
    problem.result = g_new(double, factor_size);
    time_job(cost_and_gradient, &problem, argument(argv, 2), problem.result, factor_size);
    return 0;
}
