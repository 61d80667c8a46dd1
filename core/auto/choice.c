/* Gives each recipe a share by cross-validation on a sample of the training rows. Few held-out
 * rows cannot tell close recipes apart, so these get close shares. */
#include "auto/attempts.h"
#include "auto/learner.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* The last two gain least from more rows, and are tried only where recipes are blended. */
enum { ALIKE, FULL_WHITENING, BY_RELEVANCE, SELECTED, LITTLE_WHITENING, DISCRIMINANTS };
static const psd_recipe recipes[PSD_RECIPES] = {
    [ALIKE] = {"all columns alike", PSD_EVEN, 0.3, 0.3, 5, false},
    [FULL_WHITENING] = {"full whitening", PSD_EVEN, 0.001, 0.06, 1.5, false},
    [BY_RELEVANCE] = {"columns by relevance", PSD_BY_RELEVANCE, 0.4, 0.3, 5, false},
    [SELECTED] = {"selected columns", PSD_SELECTED, 0.5, 0.2, 5, false},
    [LITTLE_WHITENING] = {"little whitening", PSD_BY_RELEVANCE, 0.9, 0.2, 5, false},
    [DISCRIMINANTS] = {"linear discriminants", PSD_EVEN, 0.7, 0, 0, true},
};

enum { FOLDS = 3, MOST_ROWS = 1800, FEWEST_ROWS = 15, ENOUGH_HELD_OUT = 500 };

typedef struct {
    psd_subset sample; /* its list of rows goes on with a second copy */
    size_t rank, tried, folds;
    psdlab_random random;
    psd_marks marks[PSD_RECIPES][FOLDS];
} rehearsals;

/* The first rows, which are a random sample. Of very many classes it takes only some, so that
 * their rows still have classmates. */
static size_t draw_sample(uint32_t *rows, const psd_table *table) {
    enum { MOST_CLASSES = 100 };
    size_t count = 0;
    for (uint32_t row = 0; row < table->count && count < MOST_ROWS; row++)
        if (table->count <= MOST_ROWS || table->classes[row] < MOST_CLASSES)
            rows[count++] = row;
    return count;
}

/* How many recipes are worth a full fit. With more rows, a fit costs more and errs less. */
static size_t most_blended(const psd_table *table, size_t rank) {
    enum { ROWS_IN_ALL = 3000, RANK_IN_ALL = 768 };
    return psd_max(psd_min(ROWS_IN_ALL / table->count, RANK_IN_ALL / psd_max(rank, 1)), 1);
}

static size_t held_out_by(const rehearsals *all, size_t folds) {
    return folds * all->sample.count / FOLDS;
}

/* In the list twice over, each fold is a stretch that ends with its held-out rows. */
static psdlab_status rehearse(void *context, size_t task) {
    rehearsals *all = context;
    size_t r = task / all->folds, fold = task % all->folds, end = held_out_by(all, fold + 1);
    psd_subset set = {all->sample.table, all->sample.rows + end, all->sample.count};
    return psd_rehearse(&all->marks[r][fold], set, set.count - (end - held_out_by(all, fold)),
                        recipes + r, all->rank, all->random);
}

/* At the recipe's best temperature, as a vote does not depend on the metric's size. */
static double loss_of(const rehearsals *all, size_t r) {
    double losses[PSD_TEMPERATURES] = {0};
    for (size_t fold = 0; fold < all->folds; fold++)
        psd_add_scaled(losses, losses, 1, all->marks[r][fold].losses, PSD_TEMPERATURES);
    return gsl_stats_min(losses, 1, PSD_TEMPERATURES);
}

/* A loss is nearly a count of errors, so chance moves it by about its root. Three priors join it:
 * - Full whitening magnifies the weakest directions, which a rehearsal on wide rows leaves out.
 * - A descent learns only from rows near a border, and the discriminants from all. They get a
 *   credit that fades as such rows become many.
 * - The fewer of the rows a rehearsal saw, the more it takes to unseat the first recipe. */
static void find_odds(double *odds, const rehearsals *all) {
    const double sharpness = 4, most_credit = 4, most_optimism = 0.4;
    const psd_table *table = all->sample.table;
    double losses[PSD_RECIPES] = {0};
    for (size_t r = 0; r < all->tried; r++)
        losses[r] = loss_of(all, r);
    double unseen = fmax(1 - PSD_REHEARSAL_WIDTH / (double)table->dim, 0);
    losses[FULL_WHITENING] *= 1 + most_optimism * unseen;
    double least = gsl_stats_min(losses, 1, all->tried);
    for (size_t r = 0; r < all->tried; r++) {
        double credit = recipes[r].is_lda ? most_credit / (losses[r] + 1) : 0;
        odds[r] = exp(sharpness * (least + credit - losses[r]) / sqrt(least + 1));
    }
    odds[ALIKE] *= (double)table->count / (double)(all->sample.count - held_out_by(all, 1));
}

static void set_shares(psd_choice *choice, const rehearsals *all, size_t most) {
    const double least_odds = 0.08; /* beside the best; less would change few neighbours */
    double odds[PSD_RECIPES] = {0}, sum = 0;
    size_t order[PSD_RECIPES], count = 0, right = 0;
    find_odds(odds, all);
    gsl_sort_largest_index(order, most, odds, 1, all->tried);
    while (count < most && odds[order[count]] >= least_odds * odds[order[0]])
        sum += odds[order[count++]];
    for (size_t k = 0; k < count; k++) {
        choice->recipes[k] = recipes + order[k];
        choice->shares[k] = odds[order[k]] / sum;
    }
    for (size_t fold = 0; fold < all->folds; fold++)
        right += all->marks[order[0]][fold].right;
    choice->count = count;
    choice->accuracy = (double)right / (double)held_out_by(all, all->folds);
}

psdlab_status psd_choose_recipes(psd_choice *choice, const psd_table *table, size_t rank,
                                 psdlab_random random) {
    *choice = (psd_choice){1, {recipes}, {1}, NAN};
    uint32_t rows[2 * MOST_ROWS];
    size_t count = draw_sample(rows, table), most = most_blended(table, rank);
    if (count < FEWEST_ROWS)
        return PSDLAB_OK;
    for (size_t i = 0; i < count; i++)
        rows[count + i] = rows[i];
    rehearsals all = {.sample = {table, rows, count}, .rank = rank, .random = random};
    bool lda_has_rank = psd_max(rank, 1) < table->class_count;
    all.tried = most == 1 ? LITTLE_WHITENING : lda_has_rank ? PSD_RECIPES : DISCRIMINANTS;
    while (all.folds < FOLDS && held_out_by(&all, all.folds) < ENOUGH_HELD_OUT)
        all.folds++;
    psdlab_status status = psd_attempt_all(rehearse, &all, all.tried * all.folds);
    if (!status)
        set_shares(choice, &all, psd_min(most, all.tried));
    return status;
}
