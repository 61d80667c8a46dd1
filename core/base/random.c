/* GSL's distributions over a generator with a 64-bit seed. GSL's own cut the seed to 32 bits, at
 * which 10,000 derived streams collide once in 80 sweeps. The generator is xoshiro256++, seeded
 * through SplitMix64 (Blackman and Vigna, 2021). */
#include "base/factorise.h"

#include <gsl/gsl_randist.h>

static uint64_t rotate_left(uint64_t bits, int by) {
    return bits << by | bits >> (64 - by);
}

static uint64_t next_bits(void *random) {
    uint64_t *s = ((psdlab_random *)random)->state;
    uint64_t result = rotate_left(s[0] + s[3], 23) + s[0], shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = rotate_left(s[3], 45);
    return result;
}

static unsigned long next_integer(void *random) {
    return (unsigned long)(next_bits(random) >> 32);
}

static double next_fraction(void *random) {
    return (double)(next_bits(random) >> 11) * 0x1p-53;
}

static gsl_rng as_gsl(psdlab_random *random) {
    static const gsl_rng_type type = {.name = "xoshiro256++",
                                      .max = UINT32_MAX,
                                      .size = sizeof(psdlab_random),
                                      .get = next_integer,
                                      .get_double = next_fraction};
    return (gsl_rng){&type, random};
}

static uint64_t mix(uint64_t bits) {
    bits += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

psdlab_random psdlab_random_stream(uint64_t seed, const char *purpose, uint64_t repeat) {
    uint64_t key = mix(mix(seed) ^ repeat);
    for (const char *c = purpose; *c; c++)
        key = mix(key ^ (unsigned char)*c);
    psdlab_random random;
    for (size_t i = 0; i < 4; i++)
        random.state[i] = key = mix(key);
    return random;
}

double psdlab_random_uniform(psdlab_random *random) {
    gsl_rng generator = as_gsl(random);
    return gsl_rng_uniform(&generator);
}

uint32_t psdlab_random_below(psdlab_random *random, uint32_t limit) {
    gsl_rng generator = as_gsl(random);
    return limit ? (uint32_t)gsl_rng_uniform_int(&generator, limit) : 0;
}

void psdlab_random_gaussians(psdlab_random *random, size_t count, double *values) {
    gsl_rng generator = as_gsl(random);
    for (size_t i = 0; i < count; i++)
        values[i] = gsl_ran_gaussian_ziggurat(&generator, 1);
}

void psdlab_random_order(psdlab_random *random, uint32_t count, uint32_t *order) {
    /* Fisher and Yates, inside out. gsl_ran_shuffle swaps byte by byte. */
    for (uint32_t i = 0; i < count; i++) {
        uint32_t j = psdlab_random_below(random, i + 1);
        order[i] = j < i ? order[j] : i;
        order[j] = i;
    }
}

psdlab_status psdlab_random_frame(psdlab_random *random, size_t dim, size_t rank, double *basis) {
    psdlab_status status = psd_check_shape(dim, rank);
    if (status)
        return status;
    psdlab_random_gaussians(random, dim * rank, basis);
    return psd_orthonormalise(psd_view(basis, dim, rank));
}
