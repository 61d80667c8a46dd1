/* Principal directions of sparse rows. With X the rows (d × n) and H = I − 11ᵀ/n, they are the top
 * eigenvectors of X H Xᵀ, or when d > n the columns of X H V for those of H XᵀX H. Lanczos needs
 * only products with these, so the mean is never subtracted from a row. */
#include "base/eigen.h"
#include "base/samples.h"

typedef struct {
    const psdlab_samples *rows;
    double *by_row, *by_column; /* scratch */
} scatter;

static void centre(double *values, size_t count) {
    double mean = 0;
    psd_centre(psd_view(values, 1, count), &mean);
}

/* out = H Xᵀv */
static void score_rows(double *out, const psdlab_samples *rows, const double *v) {
    for (size_t i = 0; i < rows->count; i++) {
        out[i] = 0;
        for (size_t at = rows->row_starts[i]; at < rows->row_starts[i + 1]; at++)
            out[i] += rows->values[at] * v[rows->columns[at]];
    }
    centre(out, rows->count);
}

/* out = X H w */
static void sum_rows(double *out, const scatter *s, const double *w) {
    size_t count = s->rows->count;
    if (w != s->by_row)
        psd_copy(psd_view(s->by_row, count, 1), psd_view(w, count, 1));
    centre(s->by_row, count);
    psd_zero(out, s->rows->dim);
    for (size_t i = 0; i < count; i++)
        psd_add_row(out, s->by_row[i], s->rows, i);
}

static void apply_scatter(const void *context, psd_matrix out, psd_matrix x) {
    const scatter *s = context;
    for (size_t j = 0; j < x.cols; j++) {
        score_rows(s->by_row, s->rows, psd_column(x, j));
        sum_rows(psd_column(out, j), s, s->by_row);
    }
}

static void apply_gram(const void *context, psd_matrix out, psd_matrix x) {
    const scatter *s = context;
    for (size_t j = 0; j < x.cols; j++) {
        sum_rows(s->by_column, s, psd_column(x, j));
        score_rows(psd_column(out, j), s->rows, s->by_column);
    }
}

psdlab_status psdlab_sample_pca(const psdlab_samples *rows, size_t rank, double *directions) {
    psdlab_status status = psd_check_rows(rows);
    if (status || (status = psd_check_shape(rows->dim, rank)))
        return status;
    if (!rows->row_starts)
        return psdlab_pca(rows->values, rows->count, rows->dim, rank, directions);
    PSD_ARENA(arena);
    bool wide = rows->dim > rows->count;
    size_t found = psd_min(rank, rows->count);
    psd_matrix out = psd_view(directions, rows->dim, rank);
    psd_matrix vectors = wide ? psd_take_matrix(&arena, rows->count, found) : out;
    scatter s = {rows, psd_take(&arena, double, rows->count), psd_take(&arena, double, rows->dim)};
    double *values = psd_take(&arena, double, found);
    psd_operator product = {wide ? apply_gram : apply_scatter, &s};
    if ((status = psd_arena_status(&arena)) ||
        (status = psd_partial_eigen(vectors, values, product, 1e-9)))
        return status;
    if (wide) {
        psd_zero(directions, rows->dim * rank);
        for (size_t j = 0; j < found; j++)
            sum_rows(psd_column(out, j), &s, psd_column(vectors, j));
        status = psd_orthonormalise(out);
    }
    psd_fix_signs(out);
    return status;
}
