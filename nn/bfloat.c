// The product is cut into tiles of 8 rows by up to 3 vectors, whose 24 sums stay in registers.
#include "nn/bfloat.h"

#include "base/common.h"

CR_VECTORIZED void nn_bfloat_pack(const float *matrix, int rows, int columns, uint32_t *packed) {
    for (int row = 0; row < rows; row += 2) {
        const float *pair = matrix + (size_t)row * columns;
        uint32_t *out = packed + (size_t)row / 2 * columns;
        for (int column = 0; column < columns; column++) {
            out[column] = nn_bfloat_from(pair[column]) |
                          (uint32_t)nn_bfloat_from(pair[columns + column]) << 16;
        }
    }
}

void nn_bfloat_pack_transposed(const float *matrix, int rows, int columns, uint32_t *packed) {
    enum { BAND = 16 };
    for (int first = 0; first < rows; first += BAND) {
        for (int column = 0; column < columns; column += 2) {
            for (int row = first; row < cr_min(first + BAND, rows); row++) {
                const float *pair = matrix + (size_t)row * columns + column;
                packed[(size_t)column / 2 * rows + row] =
                    nn_bfloat_from(pair[0]) | (uint32_t)nn_bfloat_from(pair[1]) << 16;
            }
        }
    }
}

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL __attribute__((target("avx512f,avx512bw,avx512vl,avx512bf16")))

enum { LANES = 16, TILE_ROWS = 8, TILE_VECTORS = 3 };

bool nn_bfloat_available(void) {
    return __builtin_cpu_supports("avx512bf16") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512vl");
}

static inline __mmask16 first_lanes(int count) {
    return count >= LANES ? 0xffff : (__mmask16)((1U << count) - 1);
}

KERNEL void nn_bfloat_convert(const float *values, int count, nn_bfloat *numbers) {
    for (int i = 0; i < count; i += LANES) {
        __mmask16 lanes = first_lanes(count - i);
        __m256bh rounded = _mm512_cvtneps_pbh(_mm512_maskz_loadu_ps(lanes, values + i));
        _mm256_mask_storeu_epi16(numbers + i, lanes, (__m256i)rounded);
    }
}

KERNEL static inline __attribute__((always_inline)) void
multiply_tile(const nn_product *p, int row, int column, const int vectors, __mmask16 last_lanes) {
    __m512 sums[TILE_ROWS][TILE_VECTORS];
    const nn_bfloat *a[TILE_ROWS];
#pragma GCC unroll 8
    for (int i = 0; i < TILE_ROWS; i++) {
        a[i] = p->a + p->a_rows[cr_min(row + i, p->rows - 1)];
#pragma GCC unroll 3
        for (int v = 0; v < vectors; v++) {
            __mmask16 lanes = v == vectors - 1 ? last_lanes : 0xffff;
            sums[i][v] = p->bias ? _mm512_maskz_loadu_ps(lanes, p->bias + column + v * LANES)
                                 : _mm512_setzero_ps();
        }
    }
    const uint32_t *panel = p->b + column;
    for (long step = 0; step < p->steps; step++) {
        const uint32_t *b = panel + p->b_steps[step];
        long offset = p->a_steps[step];
        __m512i right[TILE_VECTORS];
#pragma GCC unroll 3
        for (int v = 0; v < vectors; v++) {
            right[v] =
                _mm512_maskz_loadu_epi32(v == vectors - 1 ? last_lanes : 0xffff, b + v * LANES);
        }
#pragma GCC unroll 8
        for (int i = 0; i < TILE_ROWS; i++) {
            int pair;
            memcpy(&pair, a[i] + offset, sizeof pair);
            __m512i left = _mm512_set1_epi32(pair);
#pragma GCC unroll 3
            for (int v = 0; v < vectors; v++) {
                sums[i][v] = _mm512_dpbf16_ps(sums[i][v], (__m512bh)left, (__m512bh)right[v]);
            }
        }
    }
    __m512 least = _mm512_set1_ps(p->rectify ? 0 : -__builtin_inff());
#pragma GCC unroll 8
    for (int i = 0; i < TILE_ROWS; i++) {
        if (row + i < p->rows) {
            long start = p->c_rows[row + i] + column;
#pragma GCC unroll 3
            for (int v = 0; v < vectors; v++) {
                __mmask16 lanes = v == vectors - 1 ? last_lanes : 0xffff;
                __m512 sum = sums[i][v];
                if (p->addend) {
                    sum += _mm512_maskz_loadu_ps(lanes, p->addend + start + v * LANES);
                }
                _mm512_mask_storeu_ps(p->c + start + v * LANES, lanes, _mm512_max_ps(least, sum));
            }
        }
    }
}

KERNEL void nn_bfloat_multiply(const nn_product *product) {
    const nn_product p = *product; // a copy cannot alias the results
    for (int column = 0; column < p.columns;) {
        int left = (p.columns - column + LANES - 1) / LANES;
        int vectors = left == 4 ? 2 : cr_min(left, TILE_VECTORS); // a lone vector is slow
        __mmask16 last_lanes = first_lanes(p.columns - column - (vectors - 1) * LANES);
        for (int row = 0; row < p.rows; row += TILE_ROWS) {
            if (vectors == 3) {
                multiply_tile(&p, row, column, 3, last_lanes);
            } else if (vectors == 2) {
                multiply_tile(&p, row, column, 2, last_lanes);
            } else {
                multiply_tile(&p, row, column, 1, last_lanes);
            }
        }
        column += vectors * LANES;
    }
}

#else

bool nn_bfloat_available(void) {
    return false;
}

void nn_bfloat_convert(const float *values, int count, nn_bfloat *numbers) {
    (void)values, (void)count, (void)numbers;
    __builtin_trap();
}

void nn_bfloat_multiply(const nn_product *product) {
    (void)product;
    __builtin_trap();
}

#endif
