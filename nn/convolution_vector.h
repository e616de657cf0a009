// Convolution in bfloat16 or in bytes, on the vector kernel, for convolution.c to call.
#ifndef NN_CONVOLUTION_VECTOR_H
#define NN_CONVOLUTION_VECTOR_H

#include "nn/brick.h"

// The weight is packed, and the rows in each of its words meet neighbours in memory.
bool nn_convolution_vector_fits(const nn_layer *layer, const nn_tensor *input);
void nn_convolution_vector_forward(const nn_layer *layer, const nn_tensor *input,
                                   const nn_tensor *output, cr_arena *arena);
// The output gradient is that of the sums, before the rectifier.
void nn_convolution_vector_backward(const nn_layer *layer, const nn_backward *pass,
                                    cr_arena *arena);

#endif
