/* A step has no first-order part along the rotations, so nearby iterates can be summed as they
 * are. Over many steps the second-order parts add up to a drift; each block of iterates is
 * therefore rotated onto the sum so far, by the Q that minimises ‖block Q − total‖ (Procrustes). */
#include "psd/average.h"

#include "base/factorise.h"

psd_average psd_take_average(psd_arena *arena, const psd_space *space) {
    size_t d = space->dim, r = space->rank;
    return (psd_average){
        .total = psd_take_matrix(arena, d, r),
        .block = psd_take_matrix(arena, d, r),
        .overlap = psd_take_matrix(arena, r, r),
        .rotation = psd_take_matrix(arena, r, r),
        .scratch = psd_take(arena, double, psd_rotation_scratch_size(r)),
        /* Flat steps are cheap beside an alignment, and qf rotates the others faster. */
        .block_length = space->geometry->has_straight_steps ? 128 : 16,
    };
}

static size_t size_of(const psd_average *average) {
    return average->total.rows * average->total.cols;
}

static void clear_block(psd_average *average) {
    psd_zero(average->block.at, size_of(average));
    average->block_count = 0;
}

void psd_average_clear(psd_average *average) {
    psd_zero(average->total.at, size_of(average));
    average->total_count = 0;
    clear_block(average);
}

/* sum += block Q */
static void add_aligned_block(psd_matrix sum, const psd_average *average) {
    psd_multiply_tn(average->overlap, average->block, average->total);
    if (average->total_count == 0 ||
        !psd_nearest_rotation(average->rotation, average->overlap, average->scratch))
        psd_set_identity(average->rotation);
    psd_multiply_nn(sum, PSD_ADD, 1, average->block, average->rotation);
}

void psd_average_add(psd_average *average, psd_matrix g) {
    psd_add_scaled(average->block.at, average->block.at, 1, g.at, size_of(average));
    if (++average->block_count == average->block_length) {
        add_aligned_block(average->total, average);
        average->total_count += average->block_count;
        clear_block(average);
    }
}

bool psd_average_read(psd_matrix mean, const psd_average *average) {
    size_t count = average->total_count + average->block_count;
    if (count == 0)
        return false;
    psd_copy(mean, average->total);
    if (average->block_count)
        add_aligned_block(mean, average);
    psd_scale(mean.at, 1 / (double)count, size_of(average));
    return true;
}
