#include "nn/net.h"

#include "base/common.h"

#include <stdio.h>
#include <string.h>

enum { MAX_WINDOW = 32, MAX_CHANNELS = 1024, MAX_TOTAL_WEIGHTS = 16 << 20 };

static const nn_brick *const bricks[NN_BRICK_KINDS] = {
    [NN_CONVOLUTION] = &nn_convolution,
    [NN_MAX_POOL] = &nn_max_pool,
    [NN_MEAN_POOL] = &nn_mean_pool,
    [NN_RELU] = &nn_relu,
    [NN_TANH] = &nn_tanh,
    [NN_SIGMOID] = &nn_sigmoid,
    [NN_EUCLIDEAN] = &nn_euclidean,
};

static bool within(int value, int low, int high) {
    return value >= low && value <= high;
}

static bool axis_is_sound(nn_axis axis, const nn_layer_spec *spec) {
    if (!within(axis.size, 1, MAX_WINDOW) || !within(axis.stride, 1, MAX_WINDOW) ||
        !within(axis.dilation, 1, MAX_WINDOW) ||
        !within(axis.padding, 0, (nn_axis_reach(axis) - 1) / 2)) {
        return false;
    }
    bool keeps_shape = axis.stride == 1 && nn_axis_reach(axis) == 2 * axis.padding + 1;
    if (spec->kind == NN_CONVOLUTION) {
        return keeps_shape || !(spec->fused & NN_RESIDUAL);
    }
    return !axis.padding &&
           (keeps_shape || spec->kind == NN_MAX_POOL || spec->kind == NN_MEAN_POOL);
}

bool nn_net_build(nn_net *net, const char *name, const nn_layer_spec *specs, int count,
                  int input_channels, nn_weights *weights) {
    if (!within(count, 1, NN_MAX_LAYERS) || weights->count + 2 * count > NN_MAX_PARAMETERS) {
        return false;
    }
    *net = (nn_net){.count = count, .output_channels = input_channels};
    for (int i = 0; i < count; i++) {
        const nn_layer_spec *spec = &specs[i];
        nn_layer *layer = &net->layers[i];
        layer->spec = *spec;
        if (!within(spec->kind, 0, NN_BRICK_KINDS - 1) || !axis_is_sound(spec->x, spec) ||
            !axis_is_sound(spec->y, spec)) {
            return false;
        }
        layer->brick = bricks[spec->kind];
        if (!layer->brick->learns) {
            continue;
        }
        int inputs = spec->x.size * spec->y.size * net->output_channels;
        if (!within(spec->outputs, 1, MAX_CHANNELS) ||
            (spec->kind == NN_EUCLIDEAN && spec->fused) ||
            (spec->fused & NN_RESIDUAL && spec->outputs != net->output_channels) ||
            weights->total + (size_t)inputs * spec->outputs > MAX_TOTAL_WEIGHTS) {
            return false;
        }
        char prefix[NN_MAX_NAME];
        snprintf(prefix, sizeof prefix, "%.24s.%d", name, i);
        layer->weight = nn_weights_add(weights, prefix, "weight", inputs, spec->outputs);
        // Bytes have no sign, and a layer that gives scores deserves finer steps.
        bool between_rectifiers = i > 0 && specs[i - 1].kind == NN_CONVOLUTION &&
                                  specs[i - 1].fused & spec->fused & NN_RECTIFY;
        layer->weight->coarsest = between_rectifiers ? NN_BYTES : NN_HALVES;
        layer->bias = nn_weights_add(weights, prefix, "bias", 1, spec->outputs);
        net->output_channels = spec->outputs;
    }
    return true;
}

void nn_net_randomize(nn_net *net, cr_random *random) {
    for (int i = 0; i < net->count; i++) {
        nn_layer *layer = &net->layers[i];
        if (layer->weight) {
            // A rectifier halves the variance; a residual layer starts close to doing nothing.
            float gain = layer->spec.fused & NN_RESIDUAL  ? 0.2F
                         : layer->spec.fused & NN_RECTIFY ? 2
                                                          : 1;
            nn_parameter_randomize(layer->weight, sqrtf(gain / layer->weight->rows), random);
        }
    }
}

static nn_tensor output_shape(const nn_layer *layer, const nn_tensor *input) {
    int channels = input->channels;
    if (layer->weight) { // by their ratio, so that lanes carry over
        channels = channels * layer->spec.x.size * layer->spec.y.size / layer->weight->rows *
                   layer->spec.outputs;
    }
    return (nn_tensor){nn_axis_outputs(layer->spec.x, input->width),
                       nn_axis_outputs(layer->spec.y, input->height), channels, nullptr};
}

static int largest_size(const nn_tensor *tensors, int count) {
    int largest = 0;
    for (int i = 0; i < count; i++) {
        largest = cr_max(largest, nn_tensor_size(&tensors[i]));
    }
    return largest;
}

nn_tensor nn_net_forward(const nn_net *net, nn_tensor input, nn_trace *trace, cr_arena *arena) {
    nn_trace untraced;
    nn_tensor *tensors = (trace ? trace : &untraced)->tensors;
    tensors[0] = input;
    for (int i = 0; i < net->count; i++) {
        tensors[i + 1] = output_shape(&net->layers[i], &tensors[i]);
        if (trace || i == net->count - 1) {
            tensors[i + 1].values = CR_TAKE(arena, float, nn_tensor_size(&tensors[i + 1]));
        }
    }
    cr_arena_mark kept = cr_arena_here(arena);
    if (!trace) { // two buffers take turns, and stay in the cache
        int size = largest_size(tensors + 1, net->count - 1);
        float *buffers[2] = {CR_TAKE(arena, float, size), CR_TAKE(arena, float, size)};
        for (int i = 1; i < net->count; i++) {
            tensors[i].values = buffers[i % 2];
        }
    }
    cr_arena_mark scratch = cr_arena_here(arena);
    for (int i = 0; i < net->count; i++) {
        const nn_layer *layer = &net->layers[i];
        layer->brick->forward(layer, &tensors[i], &tensors[i + 1], arena);
        cr_arena_rewind(arena, scratch);
    }
    cr_arena_rewind(arena, kept);
    return tensors[net->count];
}

float *nn_net_backward(const nn_net *net, const nn_trace *trace, float *output_gradient,
                       float *gradients, bool input_wanted, cr_arena *arena) {
    const nn_tensor *tensors = trace->tensors;
    float *result = input_wanted ? CR_TAKE(arena, float, nn_tensor_size(&tensors[0])) : nullptr;
    cr_arena_mark kept = cr_arena_here(arena);
    int size = largest_size(tensors + 1, net->count - 1);
    float *buffers[2] = {CR_TAKE(arena, float, size), CR_TAKE(arena, float, size)};
    cr_arena_mark scratch = cr_arena_here(arena);
    for (int i = net->count - 1; i >= 0; i--) {
        const nn_layer *layer = &net->layers[i];
        nn_backward pass = {&tensors[i], &tensors[i + 1], output_gradient,
                            i ? buffers[i % 2] : result, gradients};
        layer->brick->backward(layer, &pass, arena);
        cr_arena_rewind(arena, scratch);
        output_gradient = pass.input_gradient;
    }
    cr_arena_rewind(arena, kept);
    return result;
}
