/* Small sets are cross-validated, and then fitted whole. Of a large one, a metric is learnt once,
 * without a few rows, which then join its neighbours. */
#include "model/validation.h"

#include "base/growth.h"
#include "model/calibration.h"
#include "model/predict.h"
#include "model/score.h"
#include "preprocess/folds.h"
#include "preprocess/hashing.h"

enum { FOLDS = 5, ENOUGH_ROWS = 500, MANY_ROWS = 5000, MOST_HELD_OUT = 1000 };

/* What a group's rows add to the two tests of whether anything was learnt. */
typedef struct {
    double loss;       /* the constant's less the model's */
    double covariance; /* of the votes with the truth, which also shows for rare classes */
} Gains;

typedef struct {
    size_t rows;
    double constant;
    double loss, euclidean_loss, constant_loss;
    size_t euclidean_rows;
    double variance, *priors; /* of the targets, or each class's share of the rows */
    double chance;            /* that two rows are of one class */
    GHashTable *gains;        /* by group */
    HeldOutVotes votes;
    const Rows *held_out;
    uint32_t *predicted;
} Scores;

static void scores_clear(Scores *scores) {
    g_free(scores->priors);
    g_hash_table_unref(scores->gains);
    held_out_votes_clear(&scores->votes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scores, scores_clear)

/* The commonest class, or the mean target. It is taken from all rows, since what a fold's training
 * rows have most of, its held-out rows have least of. */
static void find_constant(Scores *scores, const Rows *rows) {
    double share = 1 / (double)rows->count, *priors = g_new0(double, rows->class_count + 1);
    scores->priors = priors;
    for (size_t i = 0; i < rows->count; i++)
        if (!rows->classes)
            scores->constant += share * rows->targets[i];
        else if ((priors[rows->classes[i]] += share) > priors[(size_t)scores->constant])
            scores->constant = rows->classes[i];
    for (size_t i = 0; !rows->classes && i < rows->count; i++)
        scores->variance += share * pow(rows->targets[i] - scores->constant, 2);
    for (size_t c = 0; c < rows->class_count; c++)
        scores->chance += priors[c] * priors[c];
}

static Gains *gains_of(const Scores *scores, size_t row) {
    const uint32_t *groups = scores->held_out->groups;
    void *group = GSIZE_TO_POINTER(groups ? groups[row] : scores->rows + row);
    if (!g_hash_table_contains(scores->gains, group))
        g_hash_table_insert(scores->gains, group, g_new0(Gains, 1));
    return g_hash_table_lookup(scores->gains, group);
}

static double loss_of(const Rows *rows, size_t i, double prediction) {
    return rows->classes ? prediction != rows->classes[i] : pow(prediction - rows->targets[i], 2);
}

static void keep_votes(void *context, size_t query, const Votes *votes) {
    Scores *scores = context;
    scores->predicted[query] = votes_winner(votes);
    uint32_t truth = scores->held_out->classes[query];
    held_out_votes_add(&scores->votes, votes, truth);
    double covariance = votes->shares[truth] - scores->priors[truth] + scores->chance;
    for (size_t c = 0; c < votes->count; c++)
        covariance -= votes->shares[votes->classes[c]] * scores->priors[votes->classes[c]];
    gains_of(scores, query)->covariance += covariance;
}

static bool score_model(Scores *scores, const Model *model, const Rows *held_out, GError **error) {
    size_t count = held_out->count;
    g_autofree double *z = model_embedding(model, held_out, error);
    g_autofree uint32_t *predicted = NULL;
    if (!z || !ALLOCATE(predicted, count, error))
        return false;
    scores->held_out = held_out;
    scores->predicted = predicted;
    bool has_votes = model->ballots || model->type == MODEL_LOGISTIC;
    if (held_out->classes && !(has_votes ? model_poll(model, z, count, keep_votes, scores, error)
                                         : model_classify(model, z, count, predicted, error)))
        return false;
    for (size_t i = 0; i < count; i++) {
        double loss = loss_of(held_out, i, held_out->classes ? predicted[i] : z[i]);
        double constant_loss = loss_of(held_out, i, scores->constant);
        /* One odd row must not decide the test. */
        double most = held_out->classes ? 1 : 10 * scores->variance;
        gains_of(scores, i)->loss += CLAMP(constant_loss - loss, -most, most);
        scores->loss += loss;
        scores->constant_loss += constant_loss;
    }
    scores->rows += count;
    return true;
}

/* The baseline keeps every feature of every row, so it gets a sample of a very large set. */
static bool score_euclidean(Scores *scores, Estimator estimator, const Rows *training,
                            const Rows *held_out, GError **error) {
    enum { MOST_NUMBERS = 1 << 22, FEWEST_ROWS = 200 };
    g_autoptr(Rows) sample = rows_view(training, "/sample");
    size_t dim = needs_hashing(sample) ? HASHED_DIM : sample->dim;
    sample->count = MIN(sample->count, MAX(MOST_NUMBERS / dim, FEWEST_ROWS));
    scores->euclidean_rows = sample->count < training->count ? sample->count : 0;
    g_autoptr(Cache) cache = cache_new();
    estimator.cache = cache;
    estimator.learner = &metric_learner;
    estimator.method = method_find("euclidean");
    estimator.settings = &(Settings){0};
    estimator.scaling = settings_text(estimator.problem, "scale")
                            ?: rows_are_sparse(sample) ? "none"
                                                       : "robust";
    g_auto(FitReport) report = {0};
    g_autoptr(Model) model = estimator_fit(&estimator, sample, &report, error);
    double loss = 0;
    bool ok = model && model_loss(model, held_out, &loss, error);
    scores->euclidean_loss += loss;
    return ok;
}

/* `learnt_from` is `training`, or else the stream that it is a sample of. */
static Model *fit_and_score(Scores *scores, Estimator estimator, const Rows *learnt_from,
                            const Rows *training, const Rows *held_out, FitReport *report,
                            GError **error) {
    g_autoptr(Cache) cache = cache_new();
    estimator.cache = cache;
    g_autoptr(Model) model = estimator_fit(&estimator, learnt_from, report, error);
    g_clear_pointer(&cache, cache_free);
    if (!model || report->ending == PSDLAB_DIVERGED)
        return g_steal_pointer(&model);
    return score_model(scores, model, held_out, error) &&
                   (!held_out->classes ||
                    score_euclidean(scores, estimator, training, held_out, error))
               ? g_steal_pointer(&model)
               : NULL;
}

/* Each of the two tests is one-sided, at 2.5%. Groups are the independent units. */
static bool has_learnt(const Scores *scores) {
    Gains sums = {0}, squares = {0};
    GHashTableIter each;
    g_hash_table_iter_init(&each, scores->gains);
    for (Gains *gains = NULL; g_hash_table_iter_next(&each, NULL, (void **)&gains);) {
        sums.loss += gains->loss;
        squares.loss += gains->loss * gains->loss;
        sums.covariance += gains->covariance;
        squares.covariance += gains->covariance * gains->covariance;
    }
    return sums.loss > 1.96 * sqrt(squares.loss) ||
           sums.covariance > 1.96 * sqrt(squares.covariance) + 1e-6;
}

static void record_scores(Model *model, const Scores *scores) {
    if (!scores->rows || !isfinite(scores->loss + scores->constant_loss))
        return;
    double rows = (double)scores->rows;
    model->held_out = (psdlab_held_out){.rows = scores->rows,
                                        .loss = scores->loss / rows,
                                        .euclidean_loss = scores->euclidean_loss / rows,
                                        .constant_loss = scores->constant_loss / rows,
                                        .euclidean_rows = scores->euclidean_rows,
                                        .beats_constant = has_learnt(scores)};
    if (scores->votes.ends->len)
        model->calibration = calibrate(&scores->votes, model->class_count);
}

static Model *fit_fold(Scores *scores, const Estimator *estimator, const Rows *rows, size_t fold,
                       size_t folds, FitReport *report, GError **error) {
    g_autoptr(Rows) training = rows_of_fold(rows, fold, folds, false, "", error);
    g_autoptr(Rows) held_out = training ? rows_of_fold(rows, fold, folds, true, "", error) : NULL;
    if (!held_out)
        return NULL;
    held_out->count = MIN(held_out->count, 2 * MOST_HELD_OUT);
    return fit_and_score(scores, *estimator, training, training, held_out, report, error);
}

static Model *cross_validate(Scores *scores, const Estimator *estimator, const Rows *rows,
                             const Rows *shuffled, FitReport *report, GError **error) {
    size_t groups = group_count(shuffled), folds = MIN(FOLDS, groups);
    /* A fold's fit must be left with rows enough to tune on. */
    size_t fewest = MAX(3, 2 * settings_size_or(estimator->settings, "tune_folds", 0));
    for (size_t fold = 0; groups >= fewest && fold < folds && scores->rows < ENOUGH_ROWS; fold++) {
        g_auto(FitReport) ignored = {0};
        g_autoptr(Model) model =
            fit_fold(scores, estimator, shuffled, fold, folds, &ignored, error);
        if (!model)
            return NULL;
        if (ignored.ending == PSDLAB_DIVERGED) {
            report->ending = PSDLAB_DIVERGED;
            return g_steal_pointer(&model);
        }
    }
    return estimator_fit(estimator, rows, report, error);
}

static Model *fit_once(Scores *scores, const Estimator *estimator, const Rows *rows,
                       FitReport *report, GError **error) {
    size_t folds = MAX(10, rows->count / MOST_HELD_OUT);
    g_autoptr(Model) model = fit_fold(scores, estimator, rows, 0, folds, report, error);
    return model && (report->ending == PSDLAB_DIVERGED ||
                     (model_set_neighbours(model, rows, error) && model_prepare_vote(model, error)))
               ? g_steal_pointer(&model)
               : NULL;
}

/* A stream that is too long for memory does without the first rows of its first chunk. */
static Model *fit_stream(Scores *scores, const Estimator *estimator, const Rows *rows,
                         FitReport *report, GError **error) {
    g_autoptr(Rows) chunk = rows_of_chunk(rows, 0, error);
    if (!chunk)
        return NULL;
    find_constant(scores, chunk);
    size_t count = MIN(chunk->count / FOLDS, MOST_HELD_OUT);
    if (!count)
        return estimator_fit(estimator, rows, report, error);
    g_autoptr(Rows) held_out = rows_between(chunk, 0, count, error);
    g_autoptr(Rows) training = held_out ? rows_between(chunk, count, chunk->count, error) : NULL;
    RowStream stream = *rows->stream;
    stream.skipped = count;
    Rows rest = *rows;
    rest.stream = &stream;
    rest.count -= count;
    return training ? fit_and_score(scores, *estimator, &rest, training, held_out, report, error)
                    : NULL;
}

Model *fit_with_validation(const Estimator *estimator, const Rows *rows, const Rows *shuffled,
                           FitReport *report, GError **error) {
    g_auto(Scores) scores = {.gains = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                             .votes = held_out_votes_new()};
    if (!rows->stream)
        find_constant(&scores, shuffled);
    MethodInput input = estimator->method->input;
    bool learns_from_classes =
        input == INPUT_RAW || input == INPUT_OBSERVATIONS || input == INPUT_CLASSES;
    bool is_large = shuffled->count >= MANY_ROWS && group_count(shuffled) >= ENOUGH_ROWS;
    Model *model = rows->stream ? fit_stream(&scores, estimator, rows, report, error)
                   : learns_from_classes && is_large
                       ? fit_once(&scores, estimator, shuffled, report, error)
                       : cross_validate(&scores, estimator, rows, shuffled, report, error);
    if (model)
        record_scores(model, &scores);
    return model;
}
