/* Oja's subspace tracking: U ← qf(U + s (I − U Uᵀ) x xᵀ U), for one point x at a time. */
#include "base/factorise.h"
#include "base/schedule.h"

typedef struct {
    psd_matrix u, x, z;
    double *scratch;
} tracker;

static bool step_towards(const tracker *t, double step) {
    psd_multiply_tn(t->z, t->u, t->x);
    psd_multiply_nn(t->x, PSD_ADD, -1, t->u, t->z);
    double square = psd_dot(t->x.at, t->x.at, t->x.rows);
    psd_update_qf(t->u, -step, t->x, psd_view(&square, 1, 1), t->z, t->scratch);
    return psd_keep_orthonormal(t->u, t->scratch);
}

psdlab_status psdlab_track_subspace(const double *points, size_t count, size_t dim,
                                    const psdlab_tracking_options *options, size_t rank,
                                    double *basis) {
    psdlab_status status = psd_check_shape(dim, rank);
    if (status || (status = psd_check_schedule(options->schedule)))
        return status;
    if (count > UINT32_MAX || !psd_all_finite(points, count * dim))
        return psd_invalid("points must be finite, and fewer than 2^32");
    PSD_ARENA(arena);
    size_t room = psd_max((dim + rank) * rank, psd_update_qf_scratch_size(rank, 1));
    tracker t = {psd_view(basis, dim, rank), psd_take_matrix(&arena, dim, 1),
                 psd_take_matrix(&arena, rank, 1), psd_take(&arena, double, room)};
    uint32_t *order = psd_take(&arena, uint32_t, count);
    double *mean = psd_take(&arena, double, dim), spread = 0;
    if ((status = psd_arena_status(&arena)) || (status = psd_orthonormalise(t.u)))
        return status;
    for (size_t i = 0; i < count; i++)
        psd_add_scaled(mean, mean, 1 / (double)count, points + i * dim, dim);
    for (size_t i = 0; i < count; i++)
        spread += psd_kernels->squared_distance(points + i * dim, mean, dim) / (double)count;

    psdlab_random random = options->random;
    for (size_t n = 0; n < options->epochs * count && spread > 0; n++) {
        if (n % 16 == 0 && (status = psd_check_interrupt()))
            return status;
        if (n % count == 0)
            psdlab_random_order(&random, (uint32_t)count, order);
        psd_add_scaled(t.x.at, points + order[n % count] * dim, -1, mean, dim);
        if (!step_towards(&t, psd_step_size(options->schedule, n + 1) / spread))
            return psd_fail(PSDLAB_NUMERICAL, "the schedule's c is too large to keep a subspace");
    }
    return PSDLAB_OK;
}
