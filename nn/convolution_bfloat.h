// Convolution in bfloat16 with float32 sums, for convolution.c to call.
#ifndef NN_CONVOLUTION_BFLOAT_H
#define NN_CONVOLUTION_BFLOAT_H

#include "nn/brick.h"

// The weight is packed, and each pair of its rows meets two neighbours in memory.
bool nn_convolution_bfloat_fits(const nn_layer *layer, const nn_tensor *input);
void nn_convolution_bfloat_forward(const nn_layer *layer, const nn_tensor *input,
                                   const nn_tensor *output, cr_arena *arena);
// The output gradient is that of the sums, before the rectifier.
void nn_convolution_bfloat_backward(const nn_layer *layer, const nn_backward *pass,
                                    cr_arena *arena);

#endif
