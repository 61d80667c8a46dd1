/* The function that an SGD trial minimises, with its minimum and the constants of the theorems.
 * It is the same in every repeat; repeats differ in their noise, or in the rows that they draw. */
#pragma once

#include "kinds/folds.h"

extern const Param sgd_problem_params[];

typedef struct {
    psdlab_loss loss;
    psdlab_samples samples; /* a function of one variable has only their dim */
    double start, noise;    /* of such a function */
    double *optimum;        /* θ* */
    double blown_up;        /* an excess that no sound run ends with */
    bool has_minimiser;     /* not so if a hyperplane parts the classes */
    psdlab_sgd_constants constants;
    GPtrArray *arrays; /* all that it owns */
} SgdProblem;

size_t sgd_step_count(const Trial *trial);
bool check_sgd_problem(const Trial *trial, GError **error);

/* The cache owns it; NULL on failure. */
const SgdProblem *sgd_problem(const Trial *trial, GError **error);
