/* Kind `kernel`: move a given kernel's points so that pairs of one class come closer and others
 * part. It is transductive: the points that are scored also gave their labels to the pairs. */
#include "kinds/constraints.h"
#include "kinds/kernel/points.h"
#include "kinds/kernel/scores.h"
#include "kinds/memo.h"
#include "kinds/start.h"
#include "kinds/synthetic.h"
#include "kinds/tuning.h"

#include <math.h>

enum { USUAL_RANK = 32 };

static const Param margin_params[] = {
    {"margin", PARAM_REAL, "0.25",
     .help = "a pair's bound is its given squared distance times 1 - margin, or 1 + margin",
     .min = 0, .max = 1},
    {0},
};

static const Param method_params[] = {
    {"start", PARAM_WORD, "pca", .help = "the first factor; pca is kernel PCA",
     .words = "pca|identity|gaussian"},
    {0},
};

typedef struct {
    const Trial *trial;
    const Fold *points;
    size_t rank;
} Scorer;

static size_t rank_of(const Trial *trial) {
    size_t points = kernel_point_count(trial), usual = MIN(points, USUAL_RANK);
    if (settings_is(trial->problem, "kernel", "linear"))
        usual = MIN(usual, kernel_feature_count(trial));
    return model_rank(trial, usual, points);
}

static size_t pair_count(const Trial *trial) {
    return constraints_wanted(trial, kernel_point_count(trial), kernel_class_count(trial));
}

static void score_curves(void *context, Outcome *outcome, const double *factor, size_t step,
                         double seconds) {
    const Scorer *scorer = context;
    double nmi = NAN, knn_error = NAN;
    kernel_scores(&nmi, &knn_error, scorer->trial, &scorer->points->train, factor, scorer->rank,
                  NULL);
    outcome_add_curve_point(outcome, "nmi", step, seconds, nmi);
    outcome_add_curve_point(outcome, "error", step, seconds, knn_error);
}

static bool draw_constraints(Constraints *constraints, const Trial *trial, const Fold *points,
                             GError **error) {
    psdlab_observations indices = {.point_count = points->train.rows};
    *constraints = constraints_draw(trial_stream(trial, "pairs", 0), pair_count(trial), &indices,
                                    points->train.classes);
    if (!kernel_distances(constraints->bounds, trial, points, constraints->pairs,
                          constraints->count, error))
        return false;
    double margin = settings_real(trial->problem, "margin");
    for (size_t p = 0; p < constraints->count; p++)
        constraints->bounds[p] *=
            constraints->relations[p] == PSDLAB_AT_MOST ? 1 - margin : 1 + margin;
    return true;
}

static double *start_of(const Scorer *scorer, GError **error) {
    size_t n = scorer->points->train.rows;
    if (!starts_from_pca(scorer->trial, n, scorer->rank))
        return plain_start(scorer->trial, n, scorer->rank, 0);
    return g_memdup2(kernel_principal_factor(scorer->trial, scorer->points, scorer->rank, error),
                     n * scorer->rank * sizeof(double));
}

static bool report_scores(const Scorer *scorer, const double *factor, Outcome *outcome,
                          GError **error) {
    double nmi = NAN, knn_error = NAN;
    if (!kernel_scores(&nmi, &knn_error, scorer->trial, &scorer->points->train, factor,
                       scorer->rank, error))
        return false;
    outcome_add_metric(outcome, "nmi", nmi);
    outcome_add_metric(outcome, "error", knn_error);
    return true;
}

/* Tuning holds out pairs, since all the points are needed. */
static bool learn_and_score(const void *context, const Trial *trial, size_t index, size_t parts,
                            Tally *tally, GError **error) {
    Scorer scorer = {trial, context, rank_of(trial)};
    psdlab_observations indices = {.form = PSDLAB_INDEX_PAIRS, .dim = scorer.points->train.rows};
    g_autofree double *factor = start_of(&scorer, error);
    g_auto(Constraints) constraints = {0};
    if (!factor || !draw_constraints(&constraints, trial, scorer.points, error))
        return false;
    Constraints held_out = constraints_hold_out(&constraints, index, parts);
    Task task = {.observations = constraints_on(&constraints, indices), .rank = scorer.rank};
    if (trial->method->needs_kernel && !(task.kernel = kernel_matrix(trial, scorer.points, error)))
        return false;
    if (!train(trial, task, factor, (CurveScorer){score_curves, &scorer}, tally, error))
        return false;
    if (tally->outcome->status != TRIAL_OK)
        return true;
    if (parts == 0)
        return report_scores(&scorer, factor, tally->outcome, error);
    psdlab_observations unseen = constraints_on(&held_out, indices);
    double disorder = NAN;
    if (!pair_disorder(&disorder, &unseen, factor, scorer.rank, error))
        return false;
    tally->loss += disorder;
    tally->weight++;
    return true;
}

static bool run(const Trial *trial, Outcome *outcome, GError **error) {
    memo_trim();
    const Fold *points = kernel_points(trial, error);
    Tally tally = {.outcome = outcome};
    if (!points || !run_tuned(trial, (Learner){learn_and_score, points}, &tally, error))
        return false;
    report_effort(&tally);
    return true;
}

static bool check(const Trial *trial, GError **error) {
    if (!check_kernel_data(trial, error))
        return false;
    size_t points = kernel_point_count(trial),
           neighbours = settings_size(trial->problem, "neighbours");
    if (!check_rank(trial, points, error))
        return false;
    if (neighbours > scored_point_count(trial, points) / 2)
        return fail_input(error, "%s: half of the %zu scored points are too few for %zu neighbours",
                          settings_origin(trial->problem, "neighbours", trial->origin),
                          scored_point_count(trial, points), neighbours);
    double n = (double)points, rank = (double)rank_of(trial);
    double squares =
        2 * trial->method->needs_kernel + !settings_is(trial->problem, "kernel", "linear");
    return check_memory(trial,
                        n * (squares * n + 2 * (double)kernel_feature_count(trial) + 12 * rank) +
                            13 * (double)pair_count(trial),
                        error);
}

const Kind kernel_kind = {
    .name = "kernel",
    .summary = "learn a low-rank kernel from labelled pairs, and score it by K-means and kNN",
    .groups = {{"data", .params = source_params},
               {"data", .params = synthetic_params},
               {"data", .params = synthetic_class_params},
               {"data", .params = kernel_data_params},
               {"data", .params = gaussian_params},
               {"constraints", .params = pair_params},
               {"constraints", .params = margin_params},
               {"score", .params = kernel_score_params},
               {"score", .params = memory_params},
               {"method", .params = rank_params},
               {"method", .params = method_params, .for_fitting = true},
               {"method", .params = tuning_params}},
    .metrics = {"nmi", "error", "iterations", "seconds"},
    .extra_metrics = {"converged", "memory", "passes", "tuning_seconds"},
    .check = check,
    .run = run,
};
