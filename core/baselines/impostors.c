/* With the points sorted by radius, a pair is decided by the radius of its later point, so one
 * triangle of the distances is enough. It is computed in blocks, in single precision:
 *
 *   ‖q − y‖² ≥ (1 − c)‖q‖² + (−2q, 1) · (y, (1 − c)‖y‖²),   where c covers the rounding */
#include "baselines/impostors.h"

#include <cblas.h>
#include <float.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

enum { QUERY_BLOCK = 128, POINT_BLOCK = 512 };

psd_impostors psd_take_impostors(psd_arena *arena, const uint32_t *classes, size_t rank,
                                 size_t point_count, size_t capacity) {
    return (psd_impostors){
        .classes = classes,
        .pairs = psd_take(arena, psdlab_pair, capacity),
        .capacity = capacity,
        .order = psd_take(arena, size_t, point_count),
        .sorted_classes = psd_take(arena, uint32_t, point_count),
        .norms = psd_take(arena, double, point_count),
        .screen = psd_take_items(arena, rank + 1, point_count, sizeof(float)),
        .queries = psd_take_items(arena, rank + 1, QUERY_BLOCK, sizeof(float)),
        .products =
            psd_take_items(arena, psd_min(POINT_BLOCK, point_count), QUERY_BLOCK, sizeof(float)),
    };
}

typedef struct {
    psd_impostors *found;
    psd_pair_sink sink;
    const double *radii;
    size_t rank;
    double unit; /* the largest ‖y‖², which the screen scales to 1 */
} scan;

static void fill_screen(const scan *s, psd_matrix points) {
    const psd_impostors *found = s->found;
    double scale = 1 / sqrt(s->unit), shrink = 1 - (double)(s->rank + 8) * FLT_EPSILON;
    for (size_t place = 0; place < points.cols; place++) {
        size_t point = found->order[place];
        float *out = found->screen + place * (s->rank + 1);
        for (size_t k = 0; k < s->rank; k++)
            out[k] = (float)(scale * psd_column(points, point)[k]);
        out[s->rank] = (float)(shrink * found->norms[point] / s->unit);
        found->sorted_classes[place] = found->classes[point];
    }
}

static void list_pair(const scan *s, size_t first, size_t second) {
    psd_impostors *found = s->found;
    if (found->count == found->capacity) {
        s->sink.take(s->sink.context, found->pairs, found->count);
        found->count = 0;
        found->overflowed = true;
    }
    found->pairs[found->count++] = (psdlab_pair){(uint32_t)first, (uint32_t)second};
}

/* `products` are the query's with the `count` points from `first` on. */
static void scan_row(const scan *s, size_t query, const float *products, size_t first,
                     size_t count) {
    const psd_impostors *found = s->found;
    size_t point = found->order[query];
    /* No scaled distance is above 4. The constant covers underflow in the screen. */
    double radius = fmin(s->radii[point] / s->unit, 5) * (1 + FLT_EPSILON) + 1e-30;
    float bound = (float)(radius - found->screen[query * (s->rank + 1) + s->rank]);
    for (size_t j = 0; j < count; j++) {
        j += psd_kernels->first_at_most(products + j, count - j, bound);
        if (j < count && found->sorted_classes[first + j] != found->sorted_classes[query])
            list_pair(s, point, found->order[first + j]);
    }
}

static void scan_block(const scan *s, size_t first_query, size_t query_count) {
    const psd_impostors *found = s->found;
    size_t width = s->rank + 1, end = first_query + query_count;
    for (size_t q = 0; q < query_count; q++) {
        for (size_t k = 0; k < s->rank; k++)
            found->queries[q * width + k] = -2 * found->screen[(first_query + q) * width + k];
        found->queries[q * width + s->rank] = 1;
    }
    for (size_t first = 0; first < end; first += POINT_BLOCK) {
        size_t count = psd_min(POINT_BLOCK, end - first);
        cblas_sgemm(CblasColMajor, CblasTrans, CblasNoTrans, (int)count, (int)query_count,
                    (int)width, 1, found->screen + first * width, (int)width, found->queries,
                    (int)width, 0, found->products, (int)count);
        for (size_t query = psd_max(first_query, first); query < end; query++)
            scan_row(s, query, found->products + (query - first_query) * count, first,
                     psd_min(count, query - first));
    }
}

bool psd_find_impostors(psd_impostors *found, psd_matrix points, const double *radii,
                        psd_pair_sink sink) {
    scan s = {found, sink, radii, points.rows, DBL_MIN};
    psd_kernels->column_dots(found->norms, &points, &points);
    if (!psd_all_finite(found->norms, points.cols))
        return false;
    for (size_t i = 0; i < points.cols; i++)
        s.unit = fmax(s.unit, found->norms[i]);
    gsl_sort_index(found->order, radii, 1, points.cols); /* qsort() would allocate */
    fill_screen(&s, points);

    found->count = 0;
    found->overflowed = false;
    for (size_t first = 0; first < points.cols; first += QUERY_BLOCK) {
        if (psd_should_stop(&found->interrupt))
            return false;
        scan_block(&s, first, psd_min(QUERY_BLOCK, points.cols - first));
    }
    sink.take(sink.context, found->pairs, found->count);
    return true;
}
