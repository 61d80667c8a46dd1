/* Block Lanczos with full reorthogonalisation and thick restarts (Wu and Simon, 2000).
 *
 *   V  n × m   an orthonormal Krylov basis        H = VᵀA V = Y Θ Yᵀ
 *   Q  n × b   the block that comes next          W  the part of A V's last block outside V
 *
 * A V = V H + [0 W], so the Ritz pair (θ, V y) has the residual W y′, where y′ is the end of y.
 *
 * A block of b vectors sees at most b copies of an eigenvalue. When it finds that many, there may
 * be more, and the search is repeated with a wider block. */
#include "base/eigen.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>

enum { FIRST_BLOCK = 8, MOST_PASSES = 6 };

typedef struct {
    psd_operator a;
    size_t block, capacity;
    size_t size, kept; /* m, and the Ritz vectors among them since the last restart */
    psd_matrix basis;  /* [V Q] */
    psd_matrix h, w, ritz_vectors;
    double *y, *thetas, *overlaps, *work;
    int *integer_work;
    psdlab_random random;
    psd_interrupt interrupt;
} lanczos;

static size_t capacity_for(size_t count, size_t block) {
    return count + psd_max(2 * count, 12 * block);
}

/* Of LAPACK's dsyevd. */
static size_t work_size(size_t side) {
    return 1 + 6 * side + 2 * side * side;
}

static size_t integer_work_size(size_t side) {
    return 3 + 5 * side;
}

static lanczos take_lanczos(psd_arena *arena, psd_operator a, psd_matrix wanted, size_t block) {
    size_t n = wanted.rows, capacity = capacity_for(wanted.cols, block);
    return (lanczos){
        .a = a,
        .block = block,
        .capacity = capacity,
        .basis = psd_take_matrix(arena, n, capacity + block),
        .h = psd_take_matrix(arena, capacity, capacity),
        .w = psd_take_matrix(arena, n, block),
        .ritz_vectors = psd_take_matrix(arena, n, wanted.cols + (capacity - wanted.cols) / 4),
        .y = psd_take_matrix(arena, capacity, capacity).at,
        .thetas = psd_take(arena, double, capacity),
        .overlaps = psd_take_matrix(arena, capacity + block, block).at,
        .work = psd_take(arena, double, work_size(capacity)),
        .integer_work = psd_take(arena, int, integer_work_size(capacity)),
        .random = psdlab_random_stream(0, "lanczos", 0),
    };
}

/* BLAS's norm neither overflows nor underflows, whatever the scale of A. */
static double length(const double *vector, size_t count) {
    return cblas_dnrm2((int)count, vector, 1);
}

/* X −= U C, with C = UᵀX */
static void project_out(psd_matrix x, psd_matrix c, psd_matrix u) {
    psd_multiply_tn(c, u, x);
    psd_multiply_nn(x, PSD_ADD, -1, u, c);
}

/* Gram-Schmidt within Q. Returns the least norm that a column was left with. A column that
 * vanishes, as it does once V spans an invariant subspace, starts again at random. */
static double normalise_block(lanczos *l, psd_matrix q) {
    double least = INFINITY;
    for (size_t j = 0; j < q.cols; j++) {
        double *column = psd_column(q, j);
        project_out(psd_columns(q, j, 1), psd_view(l->overlaps, j, 1), psd_columns(q, 0, j));
        double norm = length(column, q.rows);
        least = fmin(least, norm);
        if (!(norm > 1e-290)) {
            psdlab_random_gaussians(&l->random, q.rows, column);
            norm = length(column, q.rows);
        }
        psd_scale(column, 1 / norm, q.rows);
    }
    return least;
}

/* Q = W, made orthonormal and orthogonal to V. A pass that cancels little is exact to rounding. */
static void find_next_block(lanczos *l) {
    psd_matrix q = psd_columns(l->basis, l->size, l->block);
    psd_copy(q, l->w);
    normalise_block(l, q);
    for (size_t pass = 0; pass < MOST_PASSES; pass++) {
        project_out(q, psd_view(l->overlaps, l->size, l->block), psd_columns(l->basis, 0, l->size));
        if (normalise_block(l, q) > 0.7)
            break;
    }
}

/* Takes Q into V. A Q meets only the block before Q, or after a restart every Ritz vector. */
static void extend(lanczos *l) {
    size_t first = l->size == l->kept ? 0 : l->size - l->block;
    l->a.apply(l->a.context, l->w, psd_columns(l->basis, l->size, l->block));
    psd_matrix coupling = {psd_column(l->h, l->size) + first, l->size + l->block - first, l->block,
                           l->h.stride};
    project_out(l->w, coupling, psd_columns(l->basis, first, coupling.rows));
    l->size += l->block;
    find_next_block(l);
}

/* Y and Θ, falling. LAPACK's rise, so it is given −H. */
static bool find_ritz_pairs(const lanczos *l) {
    size_t m = l->size;
    psd_copy(psd_view(l->y, m, m), l->h);
    psd_scale(l->y, -1, m * m);
    if (!psd_all_finite(l->y, m * m) ||
        LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, 'V', 'U', (int)m, l->y, (int)m, l->thetas, l->work,
                            (int)work_size(m), l->integer_work, (int)integer_work_size(m)))
        return false;
    psd_scale(l->thetas, -1, m);
    return true;
}

static double norm_estimate(const lanczos *l) {
    return fmax(fabs(l->thetas[0]), fabs(l->thetas[l->size - 1]));
}

static bool has_converged(const lanczos *l, size_t count, double tolerance) {
    psd_matrix residual = psd_columns(l->ritz_vectors, 0, 1);
    for (size_t j = count; j-- > 0;) {
        psd_matrix end = psd_view(l->y + (j + 1) * l->size - l->block, l->block, 1);
        psd_multiply_nn(residual, PSD_SET, 1, l->w, end);
        if (length(residual.at, residual.rows) > tolerance * norm_estimate(l))
            return false;
    }
    return true;
}

static void form_ritz_vectors(psd_matrix vectors, const lanczos *l) {
    psd_multiply_nn(vectors, PSD_SET, 1, psd_columns(l->basis, 0, l->size),
                    psd_view(l->y, l->size, vectors.cols));
}

/* V shrinks to its best Ritz vectors, on which H is diagonal. */
static void restart(lanczos *l) {
    l->kept = l->ritz_vectors.cols;
    form_ritz_vectors(l->ritz_vectors, l);
    psd_copy(psd_columns(l->basis, 0, l->kept), l->ritz_vectors);
    psd_copy(psd_columns(l->basis, l->kept, l->block), psd_columns(l->basis, l->size, l->block));
    psd_zero(l->h.at, l->capacity * l->capacity);
    for (size_t j = 0; j < l->kept; j++)
        psd_column(l->h, j)[j] = l->thetas[j];
    l->size = l->kept;
}

/* False if it takes so many products that the direct method is the quicker, or if it is
 * interrupted. */
static bool converge(lanczos *l, size_t count, double tolerance) {
    find_next_block(l);
    for (size_t products = 0; products < 3 * l->basis.rows; restart(l)) {
        for (; l->size + l->block <= l->capacity; products += l->block) {
            if (psd_should_stop(&l->interrupt))
                return false;
            extend(l);
        }
        if (!find_ritz_pairs(l))
            return false;
        if (has_converged(l, count, tolerance))
            return true;
    }
    return false;
}

/* Whether a whole block of values is too close to tell apart, and above the last one wanted.
 * Further copies of that last one would change nothing. */
static bool may_hide_copies(const lanczos *l, size_t count, double tolerance) {
    double accuracy = tolerance * norm_estimate(l);
    for (size_t j = 0; j + l->block < count; j++)
        if (l->thetas[j] - l->thetas[j + l->block - 1] <= 1e3 * accuracy &&
            l->thetas[j] - l->thetas[count - 1] > accuracy)
            return true;
    return false;
}

static void apply_dense(const void *context, psd_matrix out, psd_matrix x) {
    psd_multiply_tn(out, *(const psd_matrix *)context, x);
}

static psdlab_status solve_directly(psd_matrix vectors, double *values, psd_operator a) {
    PSD_ARENA(arena);
    size_t n = vectors.rows;
    psd_matrix whole = psd_take_matrix(&arena, n, n), unit = psd_take_matrix(&arena, n, 1);
    psdlab_status status = psd_arena_status(&arena);
    if (status)
        return status;
    if (a.apply == apply_dense)
        psd_copy(whole, *(const psd_matrix *)a.context);
    else
        for (size_t j = 0; j < n && !(status = psd_check_interrupt()); j++) {
            unit.at[j] = 1;
            a.apply(a.context, psd_columns(whole, j, 1), unit);
            unit.at[j] = 0;
        }
    return status ? status : psd_top_eigen(vectors, values, whole);
}

psdlab_status psd_partial_eigen(psd_matrix vectors, double *values, psd_operator a,
                                double tolerance) {
    size_t count = vectors.cols;
    /* With a basis above a third of the space, the direct method is the quicker. */
    for (size_t block = FIRST_BLOCK; 3 * capacity_for(count, block) <= vectors.rows; block *= 2) {
        PSD_ARENA(arena);
        lanczos l = take_lanczos(&arena, a, vectors, block);
        psdlab_status status = psd_arena_status(&arena);
        if (status)
            return status;
        bool converged = converge(&l, count, tolerance);
        if ((status = psd_interrupt_status(&l.interrupt)))
            return status;
        if (!converged)
            break;
        if (may_hide_copies(&l, count, tolerance))
            continue;
        form_ritz_vectors(vectors, &l);
        psd_copy(psd_view(values, count, 1), psd_view(l.thetas, count, 1));
        return PSDLAB_OK;
    }
    return solve_directly(vectors, values, a);
}

psdlab_status psd_partial_eigen_dense(psd_matrix vectors, double *values, psd_matrix symmetric) {
    return psd_partial_eigen(vectors, values, (psd_operator){apply_dense, &symmetric}, 1e-14);
}

void psd_fix_signs(psd_matrix vectors) {
    for (size_t j = 0; j < vectors.cols; j++) {
        double *vector = psd_column(vectors, j);
        if (vector[cblas_idamax((int)vectors.rows, vector, 1)] < 0)
            psd_scale(vector, -1, vectors.rows);
    }
}
