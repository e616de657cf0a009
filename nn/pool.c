// Max and mean pooling, over windows with no padding.
#include "base/common.h"
#include "nn/brick.h"

#include <string.h>

// The offset in the input of tap `tap` of the window of output position `position`.
static int tap_offset(const nn_layer_spec *spec, const nn_tensor *input, int output_height,
                      int position, int tap) {
    int x = position / output_height * spec->x.stride + tap / spec->y.size * spec->x.dilation;
    int y = position % output_height * spec->y.stride + tap % spec->y.size * spec->y.dilation;
    return (x * input->height + y) * input->channels;
}

CR_VECTORIZED static void forward(const nn_layer *layer, const nn_tensor *input,
                                  const nn_tensor *output, cr_arena *) {
    const nn_layer_spec *spec = &layer->spec;
    int taps = spec->x.size * spec->y.size, channels = input->channels;
    bool mean = spec->kind == NN_MEAN_POOL;
    float share = 1.0F / taps;
    for (int position = 0; position < output->width * output->height; position++) {
        float *pooled = output->values + position * channels;
        for (int c = 0; c < channels; c++) {
            pooled[c] = mean ? 0 : -INFINITY;
        }
        for (int tap = 0; tap < taps; tap++) {
            const float *in =
                input->values + tap_offset(spec, input, output->height, position, tap);
            for (int c = 0; c < channels; c++) {
                pooled[c] = mean ? pooled[c] + share * in[c] : cr_maxf(pooled[c], in[c]);
            }
        }
    }
}

CR_VECTORIZED static void backward(const nn_layer *layer, const nn_backward *pass, cr_arena *) {
    if (!pass->input_gradient) {
        return;
    }
    const nn_layer_spec *spec = &layer->spec;
    const nn_tensor *input = pass->input, *output = pass->output;
    int taps = spec->x.size * spec->y.size, channels = input->channels;
    float share = 1.0F / taps;
    memset(pass->input_gradient, 0, sizeof(float) * nn_tensor_size(input));
    for (int position = 0; position < output->width * output->height; position++) {
        const float *pooled = output->values + position * channels;
        float *gradient = pass->output_gradient + position * channels;
        for (int tap = 0; tap < taps; tap++) {
            int offset = tap_offset(spec, input, output->height, position, tap);
            float *back = pass->input_gradient + offset;
            for (int c = 0; c < channels; c++) {
                if (spec->kind == NN_MEAN_POOL) {
                    back[c] += share * gradient[c];
                } else if (input->values[offset + c] == pooled[c]) {
                    back[c] += gradient[c];
                    gradient[c] = 0; // of equal inputs, only the first counts
                }
            }
        }
    }
}

const nn_brick nn_max_pool = {false, forward, backward};
const nn_brick nn_mean_pool = {false, forward, backward};
