/* What can be told about a fit from the shape of its rows alone. */
#include "model/learner.h"
#include "preprocess/hashing.h"

static bool hashes(const Estimator *estimator, const Rows *rows) {
    MethodInput input = estimator->method->input;
    return input != INPUT_RAW && input != INPUT_STREAM && needs_hashing(rows);
}

static Rows shape_of(const Estimator *estimator, const Rows *rows) {
    Rows shape = *rows;
    shape.dim = hashes(estimator, rows) ? HASHED_DIM : rows->dim;
    return shape;
}

size_t estimator_rank(const Estimator *estimator, const Rows *rows) {
    Rows shape = shape_of(estimator, rows);
    return estimator->learner->rank(estimator, &shape);
}

double estimator_numbers(const Estimator *estimator, const Rows *rows) {
    Rows shape = shape_of(estimator, rows);
    return estimator->learner->numbers(estimator, &shape);
}

bool estimator_check(const Estimator *estimator, const Rows *rows, GError **error) {
    const Settings *problem = estimator->problem;
    if (settings_real_or(problem, "near", 0) > settings_real_or(problem, "far", 100))
        return fail_input(error, "%s: 'near' is above 'far'",
                          settings_origin(problem, "near", settings_origin(problem, "far", "")));
    Rows shape = shape_of(estimator, rows);
    size_t full = estimator->learner->full_rank(&shape), rank = given_rank(estimator, full, full);
    const char *origin = settings_origin(estimator->settings, "rank",
                                         settings_origin(problem, "rank", estimator->origin));
    if (rank > full && estimator->method->rank != RANK_NONE)
        return fail_input(error, "%s: rank %zu is above the dimension of %s, which is %zu", origin,
                          rank, estimator->name, full);
    if (rank < full && estimator->method->rank == RANK_FULL)
        return fail_input(error, "%s: %s needs full rank, which for %s is %zu", origin,
                          estimator->method->name, estimator->name, full);
    return true;
}

static char *rank_warning(const Estimator *estimator, size_t rank) {
    enum { HIGH_RANK = 500 };
    const Method *method = estimator->method;
    if (rank <= HIGH_RANK || !method_takes_start(method) || method->input == INPUT_ALL)
        return NULL;
    if (method->rank == RANK_FULL)
        return g_strdup_printf("%s needs full rank, here %zu, which may take hours; flat and polar "
                               "take a lower one",
                               method->name, rank);
    if (!settings_is(estimator->settings, "rank", "auto") || estimator->usual_rank)
        return NULL;
    return g_strdup_printf("%s gets rank %zu by default, which may take hours; 'rank' lowers it",
                           method->name, rank);
}

void estimator_warn(const Estimator *estimator, const Rows *rows, GPtrArray *notes) {
    enum { MANY_ROWS = 20000 };
    if (hashes(estimator, rows))
        g_ptr_array_add(
            notes, g_strdup_printf("%s needs dense rows, so %zu sparse columns are hashed into %d",
                                   estimator->method->name, rows->dim, HASHED_DIM));
    bool sees_all_pairs = method_has_key(estimator->method, "rows") &&
                          settings_is(estimator->settings, "rows", "all");
    char *warning = sees_all_pairs && rows->count > MANY_ROWS
                        ? g_strdup_printf("%s compares all pairs of %zu rows, which may take "
                                          "hours; 'rows' has it learn from fewer",
                                          estimator->method->name, rows->count)
                        : rank_warning(estimator, estimator_rank(estimator, rows));
    if (warning)
        g_ptr_array_add(notes, warning);
}
