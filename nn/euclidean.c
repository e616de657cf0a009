// Each output is its bias plus the squared distance from the input to a learned prototype, a column
// of the weight. It works on lanes as well (nn/lanes.h).
#include "base/common.h"
#include "nn/brick.h"

#include <string.h>

CR_VECTORIZED static void forward(const nn_layer *layer, const nn_tensor *input,
                                  const nn_tensor *output, cr_arena *) {
    int depth = layer->weight->rows, outputs = layer->spec.outputs, lanes = input->channels / depth;
    for (int place = 0; place < input->width * input->height; place++) {
        const float *in = input->values + place * input->channels;
        for (int n = 0; n < outputs; n++) {
            float *restrict distance = output->values + (place * outputs + n) * lanes;
            for (int lane = 0; lane < lanes; lane++) {
                distance[lane] = layer->bias->values[n];
            }
            for (int k = 0; k < depth; k++) {
                float prototype = layer->weight->values[k * outputs + n];
                for (int lane = 0; lane < lanes; lane++) {
                    float miss = in[k * lanes + lane] - prototype;
                    distance[lane] += miss * miss;
                }
            }
        }
    }
}

CR_VECTORIZED static void backward(const nn_layer *layer, const nn_backward *pass,
                                   cr_arena *arena) {
    const nn_tensor *input = pass->input;
    int depth = layer->weight->rows, outputs = layer->spec.outputs, lanes = input->channels / depth;
    int size = nn_tensor_size(input);
    float *back = pass->input_gradient ? pass->input_gradient : CR_TAKE(arena, float, size);
    memset(back, 0, sizeof(float) * size);
    for (int place = 0; place < input->width * input->height; place++) {
        for (int n = 0; n < outputs; n++) {
            const float *gradient = pass->output_gradient + (place * outputs + n) * lanes;
            for (int lane = 0; pass->gradients && lane < lanes; lane++) {
                pass->gradients[layer->bias->offset + n] += gradient[lane];
            }
            for (int k = 0; k < depth; k++) {
                float prototype = layer->weight->values[k * outputs + n], pull = 0;
                int at = (place * depth + k) * lanes;
#pragma omp simd reduction(+ : pull)
                for (int lane = 0; lane < lanes; lane++) {
                    float slope = 2 * (input->values[at + lane] - prototype) * gradient[lane];
                    back[at + lane] += slope;
                    pull += slope;
                }
                if (pass->gradients) {
                    pass->gradients[layer->weight->offset + k * outputs + n] -= pull;
                }
            }
        }
    }
}

const nn_brick nn_euclidean = {true, forward, backward};
