// The product is cut into tiles of 8 rows by up to 3 vectors, whose 24 sums stay in registers.
#include "nn/product_kernels.h"

#include "base/common.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL __attribute__((target("avx512f,avx512bw,avx512vl,avx512bf16,avx512vnni")))
#define KERNEL_PART KERNEL static inline __attribute__((always_inline))

enum { LANES = 16, TILE_ROWS = 8, TILE_VECTORS = 3 };

static inline __mmask16 first_lanes(int count) {
    return count >= LANES ? 0xffff : (__mmask16)((1U << count) - 1);
}

KERNEL void nn_round_to_bfloats_avx512(const float *values, int count, void *numbers) {
    for (int i = 0; i < count; i += LANES) {
        __mmask16 lanes = first_lanes(count - i);
        __m256bh rounded = _mm512_cvtneps_pbh(_mm512_maskz_loadu_ps(lanes, values + i));
        _mm256_mask_storeu_epi16((uint16_t *)numbers + i, lanes, (__m256i)rounded);
    }
}

KERNEL void nn_round_to_bytes_avx512(const float *values, int count, float gain, int zero,
                                     void *numbers) {
    // In fixed point, with 16 bits of fraction.
    __m512 gains = _mm512_set1_ps(0x1p16F * gain);
    __m512i offset = _mm512_set1_epi32(zero ? zero << 16 : 1 << 15);
    __m512i scrambler = _mm512_set1_epi32(zero ? (int)NN_SCRAMBLER : 0);
    for (int i = 0; i < count; i += LANES) {
        __mmask16 lanes = first_lanes(count - i);
        __m512 value = _mm512_maskz_loadu_ps(lanes, values + i);
        __m512i fixed = _mm512_add_epi32(_mm512_cvtps_epi32(value * gains), offset);
        __m512i noise = _mm512_mullo_epi32(_mm512_castps_si512(value), scrambler);
        fixed = _mm512_add_epi32(fixed, _mm512_srli_epi32(noise, 16));
        _mm_mask_storeu_epi8((uint8_t *)numbers + i, lanes,
                             _mm512_cvtusepi32_epi8(_mm512_srli_epi32(fixed, 16)));
    }
}

// Sums are floats or integers by the arithmetic. GCC 12 copies each sum around the integer
// intrinsic, which halves the rate, so that one is spelled out.
KERNEL_PART __m512 add_dot(__m512 sum, __m512i left, __m512i right, const bool bytes) {
    if (!bytes) {
        return _mm512_dpbf16_ps(sum, (__m512bh)left, (__m512bh)right);
    }
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(left), "v"(right));
    return sum;
}

KERNEL_PART void multiply_tile(const nn_product *p, int row, int column, const int vectors,
                               __mmask16 last_lanes, const bool bytes) {
    __m512 sums[TILE_ROWS][TILE_VECTORS];
    const uint8_t *a[TILE_ROWS];
#pragma GCC unroll 8
    for (int i = 0; i < TILE_ROWS; i++) {
        a[i] = p->a + p->a_rows[cr_min(row + i, p->rows - 1)];
#pragma GCC unroll 3
        for (int v = 0; v < vectors; v++) {
            sums[i][v] = _mm512_setzero_ps();
        }
    }
    const uint32_t *panel = p->b + column;
    __m512i right[TILE_VECTORS];
    for (long step = 0; step < p->steps; step++) {
        const uint32_t *b = panel + p->b_steps[step];
        long offset = p->a_steps[step];
#pragma GCC unroll 3
        for (int v = 0; v < vectors; v++) {
            right[v] =
                _mm512_maskz_loadu_epi32(v == vectors - 1 ? last_lanes : 0xffff, b + v * LANES);
        }
#pragma GCC unroll 8
        for (int i = 0; i < TILE_ROWS; i++) {
            int word;
            memcpy(&word, a[i] + offset, sizeof word);
            __m512i left = _mm512_set1_epi32(word);
#pragma GCC unroll 3
            for (int v = 0; v < vectors; v++) {
                sums[i][v] = add_dot(sums[i][v], left, right[v], bytes);
            }
        }
    }
    __m512 least = _mm512_set1_ps(p->rectify ? 0 : -__builtin_inff());
    __m512 scale = _mm512_set1_ps(p->scale), bias[TILE_VECTORS];
#pragma GCC unroll 3
    for (int v = 0; v < vectors; v++) {
        __mmask16 lanes = v == vectors - 1 ? last_lanes : 0xffff;
        bias[v] = p->bias ? _mm512_maskz_loadu_ps(lanes, p->bias + column + v * LANES)
                          : _mm512_setzero_ps();
    }
#pragma GCC unroll 8
    for (int i = 0; i < TILE_ROWS; i++) {
        if (row + i < p->rows) {
            long start = p->c_rows[row + i] + column;
#pragma GCC unroll 3
            for (int v = 0; v < vectors; v++) {
                __mmask16 lanes = v == vectors - 1 ? last_lanes : 0xffff;
                __m512 sum = bytes ? _mm512_cvtepi32_ps((__m512i)sums[i][v]) : sums[i][v];
                sum = _mm512_fmadd_ps(sum, scale, bias[v]);
                if (p->addend) {
                    sum += _mm512_maskz_loadu_ps(lanes, p->addend + start + v * LANES);
                }
                _mm512_mask_storeu_ps(p->c + start + v * LANES, lanes, _mm512_max_ps(least, sum));
            }
        }
    }
}

KERNEL_PART void multiply(const nn_product *product, const bool bytes) {
    const nn_product p = *product; // a copy cannot alias the results
    for (int column = 0; column < p.columns;) {
        int left = (p.columns - column + LANES - 1) / LANES;
        int vectors = left == 4 ? 2 : cr_min(left, TILE_VECTORS); // a lone vector is slow
        __mmask16 last_lanes = first_lanes(p.columns - column - (vectors - 1) * LANES);
        for (int row = 0; row < p.rows; row += TILE_ROWS) {
            if (vectors == 3) {
                multiply_tile(&p, row, column, 3, last_lanes, bytes);
            } else if (vectors == 2) {
                multiply_tile(&p, row, column, 2, last_lanes, bytes);
            } else {
                multiply_tile(&p, row, column, 1, last_lanes, bytes);
            }
        }
        column += vectors * LANES;
    }
}

KERNEL __attribute__((noinline)) static void multiply_bytes(const nn_product *product) {
    multiply(product, true);
}

KERNEL __attribute__((noinline)) static void multiply_bfloats(const nn_product *product) {
    multiply(product, false);
}

void nn_multiply_avx512(const nn_product *product) {
    (product->arithmetic == NN_BYTES ? multiply_bytes : multiply_bfloats)(product);
}

#endif
