/* Usage: eval kmeans REPEATS DIM CLUSTERS STARTS SEED     the result is the inertia
 *        eval nearest REPEATS DIM K                       the result is the neighbours' indices */
#include "driver.h"

typedef struct {
    double *points, *queries, *result;
    size_t dim, count, query_count, k, starts, seed;
} Problem;

static void cluster(void *context) {
    const Problem *problem = context;
    g_autofree uint32_t *assignments = g_new(uint32_t, problem->count);
    require(psdlab_kmeans(problem->points, problem->count, problem->dim, problem->k,
                          problem->starts, psdlab_random_stream(problem->seed, "kmeans", 0),
                          assignments, problem->result));
}

static void search(void *context) {
    const Problem *problem = context;
    size_t found = problem->query_count * problem->k;
    g_autofree psdlab_neighbour *neighbours = g_new(psdlab_neighbour, found);
    require(psdlab_nearest(problem->points, problem->count, problem->queries, problem->query_count,
                           problem->dim, problem->k, neighbours));
    for (size_t i = 0; i < found; i++)
        problem->result[i] = neighbours[i].index;
}

int main(int argc, char **argv) {
    bool clusters = argc == 7 && g_str_equal(argv[1], "kmeans");
    if (!clusters && !(argc == 5 && g_str_equal(argv[1], "nearest")))
        return 2;
    Problem problem = {.dim = argument(argv, 3), .k = argument(argv, 4)};
    size_t point_size = problem.dim * sizeof(double);
    problem.points = read_array("points", point_size, &problem.count);
    if (clusters) {
        problem.starts = argument(argv, 5);
        problem.seed = argument(argv, 6);
    } else {
        problem.queries = read_array("queries", point_size, &problem.query_count);
    }
    size_t result_count = clusters ? 1 : problem.query_count * problem.k;
    problem.result = g_new(double, result_count);
    time_job(clusters ? cluster : search, &problem, argument(argv, 2), problem.result,
             result_count);
    return 0;
}
