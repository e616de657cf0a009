// Floats to the integers that the AVX2 product takes on its left.
#include "nn/product_kernels.h"

#include "base/common.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL __attribute__((target("avx2,fma")))
#define KERNEL_PART KERNEL static inline __attribute__((always_inline))

enum { LANES = 8, RUN = 4 * LANES };

// In fixed point, with 8 bits of fraction. A value's last bits are as good as random.
KERNEL_PART void round_run(const float *values, float gain, int zero, uint8_t *bytes) {
    __m256i whole[4];
#pragma GCC unroll 4
    for (int v = 0; v < 4; v++) {
        __m256 value = _mm256_loadu_ps(values + v * LANES);
        __m256i noise = _mm256_castps_si256(value) & _mm256_set1_epi32(zero ? 255 : 0);
        __m256i offset = _mm256_add_epi32(noise, _mm256_set1_epi32(zero ? 256 * zero : 128));
        __m256i fixed = _mm256_cvtps_epi32(value * _mm256_set1_ps(256 * gain));
        whole[v] = _mm256_srai_epi32(_mm256_add_epi32(fixed, offset), 8);
    }
    __m256i packed = _mm256_packus_epi16(_mm256_packs_epi32(whole[0], whole[1]),
                                         _mm256_packs_epi32(whole[2], whole[3]));
    packed = _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    memcpy(bytes, &packed, RUN);
}

KERNEL void nn_round_to_bytes_avx2(const float *values, int count, float gain, int zero,
                                   void *numbers) {
    int done = 0;
    for (; done + RUN <= count; done += RUN) {
        round_run(values + done, gain, zero, (uint8_t *)numbers + done);
    }
    if (done < count) {
        float rest[RUN] = {};
        uint8_t bytes[RUN];
        memcpy(rest, values + done, sizeof(float) * (count - done));
        round_run(rest, gain, zero, bytes);
        memcpy((uint8_t *)numbers + done, bytes, count - done);
    }
}

// At random, by each value's last bits. A softmax's gradient is one large number and many tiny ones
// that balance it; were those lost, scores and features would grow without end.
KERNEL void nn_round_to_shorts_avx2(const float *values, int count, float gain, void *numbers) {
    int16_t *shorts = numbers;
    for (int i = 0; i < count; i++) {
        int32_t bits;
        memcpy(&bits, values + i, sizeof bits);
        float dither = (float)((int32_t)((uint32_t)bits << 20) >> 20) / 4096;
        shorts[i] = (int16_t)(int32_t)__builtin_rintf(values[i] * gain + dither);
    }
}

#endif
