// Each pass rounds its tensors into zero-padded copies and describes itself to the product kernel
// by tables of offsets. In integers, each tensor is scaled by its own largest value.
#include "nn/convolution_vector.h"

#include "base/common.h"

#include <string.h>

enum { STEPS_IN_CACHE = 128, WORD = 4, SIGNED_ZERO = 128 };

typedef struct {
    uint8_t *numbers;
    int size;          // of a number, in bytes
    int column, pixel; // numbers from one to the next
    int zero;          // the byte that stands for 0
    float scale;
} padded;

typedef struct {
    int left, top, width; // where the tensor lies, on a field at least this wide
    bool has_sign;
} padding;

static padded pad(const nn_layer *layer, const nn_tensor *tensor, const float *values, padding room,
                  cr_arena *arena) {
    nn_arithmetic arithmetic = layer->weight->packed.arithmetic;
    int filled = tensor->height * tensor->channels, margin = room.top * tensor->channels;
    padded copy = {nullptr, WORD / (int)arithmetic, filled + 2 * margin, tensor->channels, 0, 1};
    int limit = arithmetic == NN_BYTES && !room.has_sign ? UINT8_MAX : nn_signed_limit(arithmetic);
    copy.zero = arithmetic == NN_BYTES && room.has_sign ? SIGNED_ZERO : 0;
    if (limit) {
        copy.scale = nn_peak(values, nn_tensor_size(tensor)) / (float)limit;
    }
    int width = cr_max(room.width, tensor->width + 2 * room.left);
    copy.numbers = CR_TAKE(arena, uint8_t, width *copy.column *copy.size);
    uint8_t *end = copy.numbers;
    for (int x = 0; x < tensor->width; x++) {
        uint8_t *start = copy.numbers + ((room.left + x) * copy.column + margin) * copy.size;
        memset(end, copy.zero, (size_t)(start - end));
        if (arithmetic == NN_BYTES) {
            nn_round_to_bytes(values + x * filled, filled, 1 / copy.scale, copy.zero, start);
        } else {
            nn_round_to_halves(values + x * filled, filled, 1 / copy.scale, start);
        }
        end = start + filled * copy.size;
    }
    memset(end, copy.zero, (size_t)(copy.numbers + width * copy.column * copy.size - end));
    return copy;
}

// offsets[x][y] = start + x * across + y * down.
CR_VECTORIZED static int *grid(int start, int width, int across, int height, int down,
                               cr_arena *arena) {
    int *offsets = CR_TAKE(arena, int, width *height), *next = offsets;
    for (int x = 0; x < width; x++) {
        for (int y = 0; y < height; y++) {
            *next++ = start + x * across + y * down;
        }
    }
    return offsets;
}

// Where every `every`-th row of the weight meets the input, from a window's corner, with numbers
// `size` bytes apart.
static int *window_offsets(const nn_layer *layer, const padded *input, int every, int size,
                           cr_arena *arena) {
    const nn_layer_spec *spec = &layer->spec;
    int *offsets = CR_TAKE(arena, int, layer->weight->rows / every), *next = offsets;
    int channel = 0;
    for (int i = 0; i < spec->x.size; i++) {
        for (int j = 0; j < spec->y.size; j++, channel -= input->pixel) {
            int tap = i * spec->x.dilation * input->column + j * spec->y.dilation * input->pixel;
            for (; channel < input->pixel; channel += every) {
                *next++ = size * (tap + channel);
            }
        }
    }
    return offsets;
}

bool nn_convolution_vector_fits(const nn_layer *layer, const nn_tensor *input) {
    nn_axis y = layer->spec.y;
    int group = (int)layer->weight->packed.arithmetic;
    return layer->weight->packed.words &&
           (input->channels % group == 0 || (y.dilation == 1 && y.size % group == 0));
}

void nn_convolution_vector_forward(const nn_layer *layer, const nn_tensor *input,
                                   const nn_tensor *output, cr_arena *arena) {
    const nn_layer_spec *spec = &layer->spec;
    const nn_packed *weight = &layer->weight->packed;
    padded image =
        pad(layer, input, input->values, (padding){spec->x.padding, spec->y.padding, 0, 0}, arena);
    int positions = output->width * output->height;
    int steps = layer->weight->rows / (int)weight->arithmetic;
    nn_multiply(&(nn_product){
        .arithmetic = weight->arithmetic,
        .rows = positions,
        .columns = output->channels,
        .steps = steps,
        .a = image.numbers,
        .a_rows = grid(0, output->width, spec->x.stride * image.column * image.size, output->height,
                       spec->y.stride * image.pixel * image.size, arena),
        .a_steps = window_offsets(layer, &image, (int)weight->arithmetic, image.size, arena),
        .b = weight->words,
        .b_steps = grid(0, 1, 0, steps, output->channels, arena),
        .c = output->values,
        .c_rows = grid(0, 1, 0, positions, output->channels, arena),
        .scale = image.scale * weight->scale,
        .bias = layer->bias->values,
        .addend = spec->fused & NN_RESIDUAL ? input->values : nullptr,
        .rectify = spec->fused & NN_RECTIFY,
    });
}

// Words of numbers that lie `apart`, for `count` numbers from `first`. Signed bytes get their sign.
CR_VECTORIZED static uint32_t *fold(const padded *tensor, int first, int apart, int count,
                                    cr_arena *arena) {
    uint32_t *words = CR_TAKE(arena, uint32_t, count), signs = tensor->zero ? 0x80808080U : 0;
    if (tensor->size == 1) {
        const uint8_t *bytes = tensor->numbers + first;
        for (int i = 0; i < count; i++) {
            words[i] = signs ^ (bytes[i] | bytes[i + apart] << 8 | bytes[i + 2 * apart] << 16 |
                                (uint32_t)bytes[i + 3 * apart] << 24);
        }
    } else {
        const uint16_t *halves = (const uint16_t *)tensor->numbers + first;
        for (int i = 0; i < count; i++) {
            words[i] = halves[i] | (uint32_t)halves[i + apart] << 16;
        }
    }
    return words;
}

// The sum runs over output positions. The width is cut into as many parts as a word has numbers,
// and they are laid over each other.
static void weight_gradient(const nn_layer *layer, const nn_backward *pass, const padded *gradient,
                            int gradient_corner, cr_arena *arena) {
    const nn_layer_spec *spec = &layer->spec;
    const nn_tensor *output = pass->output;
    int parts = WORD / gradient->size, part = (output->width + parts - 1) / parts;
    int shift = part * spec->x.stride, seen = (part - 1) * spec->x.stride + nn_axis_reach(spec->x);
    padded image =
        pad(layer, pass->input, pass->input->values,
            (padding){spec->x.padding, spec->y.padding, (parts - 1) * shift + seen, false}, arena);
    const int *a_steps = grid(0, part, WORD * spec->x.stride * image.column, output->height,
                              WORD * spec->y.stride * image.pixel, arena);
    const int *b_steps = grid(0, part, gradient->column, output->height, gradient->pixel, arena);
    nn_product product = {
        .arithmetic = layer->weight->packed.arithmetic,
        .rows = layer->weight->rows,
        .columns = output->channels,
        .a = (uint8_t *)fold(&image, 0, shift * image.column, seen * image.column, arena),
        .a_rows = window_offsets(layer, &image, 1, WORD, arena),
        .b = fold(gradient, gradient_corner, part * gradient->column,
                  (part - 1) * gradient->column + output->height * gradient->pixel, arena),
        .c = pass->gradients + layer->weight->offset,
        .c_rows = grid(0, 1, 0, layer->weight->rows, output->channels, arena),
        .scale = image.scale * gradient->scale,
    };
    product.addend = product.c;
    int steps = part * output->height, blocks = (steps + STEPS_IN_CACHE - 1) / STEPS_IN_CACHE;
    for (int block = 0; block < blocks; block++) {
        int first = (int)((long)steps * block / blocks);
        product.steps = (int)((long)steps * (block + 1) / blocks) - first;
        product.a_steps = a_steps + first;
        product.b_steps = b_steps + first;
        nn_multiply(&product);
    }
}

// Inputs at the same phase (x, y) of the stride are reached by the same taps of the window.
CR_VECTORIZED static void input_gradient(const nn_layer *layer, const nn_backward *pass,
                                         const padded *gradient, int gradient_corner, int x, int y,
                                         cr_arena *arena) {
    const nn_layer_spec *spec = &layer->spec;
    const nn_packed *weight = &layer->weight->packed;
    const nn_tensor *input = pass->input;
    int words = spec->outputs / (int)weight->arithmetic, steps = 0, size = gradient->size;
    int *a_steps = CR_TAKE(arena, int, spec->x.size * spec->y.size * words);
    int *b_steps = CR_TAKE(arena, int, spec->x.size * spec->y.size * words);
    float scale = gradient->scale * weight->scale;
    float *unshift = CR_ZEROS(arena, float, input->channels); // takes out what `zero` adds
    for (int i = 0; i < spec->x.size; i++) {
        for (int j = 0; j < spec->y.size; j++) {
            int across = x + spec->x.padding - i * spec->x.dilation;
            int down = y + spec->y.padding - j * spec->y.dilation;
            if (across % spec->x.stride || down % spec->y.stride) {
                continue;
            }
            int tap = across / spec->x.stride * gradient->column +
                      down / spec->y.stride * gradient->pixel;
            int first_row = (i * spec->y.size + j) * input->channels;
            for (int word = 0; word < words; word++, steps++) {
                a_steps[steps] = tap * size + word * WORD;
                b_steps[steps] = word * layer->weight->rows + first_row;
            }
            for (int c = 0; c < input->channels; c++) {
                unshift[c] -= scale * (float)gradient->zero * weight->row_sums[first_row + c];
            }
        }
    }
    int width = (input->width - x + spec->x.stride - 1) / spec->x.stride;
    int height = (input->height - y + spec->y.stride - 1) / spec->y.stride;
    nn_multiply(&(nn_product){
        .arithmetic = weight->arithmetic,
        .rows = width * height,
        .columns = input->channels,
        .steps = steps,
        .a = gradient->numbers,
        .zero = gradient->zero,
        .a_rows = grid(gradient_corner * size, width, gradient->column * size, height,
                       gradient->pixel * size, arena),
        .a_steps = a_steps,
        .b = weight->transposed,
        .b_steps = b_steps,
        .c = pass->input_gradient,
        .c_rows = grid((x * input->height + y) * input->channels, width,
                       spec->x.stride * input->height * input->channels, height,
                       spec->y.stride * input->channels, arena),
        .scale = scale,
        .bias = unshift,
        .addend = spec->fused & NN_RESIDUAL ? pass->output_gradient : nullptr,
    });
}

// How far outside the output the windows over the outermost inputs would lie.
static int overhang(nn_axis axis, int inputs, int outputs) {
    int before = (nn_axis_reach(axis) - 1 - axis.padding) / axis.stride;
    int after = (inputs - 1 + axis.padding) / axis.stride - (outputs - 1);
    return cr_max(0, cr_max(before, after));
}

void nn_convolution_vector_backward(const nn_layer *layer, const nn_backward *pass,
                                    cr_arena *arena) {
    const nn_layer_spec *spec = &layer->spec;
    const nn_tensor *input = pass->input, *output = pass->output;
    int left = overhang(spec->x, input->width, output->width);
    int top = overhang(spec->y, input->height, output->height);
    padded gradient = pad(layer, output, pass->output_gradient,
                          (padding){left, top, left + output->width + NN_BYTES - 1, true}, arena);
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
