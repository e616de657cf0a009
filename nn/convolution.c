// Convolution. The weight has a row for each (window x, window y, input channel). This file is the
// float32 path for any CPU: windows are unrolled into rows, a band at a time, for OpenBLAS.
#include "base/common.h"
#include "nn/convolution_vector.h"

#include <cblas.h>
#include <string.h>

enum { BAND_FLOATS = 64 << 10 }; // keeps the unrolled windows in the L2 cache

typedef enum { GATHER, SCATTER } direction;

// Copies the windows of output positions first .. first + count - 1 to `rows`, or adds them back.
CR_VECTORIZED static void move_windows(const nn_layer_spec *spec, const nn_tensor *image,
                                       int output_height, int first, int count, float *rows,
                                       direction way) {
    int channels = image->channels;
    for (int position = first; position < first + count; position++) {
        int left = position / output_height * spec->x.stride - spec->x.padding;
        int top = position % output_height * spec->y.stride - spec->y.padding;
        bool whole = spec->y.dilation == 1 && top >= 0 && top + spec->y.size <= image->height;
        int taps = whole ? spec->y.size : 1, run = taps * channels;
        for (int i = 0; i < spec->x.size; i++) {
            for (int j = 0; j < spec->y.size; j += taps, rows += run) {
                int x = left + i * spec->x.dilation, y = top + j * spec->y.dilation;
                bool inside = x >= 0 && x < image->width && y >= 0 && y < image->height;
                if (way == GATHER && inside) {
                    memcpy(rows, nn_tensor_at(image, x, y), sizeof(float) * run);
                } else if (way == GATHER) {
                    memset(rows, 0, sizeof(float) * run);
                } else if (inside) {
                    float *pixel = nn_tensor_at(image, x, y);
                    for (int k = 0; k < run; k++) {
                        pixel[k] += rows[k];
                    }
                }
            }
        }
    }
}

CR_VECTORIZED static void finish_sums(const nn_layer *layer, const float *input, float *sums,
                                      int count) {
    int outputs = layer->spec.outputs;
    const float *bias = layer->bias->values;
    float least = layer->spec.fused & NN_RECTIFY ? 0 : -INFINITY;
    for (int i = 0; i < count * outputs; i += outputs) {
        for (int n = 0; n < outputs; n++) {
            sums[i + n] = cr_maxf(least, sums[i + n] + bias[n] + (input ? input[i + n] : 0));
        }
    }
}

static void forward(const nn_layer *layer, const nn_tensor *input, const nn_tensor *output,
                    cr_arena *arena) {
    if (nn_convolution_vector_fits(layer, input)) {
        nn_convolution_vector_forward(layer, input, output, arena);
        return;
    }
    int depth = layer->weight->rows, outputs = output->channels;
    int positions = output->width * output->height, band = cr_max(BAND_FLOATS / depth, 64);
    float *rows = CR_TAKE(arena, float, band *depth);
    for (int first = 0; first < positions; first += band) {
        int count = cr_min(band, positions - first);
        float *sums = output->values + first * outputs;
        move_windows(&layer->spec, input, output->height, first, count, rows, GATHER);
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, count, outputs, depth, 1, rows,
                    depth, layer->weight->values, outputs, 0, sums, outputs);
        finish_sums(layer,
                    layer->spec.fused & NN_RESIDUAL ? input->values + first * outputs : nullptr,
                    sums, count);
    }
}

// Takes the gradient back through the rectifier, and on to the bias.
CR_VECTORIZED static void backward_to_sums(const nn_layer *layer, const nn_backward *pass) {
    int outputs = pass->output->channels, size = nn_tensor_size(pass->output);
    float *restrict gradient = pass->output_gradient;
    if (layer->spec.fused & NN_RECTIFY) {
        const float *restrict output = pass->output->values;
        for (int i = 0; i < size; i++) {
            gradient[i] = output[i] > 0 ? gradient[i] : 0;
        }
    }
    if (pass->gradients) {
        float *restrict bias = pass->gradients + layer->bias->offset;
        for (int i = 0; i < size; i += outputs) {
            for (int n = 0; n < outputs; n++) {
                bias[n] += gradient[i + n];
            }
        }
    }
}

static void backward(const nn_layer *layer, const nn_backward *pass, cr_arena *arena) {
    backward_to_sums(layer, pass);
    if (layer->weight->packed.transposed && nn_convolution_vector_fits(layer, pass->input)) {
        nn_convolution_vector_backward(layer, pass, arena);
        return;
    }
    const nn_tensor *output = pass->output;
    nn_tensor back = *pass->input;
    back.values = pass->input_gradient;
    if (back.values && layer->spec.fused & NN_RESIDUAL) {
        memcpy(back.values, pass->output_gradient, sizeof(float) * nn_tensor_size(&back));
    } else if (back.values) {
        memset(back.values, 0, sizeof(float) * nn_tensor_size(&back));
    }
    int depth = layer->weight->rows, outputs = output->channels;
    int positions = output->width * output->height, band = cr_max(BAND_FLOATS / depth, 64);
    float *rows = CR_TAKE(arena, float, band *depth);
    for (int first = 0; first < positions; first += band) {
        int count = cr_min(band, positions - first);
        const float *gradient = pass->output_gradient + first * outputs;
        if (pass->gradients) {
            move_windows(&layer->spec, pass->input, output->height, first, count, rows, GATHER);
            cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, depth, outputs, count, 1, rows,
                        depth, gradient, outputs, 1, pass->gradients + layer->weight->offset,
                        outputs);
        }
        if (back.values) {
            cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, count, depth, outputs, 1, gradient,
                        outputs, layer->weight->values, outputs, 0, rows, depth);
            move_windows(&layer->spec, &back, output->height, first, count, rows, SCATTER);
        }
    }
}

const nn_brick nn_convolution = {true, forward, backward};
