#include "nn/pack.h"

#include "base/common.h"
#include "nn/bfloat.h"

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

static inline int32_t byte_of(float value, float gain) {
    return (int32_t)(value * gain + 128.5F) - 128;
}

// The numbers are `apart` in memory.
static inline uint32_t word_of(const float *first, int apart, bool bytes, float gain) {
    if (!bytes) {
        return nn_bfloat_from(first[0]) | (uint32_t)nn_bfloat_from(first[apart]) << 16;
    }
    uint32_t word = 0;
    for (int k = 0; k < NN_BYTES; k++) {
        word |= ((uint32_t)byte_of(first[k * apart], gain) & 0xff) << 8 * k;
    }
    return word;
}

CR_VECTORIZED static void pack_transposed(const float *matrix, int rows, int columns,
                                          const nn_packed *packed, float gain) {
    enum { RUN = 64 };
    bool bytes = packed->arithmetic == NN_BYTES;
    int across = columns / (int)packed->arithmetic;
    for (int row = 0; row < rows; row++, matrix += columns) {
        for (int first = 0; first < across; first += RUN) {
            uint32_t words[RUN]; // made in order, which vectorizes, and then scattered
            int count = cr_min(RUN, across - first);
            for (int i = 0; bytes && i < count; i++) {
                words[i] = word_of(matrix + (first + i) * NN_BYTES, 1, true, gain);
            }
            for (int i = 0; !bytes && i < count; i++) {
                words[i] = word_of(matrix + (first + i) * NN_BFLOATS, 1, false, gain);
            }
            for (int i = 0; i < count; i++) {
                packed->transposed[(first + i) * rows + row] = words[i];
            }
        }
        int32_t sum = 0;
        for (int column = 0; bytes && column < columns; column++) {
            sum += byte_of(matrix[column], gain);
        }
        packed->row_sums[row] = (float)sum;
    }
}

CR_VECTORIZED void nn_pack(const float *matrix, int rows, int columns, nn_packed *packed) {
    bool bytes = packed->arithmetic == NN_BYTES;
    packed->scale = bytes ? nn_peak(matrix, rows * columns) / (float)nn_signed_byte_limit() : 1;
    float gain = 1 / packed->scale;
    uint32_t *restrict words = packed->words;
    for (int row = 0; row < rows; row += (int)packed->arithmetic, words += columns) {
        for (int column = 0; bytes && column < columns; column++) {
            words[column] = word_of(matrix + row * columns + column, columns, true, gain);
        }
        for (int column = 0; !bytes && column < columns; column++) {
            words[column] = word_of(matrix + row * columns + column, columns, false, gain);
        }
    }
    if (packed->transposed) {
        pack_transposed(matrix, rows, columns, packed, gain);
    }
}
