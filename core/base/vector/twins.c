/* A block of a pass over vectors x, with lanes that hold two coordinates of x at once. Two
 * coordinates of two columns of G fill a vector, so even sizes waste no lane. psd/vector_pass.c has
 * the layout; Z here is XᵀG in twins, with a column for two observations. */
#include "base/vector/lanes.h"

enum { MOST_VECTORS = 3, MOST_COLUMNS = 6, PANEL = 128 /* twins that stay in cache */ };

/* The next block of X follows this one, and each product fetches half of it at an even pace. */
typedef struct {
    psd_matrix z, twins, x; /* `twins` is G forward, and the product backward */
    bool add;               /* to Z, forward */
    const char *ahead;
    size_t pace; /* in bytes, for each twin of X that a strip reads */
} twin_product;

typedef struct {
    lanes sums[MOST_COLUMNS][MOST_VECTORS];
    size_t vectors, width;
    const char *ahead;
    size_t pace;
} tile;

/* Adds a column times `width` twins of X, which lie `step` apart. */
INLINE void add_twins(tile *t, const double *column, bool repeat, const double *x, size_t step) {
    lanes left[MOST_VECTORS];
    __builtin_prefetch(t->ahead, 0, 2);
    t->ahead += t->pace;
    UNROLL for (size_t v = 0; v < t->vectors; v++) {
        left[v] = repeat ? load_evens_twice(column + v * LANES) : load(column + v * LANES);
        IN_REGISTER(left[v]);
    }
    UNROLL for (size_t j = 0; j < t->width; j++) {
        lanes twin = load_twin(x + j * step);
        UNROLL for (size_t v = 0; v < t->vectors; v++) {
            t->sums[j][v] += left[v] * twin;
        }
    }
}

/* Z = XᵀG, for the observations from `first` on. */
INLINE void embed_tile(tile *t, const twin_product *task, size_t row, size_t first) {
    size_t length = task->z.stride, stride = task->x.stride;
    const double *g = task->twins.at + row, *x = psd_column(task->x, first);
    for (size_t k = task->twins.cols; k > 0; k--, g += length, x += 2)
        add_twins(t, g, false, x, stride);
    double *z = psd_column(task->z, first / 2) + row;
    bool add = task->add;
    UNROLL for (size_t j = 0; j < t->width; j += 2, z += length) {
        UNROLL for (size_t v = 0; v < t->vectors; v++) {
            lanes sum = sum_twins(t->sums[j][v], t->sums[j + 1][v]);
            store(z + v * LANES, add ? load(z + v * LANES) + sum : sum);
        }
    }
}

/* product += X Z, for the twins from `first` on. */
INLINE void pull_back_tile(tile *t, const twin_product *task, size_t row, size_t first) {
    size_t length = task->z.stride, stride = task->x.stride;
    const double *z = task->z.at + row, *x = task->x.at + 2 * first;
    /* Observations lie 1 and length − 1 apart in turn. Two at once would spill registers. */
    for (size_t k = task->x.cols, hop = 1; k > 0; k--, z += hop, hop = length - hop, x += stride)
        add_twins(t, z, true, x, 2);
    double *out = psd_column(task->twins, first) + row;
    UNROLL for (size_t j = 0; j < t->width; j++, out += length) {
        UNROLL for (size_t v = 0; v < t->vectors; v++) {
            store(out + v * LANES, load(out + v * LANES) + t->sums[j][v]);
        }
    }
}

INLINE void twin_tile(twin_product *task, bool backward, size_t row, size_t vectors, size_t first,
                      size_t width) {
    tile t = {.vectors = vectors, .width = width, .ahead = task->ahead, .pace = width * task->pace};
    if (backward)
        pull_back_tile(&t, task, row, first);
    else
        embed_tile(&t, task, row, first);
    task->ahead = t.ahead;
}

/* Backward, tiles that are one short take up the remainder, where a narrow one would stall. */
INLINE void twin_strip(twin_product *task, bool backward, size_t row, size_t vectors) {
    size_t width = vectors == MOST_VECTORS ? 4 : MOST_COLUMNS, least = backward ? 1 : 2;
    size_t count = backward ? task->twins.cols : task->x.cols, at = 0;
    for (; backward && (count - at) % width && at + width - 1 <= count; at += width - 1)
        twin_tile(task, backward, row, vectors, at, width - 1);
    for (; at + width <= count; at += width)
        twin_tile(task, backward, row, vectors, at, width);
    for (; at < count; at += least)
        twin_tile(task, backward, row, vectors, at, least);
}

INLINE void twin_strips(twin_product *task, bool backward) {
    size_t left = task->z.stride / LANES, row = 0;
    for (; left == 3 || left > 4; left -= 3, row += 3 * LANES)
        twin_strip(task, backward, row, 3);
    for (; left >= 2; left -= 2, row += 2 * LANES)
        twin_strip(task, backward, row, 2);
    if (left)
        twin_strip(task, backward, row, 1);
}

INLINE void twin_panels(psd_matrix z, psd_matrix twins, psd_matrix x, bool backward) {
    size_t size = x.cols * x.stride, strips = psd_parts_of(z.stride / LANES, MOST_VECTORS);
    twin_product task = {.z = z,
                         .ahead = (const char *)(x.at + size + (backward ? size / 2 : 0)),
                         .pace = psd_parts_of(sizeof(double), strips)};
    for (size_t first = 0; first < twins.cols; first += PANEL) {
        task.twins = psd_columns(twins, first, psd_min(PANEL, twins.cols - first));
        task.x = psd_rows(x, 2 * first, 2 * task.twins.cols);
        task.add = first > 0;
        twin_strips(&task, backward);
    }
}

INLINE void twin_norms(double *out, const double *z, size_t length, size_t cols) {
    for (size_t j = 0; j < cols; j++, z += length) {
        lanes sum = {0};
        for (size_t k = 0; k < length; k += LANES)
            sum += load(z + k) * load(z + k);
        store_up_to(out + 2 * j, sum_halves(sum), 2);
    }
}

INLINE void weigh_twins(double *z, const double *weights, size_t length, size_t cols) {
    for (size_t j = 0; j < cols; j++, z += length) {
        lanes weight = load_twin(weights + 2 * j);
        for (size_t k = 0; k < length; k += LANES)
            store(z + k, weight * load(z + k));
    }
}

void VARIANT(embed_twins)(double *norms, const psd_matrix *z, const psd_matrix *g,
                          const psd_matrix *x) {
    twin_panels(*z, *g, *x, false);
    twin_norms(norms, z->at, z->stride, z->cols);
}

void VARIANT(pull_back_twins)(const psd_matrix *out, const psd_matrix *z, const double *weights,
                              const psd_matrix *x) {
    weigh_twins(z->at, weights, z->stride, z->cols);
    twin_panels(*z, *out, *x, true);
}
