// The product in bytes, in tiles of 5 rows by up to 2 vectors, whose 10 sums stay in registers.
#include "nn/product_kernels.h"

#include "base/common.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL __attribute__((target("avx2,fma")))
#define KERNEL_PART KERNEL static inline __attribute__((always_inline))

enum { LANES = 8, TILE_ROWS = 5, TILE_VECTORS = 2, RUN = 4 * LANES };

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

// Spelled out, since GCC 12 would reorder the products and spill the sums.
KERNEL_PART __m256i add_dot(__m256i sum, __m256i left, __m256i right) {
    __m256i pairs;
    __asm__("vpmaddubsw %3, %2, %1; vpmaddwd %4, %1, %1; vpaddd %1, %0, %0"
            : "+x"(sum), "=&x"(pairs)
            : "x"(left), "x"(right), "x"(_mm256_set1_epi16(1)));
    return sum;
}

// `lanes` masks the vector, or is nullptr for a whole one.
KERNEL_PART __m256 load(const void *words, const __m256i *lanes) {
    return lanes ? _mm256_maskload_ps(words, *lanes) : _mm256_loadu_ps(words);
}

KERNEL_PART void finish_sum(const nn_product *p, __m256i sum, int row, int column,
                            const __m256i *lanes) {
    long start = p->c_rows[row] + column;
    __m256 bias = p->bias ? load(p->bias + column, lanes) : _mm256_setzero_ps();
    __m256 result = _mm256_fmadd_ps(_mm256_cvtepi32_ps(sum), _mm256_set1_ps(p->scale), bias);
    if (p->addend) {
        result += load(p->addend + start, lanes);
    }
    result = _mm256_max_ps(_mm256_set1_ps(p->rectify ? 0 : -__builtin_inff()), result);
    if (lanes) {
        _mm256_maskstore_ps(p->c + start, *lanes, result);
    } else {
        _mm256_storeu_ps(p->c + start, result);
    }
}

KERNEL_PART void multiply_tile(const nn_product *p, int row, int column, const int vectors,
                               const __m256i *lanes) {
    __m256i sums[TILE_ROWS][TILE_VECTORS] = {};
    const uint8_t *a[TILE_ROWS];
#pragma GCC unroll 5
    for (int i = 0; i < TILE_ROWS; i++) {
        a[i] = p->a + p->a_rows[cr_min(row + i, p->rows - 1)];
    }
    const uint32_t *panel = p->b + column;
    for (long step = 0; step < p->steps; step++) {
        const uint32_t *b = panel + p->b_steps[step];
        long offset = p->a_steps[step];
#pragma GCC unroll 5
        for (int i = 0; i < TILE_ROWS; i++) {
            int word;
            memcpy(&word, a[i] + offset, sizeof word);
#pragma GCC unroll 2
            for (int v = 0; v < vectors; v++) {
                sums[i][v] = add_dot(sums[i][v], _mm256_set1_epi32(word),
                                     _mm256_castps_si256(load(b + v * LANES, lanes)));
            }
        }
    }
#pragma GCC unroll 5
    for (int i = 0; i < TILE_ROWS; i++) {
#pragma GCC unroll 2
        for (int v = 0; v < vectors; v++) {
            if (row + i < p->rows) {
                finish_sum(p, sums[i][v], row + i, column + v * LANES, lanes);
            }
        }
    }
}

KERNEL void nn_multiply_avx2(const nn_product *product) {
    const nn_product p = *product; // a copy cannot alias the results
    int column = 0;
    for (; column + TILE_VECTORS * LANES <= p.columns; column += TILE_VECTORS * LANES) {
        for (int row = 0; row < p.rows; row += TILE_ROWS) {
            multiply_tile(&p, row, column, TILE_VECTORS, nullptr);
        }
    }
    for (; column < p.columns; column += LANES) {
        __m256i lanes = _mm256_cmpgt_epi32(_mm256_set1_epi32(p.columns - column),
                                           _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        for (int row = 0; row < p.rows; row += TILE_ROWS) {
            multiply_tile(&p, row, column, 1, &lanes);
        }
    }
}

#endif
