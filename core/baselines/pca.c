/* Principal directions. With X the centred points (d × n), they are the top eigenvectors of X Xᵀ;
 * when d > n they are the columns of X V, normalised, for the top eigenvectors V of XᵀX. */
#include "base/eigen.h"
#include "base/threads.h"

#include <cblas.h>
#include <limits.h>

enum { BLOCK = 256 };

typedef struct {
    psd_matrix points;
    const double *mean;
    psd_cut cut;
    psd_matrix sums, blocks; /* a scatter for each part, and centred points for each thread */
    psd_interrupt interrupt;
} scatter_work;

static void centre(psd_matrix out, psd_matrix points, const double *mean) {
    for (size_t j = 0; j < out.cols; j++)
        psd_add_scaled(psd_column(out, j), psd_column(points, j), -1, mean, out.rows);
}

/* The upper triangle of sum += X Xᵀ, or XᵀX. */
static void add_square(psd_matrix sum, psd_matrix x, bool transposed) {
    cblas_dsyrk(CblasColMajor, CblasUpper, transposed ? CblasTrans : CblasNoTrans, (int)sum.rows,
                (int)(transposed ? x.rows : x.cols), 1, x.at, (int)x.rows, 1, sum.at,
                (int)sum.rows);
}

static void add_part(void *context, size_t thread, size_t first, size_t count) {
    scatter_work *work = context;
    size_t dim = work->points.rows;
    for (size_t at = first; at < first + count && !psd_should_stop(&work->interrupt); at += BLOCK) {
        psd_matrix x =
            psd_columns(work->blocks, thread * BLOCK, psd_min(BLOCK, first + count - at));
        centre(x, psd_columns(work->points, at, x.cols), work->mean);
        add_square(psd_columns(work->sums, first / work->cut.size * dim, dim), x, false);
    }
}

/* X Xᵀ, with no copy of all the points. The parts' sums take an eighth of their memory at most. */
static psdlab_status find_scatter(psd_matrix scatter, psd_matrix points, const double *mean) {
    PSD_ARENA(arena);
    size_t dim = points.rows;
    psd_cut cut = psd_cut_up(points.cols, psd_max(8 * dim, psd_worth_a_task(dim * dim)), BLOCK);
    scatter_work work = {
        points, mean, cut, cut.parts > 1 ? psd_take_matrix(&arena, dim, dim * cut.parts) : scatter,
        .blocks = psd_take_matrix(&arena, dim, BLOCK * psd_threads_for(cut.parts))};
    if (arena.exhausted)
        return psd_arena_status(&arena);
    psd_share_parts(add_part, &work, cut);
    for (size_t part = 0; cut.parts > 1 && part < cut.parts; part++)
        psd_add_scaled(scatter.at, scatter.at, 1, psd_column(work.sums, part * dim), dim * dim);
    return psd_interrupt_status(&work.interrupt);
}

psdlab_status psdlab_pca(const double *points, size_t count, size_t dim, size_t rank,
                         double *directions) {
    psdlab_status status = psd_check_shape(dim, rank);
    if (status)
        return status;
    if (count == 0 || count > INT_MAX)
        return psd_invalid("count must be between 1 and 2^31 - 1");
    PSD_ARENA(arena);
    PSD_KEEP_THREADS;
    bool wide = dim > count;
    size_t side = psd_min(dim, count), found = psd_min(rank, side);
    psd_matrix given = psd_view(points, dim, count), out = psd_view(directions, dim, rank);
    psd_matrix x = psd_take_matrix(&arena, dim, wide ? count : 0);
    psd_matrix gram = psd_take_matrix(&arena, side, side);
    psd_matrix vectors = wide ? psd_take_matrix(&arena, side, found) : out;
    double *mean = psd_take(&arena, double, dim), *values = psd_take(&arena, double, found);
    if ((status = psd_arena_status(&arena)))
        return status;

    psd_mean_column(mean, given);
    if (wide) {
        centre(x, given, mean);
        add_square(gram, x, true);
    } else if ((status = find_scatter(gram, given, mean))) {
        return status;
    }
    psd_mirror_upper(gram);
    if ((status = psd_partial_eigen_dense(vectors, values, gram)))
        return status;
    if (wide) {
        psd_zero(directions, dim * rank);
        psd_multiply_nn(psd_columns(out, 0, found), PSD_SET, 1, x, vectors);
        status = psd_orthonormalise(out);
    }
    psd_fix_signs(out);
    return status;
}
