/* Products of small and skinny matrices, in register tiles and without the packing that BLAS
 * needs large operands to pay for. */
#include "base/vector/lanes.h"

enum { MOST_DOTS = 4, MOST_VECTORS = 4, MOST_COLUMNS = 6 };

/* ---- C = AᵀB: vectors run along the shared dimension ---- */

INLINE void add_products(lanes sums[][MOST_DOTS], size_t height, size_t width, const double *a,
                         size_t a_stride, const double *b, size_t b_stride, size_t available) {
    lanes right[MOST_DOTS];
    UNROLL for (size_t j = 0; j < width; j++) {
        right[j] = load_up_to(b + j * b_stride, available);
        IN_REGISTER(right[j]);
    }
    UNROLL for (size_t i = 0; i < height; i++) {
        lanes left = load_up_to(a + i * a_stride, available);
        IN_REGISTER(left);
        UNROLL for (size_t j = 0; j < width; j++) {
            sums[j][i] += left * right[j];
        }
    }
}

/* Columns of B that stay in cache while A passes by. If there are many, the tiles meanwhile fetch
 * a later group, each its share. */
enum { GROUP = 12, MANY_COLUMNS = 128 };

typedef struct {
    const char *at;
    size_t pace; /* in bytes, for each vector of B that a tile reads */
} fetcher;

INLINE void dot_tile(psd_matrix c, psd_matrix a, psd_matrix b, size_t row, size_t col,
                     size_t height, size_t width, fetcher *ahead) {
    lanes sums[MOST_DOTS][MOST_DOTS] = {0};
    const double *left = psd_column(a, row), *right = psd_column(b, col);
    size_t k = 0;
    for (; k + LANES <= a.rows; k += LANES, ahead->at += width * ahead->pace) {
        __builtin_prefetch(ahead->at, 0, 2);
        add_products(sums, height, width, left + k, a.stride, right + k, b.stride, LANES);
    }
    if (a.rows % LANES)
        add_products(sums, height, width, left + k, a.stride, right + k, b.stride, a.rows % LANES);
    UNROLL for (size_t j = 0; j < width; j++) {
        UNROLL for (size_t i = 0; i < height; i += LANES) {
            store_up_to(psd_column(c, col + j) + row + i, sum_each(&sums[j][i]), height - i);
        }
    }
}

INLINE void dot_rows(psd_matrix c, psd_matrix a, psd_matrix b, size_t row, size_t height,
                     fetcher *ahead) {
    size_t width = height == MOST_DOTS ? 3 : 4, col = 0;
    for (; col + width <= b.cols; col += width)
        dot_tile(c, a, b, row, col, height, width, ahead);
    for (; col < b.cols; col++)
        dot_tile(c, a, b, row, col, height, 1, ahead);
}

void VARIANT(inner_products)(const psd_matrix *c, const psd_matrix *a, const psd_matrix *b) {
    bool streams = b->cols >= MANY_COLUMNS && a->cols > 0;
    size_t pace = streams ? psd_parts_of(sizeof(lanes), psd_parts_of(a->cols, MOST_DOTS)) : 0;
    for (size_t first = 0; first < b->cols; first += GROUP) {
        size_t count = psd_min(GROUP, b->cols - first), row = 0;
        psd_matrix out = psd_columns(*c, first, count), group = psd_columns(*b, first, count);
        fetcher ahead = {(const char *)psd_column(group, streams ? 2 * GROUP : 0), pace};
        for (; row + MOST_DOTS <= a->cols; row += MOST_DOTS)
            dot_rows(out, *a, group, row, MOST_DOTS, &ahead);
        if (a->cols - row == 3)
            dot_rows(out, *a, group, row, 3, &ahead);
        else if (a->cols - row == 2)
            dot_rows(out, *a, group, row, 2, &ahead);
        else if (a->cols - row == 1)
            dot_rows(out, *a, group, row, 1, &ahead);
    }
}

/* ---- C = scale · A B (+ C): vectors run down the columns of A and C ---- */

typedef struct {
    psd_matrix c, a;
    psd_weights b;
    double scale;
    bool add;
    size_t ahead; /* from an entry of A to the one that will next take its place in the cache */
} combination;

/* `last` is how many lanes of the tile's last vector are in the matrix. */
INLINE void combine_tile(const combination *task, size_t row, size_t col, size_t vectors,
                         size_t last, size_t width) {
    lanes sums[MOST_COLUMNS][MOST_VECTORS] = {0};
    const double *a = task->a.at + row, *b = task->b.at + col * task->b.col_step;
    size_t a_step = task->a.stride, b_step = task->b.row_step, col_step = task->b.col_step;
    size_t ahead = task->ahead;
    for (size_t k = task->a.cols; k > 0; k--, a += a_step, b += b_step) {
        lanes column[MOST_VECTORS];
        __builtin_prefetch(a + ahead, 0, 2);
        UNROLL for (size_t v = 0; v < vectors; v++) {
            column[v] = load_up_to(a + v * LANES, v + 1 < vectors ? LANES : last);
            IN_REGISTER(column[v]);
        }
        UNROLL for (size_t j = 0; j < width; j++) {
            UNROLL for (size_t v = 0; v < vectors; v++) {
                sums[j][v] += column[v] * b[j * col_step];
            }
        }
    }
    psd_matrix c = task->c;
    double scale = task->scale;
    bool add = task->add;
    UNROLL for (size_t j = 0; j < width; j++) {
        UNROLL for (size_t v = 0; v < vectors; v++) {
            double *out = psd_column(c, col + j) + row + v * LANES;
            size_t count = v + 1 < vectors ? LANES : last;
            lanes before = add ? load_up_to(out, count) : (lanes){0};
            store_up_to(out, before + scale * sums[j][v], count);
        }
    }
}

INLINE void combine_columns(const combination *task, size_t col, size_t width) {
    size_t vectors = width <= 2 ? 4 : width <= 4 ? 3 : 2;
    size_t rows = task->c.rows, row = 0;
    for (; row + vectors * LANES <= rows; row += vectors * LANES)
        combine_tile(task, row, col, vectors, LANES, width);
    if (row + 2 * LANES <= rows) {
        combine_tile(task, row, col, 2, LANES, width);
        row += 2 * LANES;
    }
    if (rows - row > LANES)
        combine_tile(task, row, col, 2, (rows - row) % LANES, width);
    else if (rows - row == LANES)
        combine_tile(task, row, col, 1, LANES, width);
    else if (rows > row)
        combine_tile(task, row, col, 1, (rows - row) % LANES, width);
}

static void combine_block(const combination *task) {
    size_t cols = task->c.cols;
    /* Equal widths: 10 columns as 5 + 5 keep more multipliers busy than 6 + 4. */
    for (size_t col = 0, groups = (cols + MOST_COLUMNS - 1) / MOST_COLUMNS; groups > 0; groups--) {
        size_t width = (cols - col) / groups;
        if (width == 6)
            combine_columns(task, col, 6);
        else if (width == 5)
            combine_columns(task, col, 5);
        else if (width == 4)
            combine_columns(task, col, 4);
        else if (width == 3)
            combine_columns(task, col, 3);
        else if (width == 2)
            combine_columns(task, col, 2);
        else
            combine_columns(task, col, 1);
        col += width;
    }
}

void VARIANT(combine)(const psd_matrix *c, bool add, double scale, const psd_matrix *a,
                      const psd_weights *b) {
    /* A panel of A stays in cache while its rows of C pass by. */
    enum { DEPTH = 64, PANEL_NUMBERS = 2400, STEP = 48 };
    size_t depth = psd_min(DEPTH, a->cols);
    size_t panel = (1 + PANEL_NUMBERS / (STEP * depth + 1)) * STEP;
    if (c->rows < 2 * panel)
        panel = c->rows;
    /* In a pass over the data, the next block follows this one. */
    combination task = {*c, *a, *b, scale, add, panel < c->rows ? panel : depth * a->stride};
    size_t first = 0;
    do {
        psd_matrix columns = psd_columns(*a, first, psd_min(DEPTH, a->cols - first));
        task.b.at = b->at + first * b->row_step;
        for (size_t row = 0; row < c->rows; row += panel) {
            task.a = psd_rows(columns, row, psd_min(panel, c->rows - row));
            task.c = psd_rows(*c, row, task.a.rows);
            combine_block(&task);
        }
        task.add = true;
        first += DEPTH;
    } while (first < a->cols);
}
