// Seeded random numbers (SplitMix64): the same seed gives the same stream on every machine.
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <math.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} cr_random;

static inline uint64_t cr_random_bits(cr_random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

// Streams of one seed are independent, so that item n can be drawn without items 0 to n - 1.
static inline cr_random cr_random_stream(uint64_t seed, uint64_t stream) {
    cr_random random = {seed};
    random.state = cr_random_bits(&random) ^ stream;
    random.state = cr_random_bits(&random);
    return random;
}

// In [low, high).
static inline float cr_uniform(cr_random *random, float low, float high) {
    return low + (high - low) * (float)(cr_random_bits(random) >> 40) * 0x1p-24F;
}

// Uniform in the logarithm, for scales.
static inline float cr_log_uniform(cr_random *random, float low, float high) {
    return low * expf(cr_uniform(random, 0, logf(high / low)));
}

// In 0 .. count - 1.
static inline int cr_below(cr_random *random, int count) {
    return (int)(((cr_random_bits(random) >> 32) * (uint64_t)count) >> 32);
}

static inline bool cr_chance(cr_random *random, float probability) {
    return cr_uniform(random, 0, 1) < probability;
}

static inline float cr_normal(cr_random *random) {
    float radius = sqrtf(-2 * logf(1 - cr_uniform(random, 0, 1)));
    return radius * cosf(cr_uniform(random, 0, 6.2831853F));
}

#endif
