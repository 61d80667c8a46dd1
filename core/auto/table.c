#include "auto/table.h"

#include "base/threads.h"

#include <cblas.h>
#include <string.h>

psd_table_row psd_row_of(psd_subset set, size_t i) {
    const psd_table *table = set.table;
    size_t row = set.rows[i];
    if (!table->row_starts)
        return (psd_table_row){table->values + row * table->dim, NULL, table->dim};
    size_t start = table->row_starts[row];
    return (psd_table_row){table->values + start, table->columns + start,
                           table->row_starts[row + 1] - start};
}

void psd_gather(psd_floats out, psd_subset set) {
    for (size_t i = 0; i < set.count; i++) {
        psd_table_row row = psd_row_of(set, i);
        float *to = psd_float_column(out, i);
        if (!row.columns) {
            memcpy(to, row.values, out.rows * sizeof *to);
            continue;
        }
        memset(to, 0, out.rows * sizeof *to);
        for (size_t at = 0; at < row.count; at++)
            to[row.columns[at]] = row.values[at];
    }
}

enum { BLOCK = 512 };

/* `by_row` has a column for each of the subset's rows, and `by_column` for each of the table's
 * columns. */
typedef struct {
    psd_floats by_row, by_column;
    psd_subset set;
    psd_floats blocks; /* of gathered rows, one for each thread */
    uint32_t shares;   /* the number of threads that share the columns in a back-projection */
    psd_interrupt interrupt;
} product;

static void project_part(void *context, size_t thread, size_t first, size_t count) {
    product *p = context;
    psd_subset set = psd_some_rows(p->set, first, count);
    psd_floats out = psd_float_columns(p->by_row, first, count);
    memset(out.at, 0, out.rows * count * sizeof *out.at);
    for (size_t i = 0; set.table->row_starts && i < count && !psd_should_stop(&p->interrupt); i++) {
        psd_table_row row = psd_row_of(set, i);
        for (size_t at = 0; at < row.count; at++)
            cblas_saxpy((int)out.rows, row.values[at],
                        psd_float_column(p->by_column, row.columns[at]), 1,
                        psd_float_column(out, i), 1);
    }
    for (size_t i = 0; !set.table->row_starts && i < count && !psd_should_stop(&p->interrupt);
         i += BLOCK) {
        psd_subset block = psd_some_rows(set, i, BLOCK);
        psd_floats x =
            psd_float_columns(p->blocks, thread * psd_min(BLOCK, p->set.count), block.count);
        psd_gather(x, block);
        psd_float_product(psd_float_columns(out, i, x.cols), PSD_ADD, 1, p->by_column, x, PSD_NN);
    }
}

static psd_floats take_blocks(psd_arena *arena, psd_subset set, size_t threads) {
    size_t rows = set.table->row_starts ? 0 : psd_min(BLOCK, set.count);
    return psd_take_floats(arena, set.table->dim, rows * threads);
}

psdlab_status psd_project(psd_floats out, psd_floats map, psd_subset set) {
    PSD_ARENA(arena);
    psd_cut cut = psd_cut_up(set.count, BLOCK, BLOCK);
    product p = {out, map, set, .blocks = take_blocks(&arena, set, psd_threads_for(cut.parts))};
    if (p.blocks.at)
        psd_share_parts(project_part, &p, cut);
    return arena.exhausted ? psd_arena_status(&arena) : psd_interrupt_status(&p.interrupt);
}

/* Threads take the columns round-robin, since the frequent ones tend to come first. */
static void back_project_sparse(void *context, size_t thread, size_t share) {
    (void)thread;
    product *p = context;
    for (size_t i = 0; i < p->set.count && !psd_should_stop(&p->interrupt); i++) {
        psd_table_row row = psd_row_of(p->set, i);
        for (size_t at = 0; row.columns && at < row.count; at++)
            if (row.columns[at] % p->shares == share)
                cblas_saxpy((int)p->by_row.rows, row.values[at], psd_float_column(p->by_row, i), 1,
                            psd_float_column(p->by_column, row.columns[at]), 1);
    }
}

psdlab_status psd_back_project(psd_floats out, psd_floats mix, psd_subset set) {
    PSD_ARENA(arena);
    product p = {mix, out, set, take_blocks(&arena, set, 1),
                 .shares = (uint32_t)psd_threads_for(set.count / BLOCK)};
    memset(out.at, 0, out.rows * out.cols * sizeof *out.at);
    if (set.table->row_starts)
        psd_share_out(back_project_sparse, &p, p.shares);
    for (size_t i = 0; p.blocks.at && !set.table->row_starts && i < set.count; i += BLOCK) {
        if (psd_should_stop(&p.interrupt))
            break;
        psd_subset block = psd_some_rows(set, i, BLOCK);
        psd_floats x = psd_float_columns(p.blocks, 0, block.count);
        psd_gather(x, block);
        psd_float_product(out, PSD_ADD, 1, psd_float_columns(mix, i, x.cols), x, PSD_NT);
    }
    return arena.exhausted ? psd_arena_status(&arena) : psd_interrupt_status(&p.interrupt);
}
