// The product in bytes or in 16-bit integers, in tiles of 6 rows by 2 vectors.
//
// Bytes would take two multiplications each to reach a 32-bit sum. But a net's numbers are mostly
// far below their peak, so a stretch of steps is first summed in 16 bits, which takes one. Where
// any of a tile's 192 sums ends in the outer half of that range, the stretch is redone in 32 bits.
// A lone sum that wraps right round into the inner half is missed; docs/architecture.md has the
// rate.
#include "nn/product_kernels.h"

#include "base/common.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL __attribute__((target("avx2,fma")))
#define KERNEL_PART KERNEL static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 6")

enum {
    LANES = 8,
    TILE_ROWS = 6,
    VECTORS = 2,
    PANEL_STEPS = 256, // fit the L1 cache, and their products of 12-bit numbers fit 32 bits
    STRETCH_STEPS = 40,
    STRETCHES = (PANEL_STEPS + STRETCH_STEPS - 1) / STRETCH_STEPS,
    MIDDLE = 1 << 14 // narrow sums start here, so that a stray one has its sign bit set
};

typedef enum { NARROW_BYTES, WIDE_BYTES, SHORTS } summing;

// Two vectors of columns of the right side, and for each stretch of its steps, where the narrow
// sums start and what they then lack.
typedef struct {
    __m256i words[PANEL_STEPS][VECTORS];
    __m256i starts[STRETCHES][VECTORS], lacks[STRETCHES][VECTORS];
    __m256i lanes[VECTORS]; // those that hold a column
    int column, stretch;
} panel;

typedef struct {
    __m256i at[TILE_ROWS][VECTORS];
} tile;

KERNEL_PART __m256i widen(__m256i pairs) {
    return _mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
}

// Spelled out, since GCC would reorder the products and spill the sums.
KERNEL_PART __m256i add_dot(__m256i sum, __m256i left, __m256i right, const summing way) {
    alignas(32) static const int16_t ONES[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    __m256i products;
    if (way == NARROW_BYTES) { // NOLINT(bugprone-branch-clone): it does not compare instructions
        __asm__("vpmaddubsw %3, %2, %1; vpaddw %1, %0, %0"
                : "+x"(sum), "=&x"(products)
                : "x"(left), "x"(right));
    } else if (way == WIDE_BYTES) {
        __asm__("vpmaddubsw %3, %2, %1; vpmaddwd %4, %1, %1; vpaddd %1, %0, %0"
                : "+x"(sum), "=&x"(products)
                : "x"(left), "x"(right), "m"(ONES));
    } else {
        __asm__("vpmaddwd %3, %2, %1; vpaddd %1, %0, %0"
                : "+x"(sum), "=&x"(products)
                : "x"(left), "x"(right));
    }
    return sum;
}

// Sums steps `first` to `end` - 1 into `totals`, or returns false if narrow sums may have wrapped.
KERNEL_PART bool add_steps(const uint8_t *const rows[TILE_ROWS], const int *offsets, const panel *b,
                           long first, long end, int stretch, const summing way, tile *totals) {
    tile sums;
    UNROLLED for (int i = 0; i < TILE_ROWS; i++) {
        UNROLLED for (int v = 0; v < VECTORS; v++) {
            sums.at[i][v] = way == NARROW_BYTES ? b->starts[stretch][v] : _mm256_setzero_si256();
        }
    }
    long step = first;
    do {
        long offset = offsets[step];
        UNROLLED for (int i = 0; i < TILE_ROWS; i++) {
            int word;
            memcpy(&word, rows[i] + offset, sizeof word);
            UNROLLED for (int v = 0; v < VECTORS; v++) {
                sums.at[i][v] =
                    add_dot(sums.at[i][v], _mm256_set1_epi32(word), b->words[step][v], way);
            }
        }
    } while (++step < end);
    __m256i signs = _mm256_setzero_si256();
    UNROLLED for (int i = 0; i < TILE_ROWS; i++) {
        signs |= sums.at[i][0] | sums.at[i][1];
    }
    if (way == NARROW_BYTES && !_mm256_testz_si256(signs, _mm256_set1_epi16(INT16_MIN))) {
        return false;
    }
    UNROLLED for (int i = 0; i < TILE_ROWS; i++) {
        UNROLLED for (int v = 0; v < VECTORS; v++) {
            totals->at[i][v] = _mm256_add_epi32(
                totals->at[i][v], way == NARROW_BYTES ? widen(sums.at[i][v]) : sums.at[i][v]);
        }
    }
    return true;
}

KERNEL __attribute__((noinline)) static void add_wide(const uint8_t *const rows[TILE_ROWS],
                                                      const int *offsets, const panel *b, int first,
                                                      int end, int stretch, tile *totals) {
    add_steps(rows, offsets, b, first, end, stretch, WIDE_BYTES, totals);
    for (int i = 0; i < TILE_ROWS; i++) {
        for (int v = 0; v < VECTORS; v++) {
            totals->at[i][v] = _mm256_sub_epi32(totals->at[i][v], b->lacks[stretch][v]);
        }
    }
}

// `lanes` masks the vector, or is nullptr for a whole one.
KERNEL_PART __m256 load(const void *words, const __m256i *lanes) {
    return lanes ? _mm256_maskload_ps(words, *lanes) : _mm256_loadu_ps(words);
}

KERNEL_PART void finish_tile(const nn_product *p, const panel *b, int row, const tile *totals,
                             const bool whole) {
    __m256 least = _mm256_set1_ps(p->rectify ? 0 : -__builtin_inff());
    UNROLLED for (int v = 0; v < VECTORS; v++) {
        const __m256i *lanes = whole ? nullptr : &b->lanes[v];
        int column = cr_min(b->column + v * LANES, p->columns);
        __m256 bias = p->bias ? load(p->bias + column, lanes) : _mm256_setzero_ps();
        UNROLLED for (int i = 0; i < TILE_ROWS; i++) {
            if (whole || row + i < p->rows) {
                long start = p->c_rows[row + i] + column;
                __m256 result = _mm256_fmadd_ps(_mm256_cvtepi32_ps(totals->at[i][v]),
                                                _mm256_set1_ps(p->scale), bias);
                if (p->addend) {
                    result += load(p->addend + start, lanes);
                }
                if (whole) {
                    _mm256_storeu_ps(p->c + start, _mm256_max_ps(least, result));
                } else {
                    _mm256_maskstore_ps(p->c + start, *lanes, _mm256_max_ps(least, result));
                }
            }
        }
    }
}

KERNEL_PART void multiply_tile(const nn_product *p, const panel *b, const __m256i *lacking, int row,
                               const bool bytes) {
    const uint8_t *rows[TILE_ROWS];
    tile totals;
    UNROLLED for (int i = 0; i < TILE_ROWS; i++) {
        rows[i] = p->a + p->a_rows[cr_min(row + i, p->rows - 1)];
        UNROLLED for (int v = 0; v < VECTORS; v++) {
            totals.at[i][v] = lacking[v];
        }
    }
    for (int first = 0, stretch = 0; first < p->steps; first += b->stretch, stretch++) {
        int end = cr_min(first + b->stretch, p->steps);
        if (!add_steps(rows, p->a_steps, b, first, end, stretch, bytes ? NARROW_BYTES : SHORTS,
                       &totals)) {
            add_wide(rows, p->a_steps, b, first, end, stretch, &totals);
        }
    }
    if (row + TILE_ROWS <= p->rows && b->column + VECTORS * LANES <= p->columns) {
        finish_tile(p, b, row, &totals, true);
    } else {
        finish_tile(p, b, row, &totals, false);
    }
}

KERNEL_PART void copy_panel(const nn_product *p, panel *b) {
    bool whole = b->column + VECTORS * LANES <= p->columns;
    UNROLLED for (int v = 0; v < VECTORS; v++) {
        int column = cr_min(b->column + v * LANES, p->columns);
        b->lanes[v] = _mm256_cmpgt_epi32(_mm256_set1_epi32(p->columns - column),
                                         _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        for (int step = 0; step < p->steps; step++) {
            b->words[step][v] = _mm256_castps_si256(
                load(p->b + p->b_steps[step] + column, whole ? nullptr : &b->lanes[v]));
        }
    }
}

// Narrow sums leave out what the left side's `zero` adds, which is the same in every row.
KERNEL_PART void plan_stretches(const nn_product *p, panel *b, __m256i lacking[VECTORS]) {
    int count = (p->steps + STRETCH_STEPS - 1) / STRETCH_STEPS;
    b->stretch = count ? (p->steps + count - 1) / count : 0;
    for (int first = 0, stretch = 0; first < p->steps; first += b->stretch, stretch++) {
        UNROLLED for (int v = 0; v < VECTORS; v++) {
            __m256i start = _mm256_set1_epi16(MIDDLE), lack = _mm256_set1_epi32(-2 * MIDDLE);
            for (int step = first; p->zero && step < cr_min(first + b->stretch, p->steps); step++) {
                __m256i pairs =
                    _mm256_maddubs_epi16(_mm256_set1_epi8((char)p->zero), b->words[step][v]);
                start = _mm256_sub_epi16(start, pairs);
                lack = _mm256_add_epi32(lack, widen(pairs));
            }
            b->starts[stretch][v] = start;
            b->lacks[stretch][v] = lack;
            lacking[v] = _mm256_add_epi32(lacking[v], lack);
        }
    }
}

KERNEL_PART void multiply(const nn_product *product, const bool bytes) {
    const nn_product p = *product; // a copy cannot alias the results
    panel b;
    b.stretch = p.steps;
    for (b.column = 0; b.column < p.columns; b.column += VECTORS * LANES) {
        __m256i lacking[VECTORS] = {};
        copy_panel(&p, &b);
        if (bytes) {
            plan_stretches(&p, &b, lacking);
        }
        for (int row = 0; row < p.rows; row += TILE_ROWS) {
            multiply_tile(&p, &b, lacking, row, bytes);
        }
    }
}

KERNEL __attribute__((noinline)) static void multiply_bytes(const nn_product *product) {
    multiply(product, true);
}

KERNEL __attribute__((noinline)) static void multiply_shorts(const nn_product *product) {
    multiply(product, false);
}

void nn_multiply_avx2(const nn_product *product) {
    nn_product part = *product;
    int left = product->steps;
    do {
        part.steps = cr_min(left, PANEL_STEPS);
        left -= part.steps;
        part.rectify = product->rectify && !left;
        (part.arithmetic == NN_BYTES ? multiply_bytes : multiply_shorts)(&part);
        part.a_steps += part.steps;
        part.b_steps += part.steps;
        part.bias = nullptr;
        part.addend = part.c;
    } while (left);
}

#endif
