// Floats to the integers that the AVX2 product takes on its left.
#include "nn/product_kernels.h"

#include "base/common.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL __attribute__((target("avx2,fma")))
#define KERNEL_PART KERNEL static inline __attribute__((always_inline))

enum { LANES = 8, RUN = 4 * LANES };

// In fixed point, with 16 bits of fraction.
KERNEL_PART void round_run(const float *values, float gain, int zero, uint8_t *bytes) {
    __m256i whole[4];
#pragma GCC unroll 4
    for (int v = 0; v < 4; v++) {
        __m256 value = _mm256_loadu_ps(values + v * LANES);
        __m256i offset = _mm256_set1_epi32(zero ? zero << 16 : 1 << 15);
        if (zero) {
            __m256i noise = _mm256_mullo_epi32(_mm256_castps_si256(value),
                                               _mm256_set1_epi32((int)NN_SCRAMBLER));
            offset = _mm256_add_epi32(offset, _mm256_srli_epi32(noise, 16));
        }
        __m256i fixed = _mm256_cvtps_epi32(value * _mm256_set1_ps(0x1p16F * gain));
        whole[v] = _mm256_srai_epi32(_mm256_add_epi32(fixed, offset), 16);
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

// At random. A softmax's gradient is one large number and many tiny ones that balance it; were
// those lost, scores and features would grow without end.
KERNEL void nn_round_to_shorts_avx2(const float *values, int count, float gain, void *numbers) {
    int16_t *shorts = numbers;
    for (int i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, values + i, sizeof bits);
        float dither = (float)(int32_t)(bits * NN_SCRAMBLER) * 0x1.ffcp-33F; // short of a half
        shorts[i] = (int16_t)(int32_t)__builtin_rintf(values[i] * gain + dither);
    }
}

#endif
