#include "preprocess/subspace.h"

#include "base/growth.h"

const double *principal_directions(Cache *cache, const Rows *rows, size_t rank, GError **error) {
    g_autofree char *key = g_strdup_printf("%s/pca %zu", rows->key, rank);
    if (cache_find(cache, key))
        return cache_find(cache, key);
    g_autofree double *directions = NULL;
    if (!ALLOCATE(directions, rows->dim * rank, error) ||
        !library_ok(psdlab_pca(rows->values, rows->count, rows->dim, rank, directions), error))
        return NULL;
    return cache_keep(cache, key, g_steal_pointer(&directions), g_free, rows->dim * rank);
}

const Rows *rows_in_span(Cache *cache, const Rows *rows, GError **error) {
    g_autoptr(Rows) reduced = rows_view(rows, "/span");
    const char *key = reduced->key;
    if (cache_find(cache, key))
        return cache_find(cache, key);
    size_t dim = reduced->dim = spanned_dim(rows->count, rows->dim);
    const double *basis = principal_directions(cache, rows, dim, error);
    double *values = basis ? rows_take(reduced, rows->count, dim * sizeof *values, error) : NULL;
    if (!values ||
        !library_ok(psdlab_embed(rows->values, rows->count, rows->dim, dim, basis, values), error))
        return NULL;
    reduced->values = values;
    return cache_keep(cache, key, g_steal_pointer(&reduced), (GDestroyNotify)rows_free,
                      rows->count * dim);
}
