// Each pass rounds its tensors into zero-padded copies and describes itself to the product kernel
// by tables of offsets.
#include "nn/convolution_bfloat.h"

#include "base/common.h"
#include "nn/bfloat.h"

enum { STEPS_IN_CACHE = 128 };

typedef struct {
    nn_bfloat *numbers;
    int column, pixel; // numbers from one to the next
} padded;

// The tensor at (left, top) on a field of zeros at least `width` wide.
static padded pad(const nn_tensor *tensor, const float *values, int left, int top, int width,
                  cr_arena *arena) {
    int filled = tensor->height * tensor->channels, margin = top * tensor->channels;
    padded copy = {.column = filled + 2 * margin, .pixel = tensor->channels};
    width = cr_max(width, tensor->width + 2 * left);
    copy.numbers = CR_TAKE(arena, nn_bfloat, width * copy.column);
    for (int x = 0; x < width; x++) {
        nn_bfloat *column = copy.numbers + x * copy.column;
        if (x < left || x >= left + tensor->width) {
            memset(column, 0, sizeof *column * copy.column);
            continue;
        }
        memset(column, 0, sizeof *column * margin);
        nn_bfloat_convert(values + (x - left) * filled, filled, column + margin);
        memset(column + margin + filled, 0, sizeof *column * margin);
    }
    return copy;
}

// offsets[x][y] = start + x * across + y * down.
static int *grid(int start, int width, int across, int height, int down, cr_arena *arena) {
    int *offsets = CR_TAKE(arena, int, width *height), *next = offsets;
    for (int x = 0; x < width; x++) {
        for (int y = 0; y < height; y++) {
            *next++ = start + x * across + y * down;
        }
    }
    return offsets;
}

// Where every `every`-th row of the weight meets the input, from a window's corner.
static int *window_offsets(const nn_layer *layer, const padded *input, int every, int scale,
                           cr_arena *arena) {
    const nn_layer_spec *spec = &layer->spec;
    int *offsets = CR_TAKE(arena, int, layer->weight->rows / every), *next = offsets;
    int channel = 0;
    for (int i = 0; i < spec->x.size; i++) {
        for (int j = 0; j < spec->y.size; j++, channel -= input->pixel) {
            int tap = i * spec->x.dilation * input->column + j * spec->y.dilation * input->pixel;
            for (; channel < input->pixel; channel += every) {
                *next++ = scale * (tap + channel);
            }
        }
    }
    return offsets;
}

bool nn_convolution_bfloat_fits(const nn_layer *layer, const nn_tensor *input) {
    nn_axis y = layer->spec.y;
    return layer->weight->packed &&
           (input->channels % 2 == 0 || (y.dilation == 1 && y.size % 2 == 0));
}

void nn_convolution_bfloat_forward(const nn_layer *layer, const nn_tensor *input,
                                   const nn_tensor *output, cr_arena *arena) {
    const nn_layer_spec *spec = &layer->spec;
    padded image = pad(input, input->values, spec->x.padding, spec->y.padding, 0, arena);
    int positions = output->width * output->height, steps = layer->weight->rows / 2;
    nn_bfloat_multiply(&(nn_product){
        .rows = positions,
        .columns = output->channels,
        .steps = steps,
        .a = image.numbers,
        .a_rows = grid(0, output->width, spec->x.stride * image.column, output->height,
                       spec->y.stride * image.pixel, arena),
        .a_steps = window_offsets(layer, &image, 2, 1, arena),
        .b = layer->weight->packed,
        .b_steps = grid(0, 1, 0, steps, output->channels, arena),
        .c = output->values,
        .c_rows = grid(0, 1, 0, positions, output->channels, arena),
        .bias = layer->bias->values,
        .addend = spec->fused & NN_RESIDUAL ? input->values : NULL,
        .rectify = spec->fused & NN_RECTIFY,
    });
}

CR_VECTORIZED static uint32_t *pair_up(const nn_bfloat *numbers, int distance, int count,
                                       cr_arena *arena) {
    uint32_t *pairs = CR_TAKE(arena, uint32_t, count);
    for (int i = 0; i < count; i++) {
        pairs[i] = numbers[i] | (uint32_t)numbers[i + distance] << 16;
    }
    return pairs;
}

// The sum runs over output positions, which are paired by folding the right half onto the left.
static void weight_gradient(const nn_layer *layer, const nn_backward *pass, const padded *gradient,
                            int gradient_corner, cr_arena *arena) {
    const nn_layer_spec *spec = &layer->spec;
    const nn_tensor *output = pass->output;
    int half = (output->width + 1) / 2, shift = half * spec->x.stride;
    int seen = (half - 1) * spec->x.stride + nn_axis_reach(spec->x);
    padded image = pad(pass->input, pass->input->values, spec->x.padding, spec->y.padding,
                       shift + seen, arena);
    const int *a_steps = grid(0, half, 2 * spec->x.stride * image.column, output->height,
                              2 * spec->y.stride * image.pixel, arena);
    const int *b_steps = grid(0, half, gradient->column, output->height, gradient->pixel, arena);
    nn_product product = {
        .rows = layer->weight->rows,
        .columns = output->channels,
        .a = (nn_bfloat *)pair_up(image.numbers, shift * image.column, seen * image.column, arena),
        .a_rows = window_offsets(layer, &image, 1, 2, arena),
        .b = pair_up(gradient->numbers + gradient_corner, half * gradient->column,
                     (half - 1) * gradient->column + output->height * gradient->pixel, arena),
        .c = pass->gradients + layer->weight->offset,
        .c_rows = grid(0, 1, 0, layer->weight->rows, output->channels, arena),
    };
    product.addend = product.c;
    int steps = half * output->height, blocks = (steps + STEPS_IN_CACHE - 1) / STEPS_IN_CACHE;
    for (int block = 0; block < blocks; block++) {
        int first = (int)((long)steps * block / blocks);
        product.steps = (int)((long)steps * (block + 1) / blocks) - first;
        product.a_steps = a_steps + first;
        product.b_steps = b_steps + first;
        nn_bfloat_multiply(&product);
    }
}

// Inputs at the same phase (x, y) of the stride are reached by the same taps of the window.
static void input_gradient(const nn_layer *layer, const nn_backward *pass, const padded *gradient,
                           int gradient_corner, int x, int y, cr_arena *arena) {
    const nn_layer_spec *spec = &layer->spec;
    const nn_tensor *input = pass->input;
    int pairs = spec->outputs / 2, steps = 0;
    int *a_steps = CR_TAKE(arena, int, spec->x.size * spec->y.size * pairs);
    int *b_steps = CR_TAKE(arena, int, spec->x.size * spec->y.size * pairs);
    for (int i = 0; i < spec->x.size; i++) {
        for (int j = 0; j < spec->y.size; j++) {
            int across = x + spec->x.padding - i * spec->x.dilation;
            int down = y + spec->y.padding - j * spec->y.dilation;
            if (across % spec->x.stride || down % spec->y.stride) {
                continue;
            }
            int tap = across / spec->x.stride * gradient->column +
                      down / spec->y.stride * gradient->pixel;
            for (int pair = 0; pair < pairs; pair++, steps++) {
                a_steps[steps] = tap + 2 * pair;
                b_steps[steps] =
                    pair * layer->weight->rows + (i * spec->y.size + j) * input->channels;
            }
        }
    }
    int width = (input->width - x + spec->x.stride - 1) / spec->x.stride;
    int height = (input->height - y + spec->y.stride - 1) / spec->y.stride;
    nn_bfloat_multiply(&(nn_product){
        .rows = width * height,
        .columns = input->channels,
        .steps = steps,
        .a = gradient->numbers,
        .a_rows = grid(gradient_corner, width, gradient->column, height, gradient->pixel, arena),
        .a_steps = a_steps,
        .b = layer->weight->packed_transposed,
        .b_steps = b_steps,
        .c = pass->input_gradient,
        .c_rows = grid((x * input->height + y) * input->channels, width,
                       spec->x.stride * input->height * input->channels, height,
                       spec->y.stride * input->channels, arena),
        .addend = spec->fused & NN_RESIDUAL ? pass->output_gradient : NULL,
    });
}

// How far outside the output the windows over the outermost inputs would lie.
static int overhang(nn_axis axis, int inputs, int outputs) {
    int before = (nn_axis_reach(axis) - 1 - axis.padding) / axis.stride;
    int after = (inputs - 1 + axis.padding) / axis.stride - (outputs - 1);
    return cr_max(0, cr_max(before, after));
}

void nn_convolution_bfloat_backward(const nn_layer *layer, const nn_backward *pass,
                                    cr_arena *arena) {
    const nn_layer_spec *spec = &layer->spec;
    const nn_tensor *input = pass->input, *output = pass->output;
    int left = overhang(spec->x, input->width, output->width);
    int top = overhang(spec->y, input->height, output->height);
    padded gradient =
        pad(output, pass->output_gradient, left, top, left + output->width + 1, arena);
    int corner = left * gradient.column + top * gradient.pixel;
    for (int x = 0; pass->input_gradient && x < spec->x.stride; x++) {
        for (int y = 0; y < spec->y.stride; y++) {
            input_gradient(layer, pass, &gradient, corner, x, y, arena);
        }
    }
    if (pass->gradients) {
        weight_gradient(layer, pass, &gradient, corner, arena);
    }
}
