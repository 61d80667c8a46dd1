/* Chooses a recipe by cross-validation on a sample of the training rows. Few held-out rows cannot
 * tell close recipes apart, so the first one stays unless another is clearly better.
 * The discriminants have the least to overfit, and get the benefit of the doubt. */
#include "auto/learner.h"
#include "eval/nearest.h"

#include <math.h>

static const psd_recipe recipes[] = {
    {"all columns alike", PSD_EVEN, 0.3, 0.3, false},
    {"all columns alike, nearly full whitening", PSD_EVEN, 0.002, 0.15, false},
    {"columns weighted by relevance", PSD_BY_RELEVANCE, 0.4, 0.3, false},
    {"selected columns", PSD_SELECTED, 0.5, 0.2, false},
    {"linear discriminants", PSD_EVEN, 0.01, 0, true},
};

enum {
    RECIPES = sizeof recipes / sizeof *recipes,
    FOLDS = 3,
    MOST_ROWS = 1800,
    FEWEST_ROWS = 15,
    ENOUGH_HELD_OUT = 500,
    NEIGHBOURS = 5
};

typedef struct {
    double *scores; /* of each held-out row */
    size_t right;
} record;

/* A row scores the mean of whether the vote is right and of its classmates' share of the vote,
 * which is the less noisy. */
static psdlab_status score(record *result, size_t done, psd_floats map, psd_subset all,
                           size_t known) {
    PSD_ARENA(arena);
    size_t rank = map.rows, held = all.count - known;
    psd_floats points = psd_take_floats(&arena, rank, all.count);
    double *embedded = psd_take(&arena, double, rank *all.count);
    uint32_t *classes = psd_take(&arena, uint32_t, all.count);
    psdlab_neighbour *near = psd_take_items(&arena, held, NEIGHBOURS, sizeof *near);
    psdlab_status status = psd_arena_status(&arena);
    if (status || (status = psd_project(points, map, all)))
        return status;
    psd_widen(embedded, points.at, rank * all.count);
    for (size_t i = 0; i < all.count; i++)
        classes[i] = psd_class_of(all, i);
    status = psdlab_nearest(embedded, known, embedded + known * rank, held, rank, NEIGHBOURS, near);
    for (size_t i = 0; i < held && !status; i++, near += NEIGHBOURS) {
        bool right = psd_majority(near, NEIGHBOURS, classes) == classes[known + i];
        double votes = 0;
        for (size_t k = 0; k < NEIGHBOURS; k++)
            votes += classes[near[k].index] == classes[known + i];
        result->scores[done + i] = (right + votes / NEIGHBOURS) / 2;
        result->right += right;
    }
    return status;
}

/* The mean gain over the first recipe, less `doubt` standard errors of it. */
static double sure_gain(const double *scores, const double *first, size_t count, double doubt) {
    double sum = 0, squares = 0, n = (double)count;
    for (size_t i = 0; i < count; i++) {
        sum += scores[i] - first[i];
        squares += (scores[i] - first[i]) * (scores[i] - first[i]);
    }
    return (sum - doubt * sqrt(fmax(squares - sum * sum / n, 0))) / n;
}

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

/* The last recipe is for a small table, where the others have little to learn more from. */
static bool suits_lda(const psd_table *table, size_t rank) {
    return table->count < 200 && table->dim < 32 && rank < table->class_count;
}

psdlab_status psd_choose_recipe(psd_choice *choice, const psd_table *table, size_t rank,
                                psdlab_random random) {
    PSD_ARENA(arena);
    *choice = (psd_choice){recipes, NAN};
    size_t tried = suits_lda(table, rank) ? RECIPES : RECIPES - 1;
    uint32_t *rows = psd_take(&arena, uint32_t, 2 * MOST_ROWS);
    record records[RECIPES];
    for (size_t r = 0; r < RECIPES; r++)
        records[r] = (record){psd_take(&arena, double, MOST_ROWS), 0};
    psdlab_status status = psd_arena_status(&arena);
    size_t count = status ? 0 : draw_sample(rows, table), done = 0;
    if (count < FEWEST_ROWS)
        return status;
    /* In the list twice over, each fold is a stretch that ends with its held-out rows. */
    for (size_t i = 0; i < count; i++)
        rows[count + i] = rows[i];
    for (size_t fold = 1; fold <= FOLDS && done < ENOUGH_HELD_OUT; fold++) {
        size_t end = fold * count / FOLDS, known = count - (end - done);
        psd_subset all = {table, rows + end, count};
        for (size_t r = 0; r < tried; r++) {
            PSD_ARENA(scratch);
            psd_learned learned = {0};
            if ((status = psd_follow_recipe(&learned, &scratch, psd_slice(all, 0, known),
                                            recipes + r, rank, true, random)) ||
                (status = score(records + r, done, learned.map, all, known)))
                return status;
        }
        done = end;
    }
    size_t best = 0;
    double most = 0;
    for (size_t r = 1; r < tried; r++) {
        double gain = sure_gain(records[r].scores, records[0].scores, done,
                                recipes[r].stops_at_lda ? -0.5 : 1.5);
        if (gain > most) {
            best = r;
            most = gain;
        }
    }
    *choice = (psd_choice){recipes + best, (double)records[best].right / (double)done};
    return PSDLAB_OK;
}
