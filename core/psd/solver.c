#include "psd/solver.h"

#include <math.h>

static _Thread_local size_t gradient_count;

void psd_count_gradients(size_t observations) {
    gradient_count += observations;
}

size_t psdlab_gradient_count(void) {
    return gradient_count;
}

bool psd_has_converged(const psd_space *space, double tolerance, const double *point, double cost,
                       const double *next, double next_cost) {
    size_t size = space->dim * space->rank;
    return cost - next_cost <= tolerance * fabs(cost) ||
           psd_kernels->squared_distance(next, point, size) <=
               tolerance * tolerance * psd_dot(point, point, size);
}
