// Matrices in the order and the arithmetic that the vector kernel takes on its right.
#ifndef NN_PACK_H
#define NN_PACK_H

#include "nn/product.h"

// With n numbers to a word, words[r / n][c] holds rows r to r + n - 1 of column c.
typedef struct {
    nn_arithmetic arithmetic; // n divides both sides of the matrix
    float scale;              // of an integer; 1 for bfloats
    uint32_t *words;
    uint32_t *transposed; // the same for the transpose, or nullptr
    float *row_sums;      // of the bytes, with `transposed`
} nn_packed;

void nn_pack(const float *matrix, int rows, int columns, nn_packed *packed);

// The largest magnitude, and never 0.
float nn_peak(const float *values, int count);

#endif
