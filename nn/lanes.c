// Only convolution has to know about lanes; to the other bricks they are more channels.
#include "base/common.h"
#include "nn/lanes_products.h"

#include <string.h>

static const nn_lane_products *products(void) {
    return CR_CPU_HAS("x86-64-v4") ? &nn_lanes_wide : &nn_lanes_narrow;
}

// A tensor as one row for each (window x, window y, channel) at each place of the window.
static nn_lane_matrix windows_of(const nn_tensor *tensor, float *values, nn_axis x, nn_axis y,
                                 cr_arena *arena) {
    int pixel = tensor->channels / NN_LANES, column = tensor->height * pixel;
    x.padding = y.padding = 0;
    int across = nn_axis_outputs(x, tensor->width), down = nn_axis_outputs(y, tensor->height);
    int *places = CR_TAKE(arena, int, across *down);
    int *rows = CR_TAKE(arena, int, x.size *y.size *pixel);
    nn_lane_matrix windows = {values, places, rows, 0, 0};
    for (int i = 0; i < across; i++) {
        for (int j = 0; j < down; j++) {
            places[windows.place_count++] = i * x.stride * column + j * y.stride * pixel;
        }
    }
    for (int i = 0; i < x.size; i++) {
        for (int j = 0; j < y.size; j++) {
            for (int c = 0; c < pixel; c++) {
                rows[windows.row_count++] = i * x.dilation * column + j * y.dilation * pixel + c;
            }
        }
    }
    return windows;
}

static nn_lane_matrix pixels_of(const nn_tensor *tensor, float *values, cr_arena *arena) {
    return windows_of(tensor, values, (nn_axis)NN_POINT, (nn_axis)NN_POINT, arena);
}

static nn_tensor padded(const nn_layer_spec *spec, const nn_tensor *tensor, cr_arena *arena) {
    if (!spec->x.padding && !spec->y.padding) {
        return *tensor;
    }
    nn_tensor larger = nn_tensor_zeros(arena, tensor->width + 2 * spec->x.padding,
                                       tensor->height + 2 * spec->y.padding, tensor->channels);
    for (int x = 0; x < tensor->width; x++) {
        memcpy(nn_tensor_at(&larger, x + spec->x.padding, spec->y.padding),
               nn_tensor_at(tensor, x, 0), sizeof(float) * tensor->height * tensor->channels);
    }
    return larger;
}

CR_VECTORIZED static void forward(const nn_layer *layer, const nn_tensor *input,
                                  const nn_tensor *output, cr_arena *arena) {
    const nn_layer_spec *spec = &layer->spec;
    int size = nn_tensor_size(output);
    float *values = output->values;
    for (int i = 0; i < size; i += spec->outputs * NN_LANES) {
        for (int n = 0; n < spec->outputs; n++) {
            float bias = layer->bias->values[n];
#pragma omp simd
            for (int lane = 0; lane < NN_LANES; lane++) {
                values[i + n * NN_LANES + lane] = bias;
            }
        }
    }
    for (int i = 0, end = spec->fused & NN_RESIDUAL ? size : 0; i < end; i++) {
        values[i] += input->values[i];
    }
    nn_tensor image = padded(spec, input, arena);
    products()->mix((nn_mixing){pixels_of(output, output->values, arena),
                                windows_of(&image, image.values, spec->x, spec->y, arena),
                                layer->weight->values, 1, spec->outputs});
    for (int i = 0, end = spec->fused & NN_RECTIFY ? size : 0; i < end; i++) {
        values[i] = cr_maxf(values[i], 0);
    }
}

CR_VECTORIZED static void backward(const nn_layer *layer, const nn_backward *pass,
                                   cr_arena *arena) {
    const nn_layer_spec *spec = &layer->spec;
    const float *restrict output = pass->output->values;
    float *restrict slopes = pass->output_gradient;
    int size = nn_tensor_size(pass->output);
    for (int i = 0, end = spec->fused & NN_RECTIFY ? size : 0; i < end; i++) {
        slopes[i] = output[i] > 0 ? slopes[i] : 0;
    }
    nn_lane_matrix gradient = pixels_of(pass->output, slopes, arena);
    if (pass->gradients) {
        nn_tensor image = padded(spec, pass->input, arena);
        products()->correlate(windows_of(&image, image.values, spec->x, spec->y, arena), gradient,
                              pass->gradients + layer->weight->offset);
        for (int n = 0; n < spec->outputs; n++) {
            float sums[NN_LANES] = {};
            for (int i = n * NN_LANES; i < size; i += spec->outputs * NN_LANES) {
#pragma omp simd
                for (int lane = 0; lane < NN_LANES; lane++) {
                    sums[lane] += slopes[i + lane];
                }
            }
            for (int lane = 0; lane < NN_LANES; lane++) {
                pass->gradients[layer->bias->offset + n] += sums[lane];
            }
        }
    }
    if (!pass->input_gradient) {
        return;
    }
    nn_tensor back = *pass->input;
    back.values = pass->input_gradient;
    if (spec->fused & NN_RESIDUAL) {
        memcpy(back.values, slopes, sizeof(float) * size);
    } else {
        memset(back.values, 0, sizeof(float) * nn_tensor_size(&back));
    }
    nn_tensor larger = padded(spec, &back, arena);
    products()->mix((nn_mixing){windows_of(&larger, larger.values, spec->x, spec->y, arena),
                                gradient, layer->weight->values, spec->outputs, 1});
    for (int x = 0; larger.values != back.values && x < back.width; x++) {
        memcpy(nn_tensor_at(&back, x, 0),
               nn_tensor_at(&larger, x + spec->x.padding, spec->y.padding),
               sizeof(float) * back.height * back.channels);
    }
}

void nn_net_use_lanes(nn_net *net) {
    static const nn_brick CONVOLUTION = {true, forward, backward};
    for (nn_layer *layer = net->layers; layer < net->layers + net->count; layer++) {
        layer->brick = layer->brick == &nn_convolution ? &CONVOLUTION : layer->brick;
    }
}
