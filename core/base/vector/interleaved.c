/* A block of a pass over vectors x, with lanes that hold two coordinates of x at once. Two
 * coordinates of two columns of G fill a vector, so even sizes waste no lane. psd/vector_pass.c has
 * the layout; Z here is XᵀG, interleaved, with a column for two observations. */
#include "base/vector/lanes.h"

enum { MOST_VECTORS = 3, MOST_COLUMNS = 6, PANEL = 128 /* pairs that stay in cache */ };

/* The next block of X follows this one, and each product fetches half of it at an even pace. */
typedef struct {
    psd_matrix z, pairs, x; /* `pairs` is G forward, and the product backward */
    bool add;               /* to Z, forward */
    const char *ahead;
    size_t pace; /* in bytes, for each pair of X that a strip reads */
} pair_product;

typedef struct {
    lanes sums[MOST_COLUMNS][MOST_VECTORS];
    size_t vectors, width;
    const char *ahead;
    size_t pace;
} tile;

/* Adds a column times `width` pairs of X, which lie `step` apart. */
INLINE void add_pairs(tile *t, const double *column, bool repeat, const double *x, size_t step) {
    lanes left[MOST_VECTORS];
    __builtin_prefetch(t->ahead, 0, 2);
    t->ahead += t->pace;
    UNROLL for (size_t v = 0; v < t->vectors; v++) {
        left[v] = repeat ? load_evens_twice(column + v * LANES) : load(column + v * LANES);
        IN_REGISTER(left[v]);
    }
    UNROLL for (size_t j = 0; j < t->width; j++) {
        lanes pair = load_pair(x + j * step);
        UNROLL for (size_t v = 0; v < t->vectors; v++) {
            t->sums[j][v] += left[v] * pair;
        }
    }
}

/* Z = XᵀG, for the observations from `first` on. */
INLINE void embed_tile(tile *t, const pair_product *task, size_t row, size_t first) {
    size_t length = task->z.stride, stride = task->x.stride;
    const double *g = task->pairs.at + row, *x = psd_column(task->x, first);
    for (size_t k = task->pairs.cols; k > 0; k--, g += length, x += 2)
        add_pairs(t, g, false, x, stride);
    double *z = psd_column(task->z, first / 2) + row;
    bool add = task->add;
    UNROLL for (size_t j = 0; j < t->width; j += 2, z += length) {
        UNROLL for (size_t v = 0; v < t->vectors; v++) {
            lanes sum = sum_pairs(t->sums[j][v], t->sums[j + 1][v]);
            store(z + v * LANES, add ? load(z + v * LANES) + sum : sum);
        }
    }
}

/* product += X Z, for the pairs from `first` on. */
INLINE void pull_back_tile(tile *t, const pair_product *task, size_t row, size_t first) {
    size_t length = task->z.stride, stride = task->x.stride;
    const double *z = task->z.at + row, *x = task->x.at + 2 * first;
    /* Observations lie 1 and length − 1 apart in turn. Two at once would spill registers. */
    for (size_t k = task->x.cols, hop = 1; k > 0; k--, z += hop, hop = length - hop, x += stride)
        add_pairs(t, z, true, x, 2);
    double *out = psd_column(task->pairs, first) + row;
    UNROLL for (size_t j = 0; j < t->width; j++, out += length) {
        UNROLL for (size_t v = 0; v < t->vectors; v++) {
            store(out + v * LANES, load(out + v * LANES) + t->sums[j][v]);
        }
    }
}

INLINE void pair_tile(pair_product *task, bool backward, size_t row, size_t vectors, size_t first,
                      size_t width) {
    tile t = {.vectors = vectors, .width = width, .ahead = task->ahead, .pace = width * task->pace};
    if (backward)
        pull_back_tile(&t, task, row, first);
    else
        embed_tile(&t, task, row, first);
    task->ahead = t.ahead;
}

/* Backward, tiles that are one short take up the remainder, where a narrow one would stall. */
INLINE void pair_strip(pair_product *task, bool backward, size_t row, size_t vectors) {
    size_t width = vectors == MOST_VECTORS ? 4 : MOST_COLUMNS, least = backward ? 1 : 2;
    size_t count = backward ? task->pairs.cols : task->x.cols, at = 0;
    for (; backward && (count - at) % width && at + width - 1 <= count; at += width - 1)
        pair_tile(task, backward, row, vectors, at, width - 1);
    for (; at + width <= count; at += width)
        pair_tile(task, backward, row, vectors, at, width);
    for (; at < count; at += least)
        pair_tile(task, backward, row, vectors, at, least);
}

INLINE void pair_strips(pair_product *task, bool backward) {
    size_t left = task->z.stride / LANES, row = 0;
    for (; left == 3 || left > 4; left -= 3, row += 3 * LANES)
        pair_strip(task, backward, row, 3);
    for (; left >= 2; left -= 2, row += 2 * LANES)
        pair_strip(task, backward, row, 2);
    if (left)
        pair_strip(task, backward, row, 1);
}

INLINE void pair_panels(psd_matrix z, psd_matrix pairs, psd_matrix x, bool backward) {
    size_t size = x.cols * x.stride, strips = psd_parts_of(z.stride / LANES, MOST_VECTORS);
    pair_product task = {.z = z,
                         .ahead = (const char *)(x.at + size + (backward ? size / 2 : 0)),
                         .pace = psd_parts_of(sizeof(double), strips)};
    for (size_t first = 0; first < pairs.cols; first += PANEL) {
        task.pairs = psd_columns(pairs, first, psd_min(PANEL, pairs.cols - first));
        task.x = psd_rows(x, 2 * first, 2 * task.pairs.cols);
        task.add = first > 0;
        pair_strips(&task, backward);
    }
}

INLINE void pair_norms(double *out, const double *z, size_t length, size_t cols) {
    for (size_t j = 0; j < cols; j++, z += length) {
        lanes sum = {0};
        for (size_t k = 0; k < length; k += LANES)
            sum += load(z + k) * load(z + k);
        store_up_to(out + 2 * j, sum_halves(sum), 2);
    }
}

INLINE void weigh_pairs(double *z, const double *weights, size_t length, size_t cols) {
    for (size_t j = 0; j < cols; j++, z += length) {
        lanes weight = load_pair(weights + 2 * j);
        for (size_t k = 0; k < length; k += LANES)
            store(z + k, weight * load(z + k));
    }
}

void VARIANT(embed_interleaved)(double *norms, const psd_matrix *z, const psd_matrix *g,
                                const psd_matrix *x) {
    pair_panels(*z, *g, *x, false);
    pair_norms(norms, z->at, z->stride, z->cols);
}

void VARIANT(pull_back_interleaved)(const psd_matrix *out, const psd_matrix *z,
                                    const double *weights, const psd_matrix *x) {
    weigh_pairs(z->at, weights, z->stride, z->cols);
    pair_panels(*z, *out, *x, true);
}
