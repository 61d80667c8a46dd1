/* Gives each candidate a weight by cross-validation on a sample of the training rows. A few
 * held-out rows cannot tell similar candidates apart, so those get similar weights. */
#include "auto/learner.h"
#include "auto/tasks.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

/* The last two gain least from more rows, so they are tried only where an ensemble is allowed. */
enum { UNWEIGHTED, FULL_WHITENING, BY_RELEVANCE, SELECTED, LITTLE_WHITENING, LDA };
static const psd_candidate candidates[PSD_CANDIDATES] = {
    [UNWEIGHTED] = {"all columns alike", PSD_UNIFORM, 0.3, 0.3, 5, false},
    [FULL_WHITENING] = {"full whitening", PSD_UNIFORM, 0.001, 0.06, 1.5, false},
    [BY_RELEVANCE] = {"columns by relevance", PSD_BY_RELEVANCE, 0.4, 0.3, 5, false},
    [SELECTED] = {"selected columns", PSD_SELECTED, 0.5, 0.2, 5, false},
    [LITTLE_WHITENING] = {"little whitening", PSD_BY_RELEVANCE, 0.9, 0.2, 5, false},
    [LDA] = {"linear discriminants", PSD_UNIFORM, 0.7, 0, 0, true},
};

enum { FOLDS = 3, MOST_ROWS = 1800, FEWEST_ROWS = 15, FEWEST_TRAINING = 5, ENOUGH_HELD_OUT = 500 };

typedef struct {
    psd_subset sample; /* its list of rows is followed by a second copy */
    size_t all_rows;   /* of which it is a sample */
    size_t rank, tried, folds;
    size_t ends[FOLDS + 1]; /* fold f holds out the rows from ends[f] up to ends[f + 1] */
    psdlab_random random;
    psd_scores scores[PSD_CANDIDATES][FOLDS];
} cross_validation;

/* Takes the first rows, which are a random sample. Of very many classes it takes only some, so that
 * each of those still has several rows. */
static size_t draw_sample(uint32_t *rows, psd_subset set) {
    enum { MOST_CLASSES = 100 };
    size_t count = 0;
    for (size_t i = 0; i < set.count && count < MOST_ROWS; i++)
        if (set.count <= MOST_ROWS || psd_class_of(set, i) < MOST_CLASSES)
            rows[count++] = set.rows[i];
    return count;
}

/* Brings each group's rows together. The groups are numbered at random, so their order is too. */
static void sort_by_group(uint32_t *rows, size_t count, const uint32_t *groups) {
    for (size_t i = 1; i < count; i++) {
        uint32_t row = rows[i];
        size_t at = i;
        for (; at > 0 && groups[rows[at - 1]] > groups[row]; at--)
            rows[at] = rows[at - 1];
        rows[at] = row;
    }
}

/* Each fold ends at the boundary between groups that is nearest to an even cut. With few groups
 * there may be fewer folds, or none. */
static void cut_folds(cross_validation *cv) {
    const uint32_t *groups = cv->sample.table->groups, *rows = cv->sample.rows;
    size_t count = cv->sample.count;
    for (size_t start = 0; cv->folds < FOLDS && start < psd_min(count, ENOUGH_HELD_OUT);) {
        size_t even = psd_max((cv->folds + 1) * count / FOLDS, start + 1), low = even, high = even;
        while (groups && low > start && low < count && groups[rows[low - 1]] == groups[rows[low]])
            low--;
        while (groups && high < count && groups[rows[high - 1]] == groups[rows[high]])
            high++;
        size_t end = low > start && even - low < high - even ? low : high;
        if (count - (end - start) < FEWEST_TRAINING)
            return;
        start = cv->ends[++cv->folds] = end;
    }
}

/* How many candidates are worth a full fit. With more rows, a fit costs more and varies less. */
static size_t largest_ensemble(size_t rows, size_t rank) {
    enum { ROWS_IN_ALL = 3000, RANK_IN_ALL = 768 };
    return psd_max(psd_min(ROWS_IN_ALL / rows, RANK_IN_ALL / psd_max(rank, 1)), 1);
}

/* Since the list is there twice, each fold is a slice of it that ends with its held-out rows. */
static psdlab_status validate_fold(void *context, size_t task) {
    cross_validation *cv = context;
    size_t c = task / cv->folds, fold = task % cv->folds, end = cv->ends[fold + 1];
    psd_subset set = {cv->sample.table, cv->sample.rows + end, cv->sample.count};
    return psd_validate(&cv->scores[c][fold], set, set.count - (end - cv->ends[fold]),
                        candidates + c, cv->rank, cv->random);
}

/* The loss is taken at the candidate's best temperature, since k-NN ignores the metric's scale. */
static double loss_of(const cross_validation *cv, size_t c) {
    double losses[PSD_TEMPERATURES] = {0};
    for (size_t fold = 0; fold < cv->folds; fold++)
        psd_add_scaled(losses, losses, 1, cv->scores[c][fold].losses, PSD_TEMPERATURES);
    return losses[psd_argmin(losses, PSD_TEMPERATURES)];
}

/* A loss is nearly a count of errors, so its standard error is about its square root. Three priors
 * adjust the odds:
 * - Full whitening magnifies the weakest directions, which a quick fit on wide rows leaves out.
 * - NCA learns only from rows near a class boundary, and LDA from all. So LDA gets a credit, which
 *   fades as such rows become many.
 * - The fewer of the rows cross-validation saw, the more evidence it takes to displace the default.
 */
static void find_odds(double *odds, const cross_validation *cv) {
    const double sharpness = 4, most_credit = 4, most_optimism = 0.4;
    const psd_table *table = cv->sample.table;
    double losses[PSD_CANDIDATES] = {0};
    for (size_t c = 0; c < cv->tried; c++)
        losses[c] = loss_of(cv, c);
    double unseen = fmax(1 - PSD_QUICK_WIDTH / (double)table->dim, 0);
    losses[FULL_WHITENING] *= 1 + most_optimism * unseen;
    double least = losses[psd_argmin(losses, cv->tried)];
    for (size_t c = 0; c < cv->tried; c++) {
        double credit = candidates[c].is_lda ? most_credit / (losses[c] + 1) : 0;
        odds[c] = exp(sharpness * (least + credit - losses[c]) / sqrt(least + 1));
    }
    odds[UNWEIGHTED] *= (double)cv->all_rows / (double)(cv->sample.count - cv->ends[1]);
}

static void set_weights(psd_ensemble *ensemble, const cross_validation *cv, size_t most) {
    const double least_odds = 0.08; /* relative to the best; less would change few neighbours */
    double odds[PSD_CANDIDATES] = {0}, sum = 0;
    size_t order[PSD_CANDIDATES], count = 0, correct = 0;
    find_odds(odds, cv);
    gsl_sort_largest_index(order, most, odds, 1, cv->tried);
    while (count < most && odds[order[count]] >= least_odds * odds[order[0]])
        sum += odds[order[count++]];
    for (size_t k = 0; k < count; k++) {
        ensemble->candidates[k] = candidates + order[k];
        ensemble->weights[k] = odds[order[k]] / sum;
    }
    for (size_t fold = 0; fold < cv->folds; fold++)
        correct += cv->scores[order[0]][fold].correct;
    ensemble->count = count;
    ensemble->accuracy = (double)correct / (double)cv->ends[cv->folds];
}

psdlab_status psd_select_candidates(psd_ensemble *ensemble, psd_subset set, size_t rank,
                                    psdlab_random random) {
    *ensemble = (psd_ensemble){1, {candidates}, {1}, NAN};
    const psd_table *table = set.table;
    uint32_t rows[2 * MOST_ROWS];
    size_t count = draw_sample(rows, set), most = largest_ensemble(set.count, rank);
    if (count < FEWEST_ROWS)
        return PSDLAB_OK;
    if (table->groups)
        sort_by_group(rows, count, table->groups);
    for (size_t i = 0; i < count; i++)
        rows[count + i] = rows[i];
    cross_validation cv = {
        .sample = {table, rows, count}, .all_rows = set.count, .rank = rank, .random = random};
    bool lda_has_rank = psd_max(rank, 1) < table->class_count;
    cv.tried = most == 1 ? LITTLE_WHITENING : lda_has_rank ? PSD_CANDIDATES : LDA;
    cut_folds(&cv);
    if (!cv.folds)
        return PSDLAB_OK;
    psdlab_status status = psd_run_tasks(validate_fold, &cv, cv.tried * cv.folds);
    if (!status)
        set_weights(ensemble, &cv, psd_min(most, cv.tried));
    return status;
}
