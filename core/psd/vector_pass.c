/* Rows are interleaved in pairs. An interleaved m × r matrix is stored as 2r × ⌈m/2⌉, with entry
 * (i, k) at (2k + i mod 2, ⌊i/2⌋).
 *
 * For an odd d, an input's last pair ends in the next input, and is multiplied by a 0 in the
 * factor. So the last input is read from a copy, and with it the one before if that would be left
 * single. */
#include "psd/vector_pass.h"

#include <string.h>

/* A block's inputs stay in cache from its embedding to its pull-back. */
enum { BLOCK = 48, EMBEDDING = BLOCK / 2 + 1 /* columns, with one to spare */ };

psd_vector_pass psd_take_vector_pass(psd_arena *arena, const psdlab_observations *data,
                                     size_t rank) {
    size_t pairs = psd_parts_of(data->dim, 2);
    /* The parts' products take at most a sixteenth of the inputs' memory. */
    size_t least = psd_max(psd_worth_a_task(data->dim * rank), 16 * rank);
    psd_cut cut = psd_cut_up((psd_max(data->count, 1) - 1) / 2 * 2, least, BLOCK);
    return (psd_vector_pass){
        .cut = cut,
        .factor = psd_take_padded(arena, 2 * rank, pairs),
        .products = psd_take_padded(arena, 2 * rank, pairs * psd_max(cut.parts, 1)),
        .squares = psd_take(arena, double, cut.parts),
        .embeddings = psd_take_padded(arena, 2 * rank, EMBEDDING * psd_max(cut.parts, 1)),
        .last_inputs = psd_take(arena, double, 4 * pairs),
    };
}

static double *entry_of(psd_matrix pairs, size_t i, size_t k) {
    return psd_column(pairs, i / 2) + 2 * k + i % 2;
}

typedef struct {
    const psd_vector_pass *pass;
    const psdlab_observations *data;
    bool with_product;
} pass_work;

static psd_matrix product_of(const psd_vector_pass *pass, size_t part) {
    return psd_columns(pass->products, part * pass->factor.cols, pass->factor.cols);
}

/* Takes `count` observations from `first` on. If that is odd, the input after theirs is 0. */
static double add_block(psd_matrix product, size_t thread, const pass_work *work,
                        const double *inputs, size_t first, size_t count) {
    const psdlab_observations *data = work->data;
    psd_matrix z = psd_columns(work->pass->embeddings, thread * EMBEDDING, psd_parts_of(count, 2));
    psd_matrix x = psd_view(inputs, data->dim, 2 * z.cols);
    double e[BLOCK];
    psd_kernels->embed_interleaved(e, &z, &work->pass->factor, &x);
    double squares = psd_kernels->residuals(
        e, e, data->targets + first, data->relations ? data->relations + first : NULL, count);
    if (work->with_product)
        psd_kernels->pull_back_interleaved(&product, &z, e, &x);
    return squares;
}

static void add_part(void *context, size_t thread, size_t first, size_t count) {
    const pass_work *work = context;
    const psd_vector_pass *pass = work->pass;
    size_t part = first / pass->cut.size;
    psd_matrix product = product_of(pass, part);
    psd_zero(product.at, product.stride * product.cols);
    double squares = 0;
    for (size_t at = first; at < first + count; at += BLOCK)
        squares += add_block(product, thread, work, work->data->inputs + at * work->data->dim, at,
                             psd_min(BLOCK, first + count - at));
    pass->squares[part] = squares;
}

double psd_pass_vectors(psd_matrix product, double scale, const psd_vector_pass *pass,
                        const psdlab_observations *data, psd_matrix g) {
    for (size_t k = 0; k < g.cols; k++)
        for (size_t i = 0; i < g.rows; i++)
            *entry_of(pass->factor, i, k) = psd_column(g, k)[i];
    pass_work work = {pass, data, product.at != NULL};
    psd_matrix total = product_of(pass, 0);
    psd_zero(total.at, total.stride * total.cols);
    psd_share_parts(add_part, &work, pass->cut);

    double squares = 0;
    for (size_t part = 0; part < pass->cut.parts; part++)
        squares += pass->squares[part];
    for (size_t part = 1; product.at && part < pass->cut.parts; part++)
        psd_add_scaled(total.at, total.at, 1, product_of(pass, part).at, total.stride * total.cols);
    if (data->count) {
        size_t first = pass->cut.count, count = data->count - first;
        memcpy(pass->last_inputs, data->inputs + first * g.rows, count * g.rows * sizeof(double));
        squares += add_block(total, 0, &work, pass->last_inputs, first, count);
    }
    for (size_t k = 0; product.at && k < g.cols; k++)
        for (size_t i = 0; i < g.rows; i++)
            psd_column(product, k)[i] = scale * *entry_of(total, i, k);
    return squares;
}
