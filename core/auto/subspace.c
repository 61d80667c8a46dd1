/* One round of randomised subspace iteration (Halko, Martinsson and Tropp, 2011). The basis is a
 * linear combination of the rows, so only products with them are needed, and sparse rows stay
 * sparse. */
#include "auto/learner.h"

#include <cblas.h>
#include <lapacke.h>

/* A ← L⁻¹A, for L Lᵀ = A Aᵀ plus a ridge, which lets a dependent row fade instead of failing. */
static psdlab_status orthonormalise_rows(psd_floats a, psd_floats gram) {
    int k = (int)a.rows, length = (int)a.cols;
    cblas_ssyrk(CblasColMajor, CblasLower, CblasNoTrans, k, length, 1, a.at, k, 0, gram.at, k);
    for (size_t i = 0; i < a.rows; i++)
        psd_float_column(gram, i)[i] = psd_float_column(gram, i)[i] * 1.001F + 1e-20F;
    if (LAPACKE_spotrf_work(LAPACK_COL_MAJOR, 'L', k, gram.at, k) != 0)
        return psd_fail(PSDLAB_NUMERICAL, "a basis could not be made orthonormal");
    cblas_strsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, k, length, 1,
                gram.at, k, a.at, k);
    return PSDLAB_OK;
}

static void weigh(psd_floats basis, const float *weights) {
    for (size_t j = 0; j < basis.cols; j++)
        cblas_sscal((int)basis.rows, weights[j], psd_float_column(basis, j), 1);
}

/* basis = mix H Xᵀ diag(weights), where H centres the rows. */
static psdlab_status mix_rows(psd_floats basis, psd_floats mix, psd_subset set,
                              const float *weights, double *scratch) {
    psd_float_centre(mix, scratch);
    psdlab_status status = psd_back_project(basis, mix, set);
    weigh(basis, weights);
    return status;
}

/* The first rows of the mix become constant within each class, so they span class means. */
static void mix_by_class(psd_floats mix, psd_subset set, psdlab_random *random) {
    size_t classes = set.table->class_count, rows = psd_min(classes - 1, mix.rows / 2);
    uint32_t seed = psdlab_random_below(random, UINT32_MAX);
    for (size_t i = 0; i < set.count; i++) {
        uint32_t class = psd_class_of(set, i);
        psdlab_random own = psdlab_random_stream(seed, "class", class);
        for (size_t k = 0; k < rows; k++)
            psd_float_column(mix, i)[k] =
                rows == classes - 1 ? (float)(k == class) : (float)psdlab_random_uniform(&own);
    }
}

psdlab_status psd_find_subspace(psd_floats basis, psd_subset set, const float *weights,
                                psdlab_random *random) {
    PSD_ARENA(arena);
    psd_floats mix = psd_take_floats(&arena, basis.rows, set.count);
    psd_floats gram = psd_take_floats(&arena, basis.rows, basis.rows);
    double *scratch = psd_take(&arena, double, basis.rows);
    psdlab_status status = psd_arena_status(&arena);
    if (status)
        return status;
    bool spans_all = basis.rows == set.count;
    for (size_t i = 0; i < mix.cols; i++)
        for (size_t k = 0; k < mix.rows; k++)
            psd_float_column(mix, i)[k] =
                spans_all ? (float)(k == i) : (float)psdlab_random_uniform(random);
    if (!spans_all) {
        if ((status = mix_rows(basis, mix, set, weights, scratch)))
            return status;
        weigh(basis, weights);
        if ((status = psd_project(mix, basis, set)))
            return status;
        psd_float_centre(mix, scratch);
        if ((status = orthonormalise_rows(mix, gram)))
            return status;
        mix_by_class(mix, set, random);
    }
    status = mix_rows(basis, mix, set, weights, scratch);
    /* The second round restores the weak directions that the ridge shortened. */
    for (size_t round = 0; round < 2 && !status; round++)
        status = orthonormalise_rows(basis, gram);
    weigh(basis, weights);
    return status;
}
