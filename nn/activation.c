// Bricks that map each number by itself. Each slope is a function of the output alone.
#include "nn/brick.h"
#include "nn/exponential.h"

CR_VECTORIZED static void forward(const nn_layer *layer, const nn_tensor *input,
                                  const nn_tensor *output, cr_arena *) {
    int size = nn_tensor_size(input), kind = layer->spec.kind;
    const float *restrict in = input->values;
    float *restrict out = output->values;
    for (int i = 0; i < size; i++) {
        out[i] = kind == NN_RELU   ? cr_maxf(in[i], 0)
                 : kind == NN_TANH ? 2 * nn_logistic(2 * in[i]) - 1
                                   : nn_logistic(in[i]);
    }
}

CR_VECTORIZED static void backward(const nn_layer *layer, const nn_backward *pass, cr_arena *) {
    int size = pass->input_gradient ? nn_tensor_size(pass->input) : 0, kind = layer->spec.kind;
    const float *restrict out = pass->output->values, *restrict gradient = pass->output_gradient;
    float *restrict back = pass->input_gradient;
    for (int i = 0; i < size; i++) {
        float slope = kind == NN_RELU   ? (float)(out[i] > 0)
                      : kind == NN_TANH ? 1 - out[i] * out[i]
                                        : out[i] * (1 - out[i]);
        back[i] = slope * gradient[i];
    }
}

const nn_brick nn_relu = {false, forward, backward};
const nn_brick nn_tanh = {false, forward, backward};
const nn_brick nn_sigmoid = {false, forward, backward};
