/* NMI = 2 I / (H₁ + H₂), where I = H₁ + H₂ − H₁₂ and H₁₂ is the entropy of the pairs of labels.
 * Counting by sorting needs no table, so labels may have any values. */
#include "base/arena.h"

#include <math.h>
#include <stdlib.h>

static int compare_keys(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* −Σ p log p over the distinct pairs (firstᵢ, secondᵢ). */
static double joint_entropy(uint64_t *keys, const uint32_t *first, const uint32_t *second,
                            size_t count) {
    for (size_t i = 0; i < count; i++)
        keys[i] = (uint64_t)first[i] << 32 | second[i];
    qsort(keys, count, sizeof *keys, compare_keys);
    double entropy = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && keys[end] == keys[start])
            end++;
        double share = (double)(end - start) / (double)count;
        entropy -= share * log(share);
    }
    return entropy;
}

psdlab_status psdlab_nmi(const uint32_t *first, const uint32_t *second, size_t count, double *nmi) {
    if (count == 0)
        return psd_invalid("count must be positive");
    PSD_ARENA(arena);
    uint64_t *keys = psd_take(&arena, uint64_t, count);
    psdlab_status status = psd_arena_status(&arena);
    if (status)
        return status;
    double apart =
        joint_entropy(keys, first, first, count) + joint_entropy(keys, second, second, count);
    double information = apart - joint_entropy(keys, first, second, count);
    *nmi = apart > 0 ? fmin(fmax(2 * information / apart, 0), 1) : 1;
    return PSDLAB_OK;
}
