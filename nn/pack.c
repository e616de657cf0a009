#include "nn/pack.h"

#include "base/common.h"
#include "nn/bfloat.h"

#include <math.h>

CR_VECTORIZED float nn_peak(const float *values, int count) {
    int32_t peak = 0x0d800000; // 2 to the -100; magnitudes are ordered as their bits are
    for (int i = 0; i < count; i++) {
        int32_t bits;
        memcpy(&bits, values + i, sizeof bits);
        peak = cr_max(peak, bits & INT32_MAX);
    }
    float value;
    memcpy(&value, &peak, sizeof value);
    return value;
}

typedef enum { BYTES, SHORTS, BFLOATS } number_kind;

static inline int32_t integer_of(float value, float gain) {
    return (int32_t)rintf(value * gain);
}

// The numbers are `apart` in memory.
static inline uint32_t word_of(const float *first, int apart, number_kind kind, float gain) {
    if (kind == BFLOATS) {
        return nn_bfloat_from(first[0]) | (uint32_t)nn_bfloat_from(first[apart]) << 16;
    }
    int bits = kind == BYTES ? 8 : 16;
    uint32_t word = 0;
    for (int k = 0; k < 32 / bits; k++) {
        word |= ((uint32_t)integer_of(first[k * apart], gain) & ((1U << bits) - 1)) << bits * k;
    }
    return word;
}

// One word from each `every`-th number. Each kind has a loop of its own, so that it vectorizes.
static inline __attribute__((always_inline)) void make_words(const float *numbers, int every,
                                                             int apart, number_kind kind,
                                                             float gain, int count,
                                                             uint32_t *restrict words) {
    for (int i = 0; kind == BYTES && i < count; i++) {
        words[i] = word_of(numbers + i * every, apart, BYTES, gain);
    }
    for (int i = 0; kind == SHORTS && i < count; i++) {
        words[i] = word_of(numbers + i * every, apart, SHORTS, gain);
    }
    for (int i = 0; kind == BFLOATS && i < count; i++) {
        words[i] = word_of(numbers + i * every, apart, BFLOATS, gain);
    }
}

CR_VECTORIZED static void pack_transposed(const float *matrix, int rows, int columns,
                                          const nn_packed *packed, number_kind kind, float gain) {
    enum { RUN = 64 };
    int group = kind == BYTES ? NN_BYTES : NN_HALVES, across = columns / group;
    for (int row = 0; row < rows; row++, matrix += columns) {
        for (int first = 0; first < across; first += RUN) {
            uint32_t words[RUN]; // made in order, which vectorizes, and then scattered
            int count = cr_min(RUN, across - first);
            make_words(matrix + first * group, group, 1, kind, gain, count, words);
            for (int i = 0; i < count; i++) {
                packed->transposed[(first + i) * rows + row] = words[i];
            }
        }
        int32_t sum = 0;
        for (int column = 0; kind == BYTES && column < columns; column++) {
            sum += integer_of(matrix[column], gain);
        }
        packed->row_sums[row] = (float)sum;
    }
}

CR_VECTORIZED void nn_pack(const float *matrix, int rows, int columns, nn_packed *packed) {
    int limit = nn_signed_limit(packed->arithmetic), group = (int)packed->arithmetic;
    number_kind kind = packed->arithmetic == NN_BYTES ? BYTES : limit ? SHORTS : BFLOATS;
    packed->scale = limit ? nn_peak(matrix, rows * columns) / (float)limit : 1;
    float gain = 1 / packed->scale;
    for (int row = 0; row < rows; row += group) {
        make_words(matrix + row * columns, 1, columns, kind, gain, columns,
                   packed->words + row / group * columns);
    }
    if (packed->transposed) {
        pack_transposed(matrix, rows, columns, packed, kind, gain);
    }
}
