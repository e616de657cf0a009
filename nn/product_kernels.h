// The functions of product.h for each kind of CPU, for product.c to choose from.
#ifndef NN_PRODUCT_KERNELS_H
#define NN_PRODUCT_KERNELS_H

#include "nn/product.h"

// Rounding at random takes its noise from the top bits of a value's bits times this. The last bits
// alone will not do: a difference of large sums ends in zeros, and would always be rounded down.
constexpr uint32_t NN_SCRAMBLER = 0x9E3779B1;

void nn_round_to_bfloats_avx512(const float *values, int count, void *numbers);
void nn_round_to_bytes_avx512(const float *values, int count, float gain, int zero, void *numbers);
void nn_multiply_avx512(const nn_product *product);

void nn_round_to_shorts_avx2(const float *values, int count, float gain, void *numbers);
void nn_round_to_bytes_avx2(const float *values, int count, float gain, int zero, void *numbers);
void nn_multiply_avx2(const nn_product *product);

#endif
