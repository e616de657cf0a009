// Only convolution has to know about lanes; to the other bricks they are more channels. Each pass
// is cut into tiles whose sums stay in registers, and the compiler picks the instructions.
#include "nn/lanes.h"

#include "base/common.h"

#include <string.h>

typedef float lanes __attribute__((vector_size(NN_LANES * sizeof(float)), may_alias));

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

enum { TILE_PLACES = 4, TILE_ROWS = 6, LONE_PLACE_ROWS = 12 };

// A matrix of vectors: that of (place, row) is values[places[place] + rows[row]].
typedef struct {
    lanes *values;
    const int *places, *rows;
    int place_count, row_count;
} matrix;

// to[place][row] += the sum over k of weights[row * row_step + k * sum_step] * from[place][k].
typedef struct {
    matrix to, from;
    const float *weights;
    int row_step, sum_step;
} mixing;

INLINE void mix_tile(const mixing *m, int place, int row, const int places, const int rows) {
    lanes sums[TILE_PLACES][LONE_PLACE_ROWS];
    const lanes *from[TILE_PLACES];
    const float *weights[LONE_PLACE_ROWS];
    UNROLLED for (int r = 0; r < rows; r++) {
        weights[r] = m->weights + cr_min(row + r, m->to.row_count - 1) * m->row_step;
        UNROLLED for (int p = 0; p < places; p++) {
            sums[p][r] = (lanes){};
            from[p] = m->from.values + m->from.places[place + p];
        }
    }
    for (long k = 0; k < m->from.row_count; k++) {
        long offset = m->from.rows[k];
        UNROLLED for (int r = 0; r < rows; r++) {
            float weight = weights[r][k * m->sum_step];
            UNROLLED for (int p = 0; p < places; p++) {
                sums[p][r] += weight * from[p][offset];
            }
        }
    }
    UNROLLED for (int r = 0; r < rows; r++) {
        if (row + r < m->to.row_count) {
            lanes *to = m->to.values + m->to.rows[row + r];
            UNROLLED for (int p = 0; p < places; p++) {
                to[m->to.places[place + p]] += sums[p][r];
            }
        }
    }
}

CR_VECTORIZED static void mix(mixing m) {
    int place = 0;
    for (; place + TILE_PLACES <= m.to.place_count; place += TILE_PLACES) {
        for (int row = 0; row < m.to.row_count; row += TILE_ROWS) {
            mix_tile(&m, place, row, TILE_PLACES, TILE_ROWS);
        }
    }
    for (; place < m.to.place_count; place++) {
        for (int row = 0; row < m.to.row_count; row += LONE_PLACE_ROWS) {
            mix_tile(&m, place, row, 1, LONE_PLACE_ROWS);
        }
    }
}

INLINE float total(const lanes *vector) {
    typedef float quarter __attribute__((vector_size(sizeof(lanes) / 4), may_alias));
    const quarter *parts = (const quarter *)vector;
    quarter sum = (parts[0] + parts[1]) + (parts[2] + parts[3]);
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

// products[i][j] += the sum over places and lanes of a[place][i] * b[place][j].
CR_VECTORIZED static void correlate(matrix a, matrix b, float *products) {
    enum { DOWN = 4, ACROSS = 6 };
    for (int i = 0; i < a.row_count; i += DOWN) {
        for (int j = 0; j < b.row_count; j += ACROSS) {
            lanes sums[DOWN][ACROSS];
            const lanes *left[DOWN], *right[ACROSS];
            UNROLLED for (int u = 0; u < DOWN; u++) {
                left[u] = a.values + a.rows[cr_min(i + u, a.row_count - 1)];
                UNROLLED for (int v = 0; v < ACROSS; v++) {
                    right[v] = b.values + b.rows[cr_min(j + v, b.row_count - 1)];
                    sums[u][v] = (lanes){};
                }
            }
            for (int place = 0; place < a.place_count; place++) {
                UNROLLED for (int v = 0; v < ACROSS; v++) {
                    UNROLLED for (int u = 0; u < DOWN; u++) {
                        sums[u][v] += left[u][a.places[place]] * right[v][b.places[place]];
                    }
                }
            }
            UNROLLED for (int u = 0; u < DOWN; u++) {
                UNROLLED for (int v = 0; v < ACROSS; v++) {
                    lanes sum = sums[u][v];
                    if (i + u < a.row_count && j + v < b.row_count) {
                        products[(i + u) * b.row_count + j + v] += total(&sum);
                    }
                }
            }
        }
    }
}

// A tensor as one row for each (window x, window y, channel) at each place of the window.
static matrix windows_of(const nn_tensor *tensor, float *values, nn_axis x, nn_axis y,
                         cr_arena *arena) {
    int pixel = tensor->channels / NN_LANES, column = tensor->height * pixel;
    x.padding = y.padding = 0;
    int across = nn_axis_outputs(x, tensor->width), down = nn_axis_outputs(y, tensor->height);
    int *places = CR_TAKE(arena, int, across *down);
    int *rows = CR_TAKE(arena, int, x.size *y.size *pixel);
    matrix windows = {(lanes *)values, places, rows, 0, 0};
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

static matrix pixels_of(const nn_tensor *tensor, float *values, cr_arena *arena) {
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
    lanes *sums = (lanes *)output->values;
    for (int i = 0; i < size / NN_LANES; i += spec->outputs) {
        for (int n = 0; n < spec->outputs; n++) {
            sums[i + n] =
                (spec->fused & NN_RESIDUAL ? ((lanes *)input->values)[i + n] : (lanes){}) +
                layer->bias->values[n];
        }
    }
    nn_tensor image = padded(spec, input, arena);
    mix((mixing){pixels_of(output, output->values, arena),
                 windows_of(&image, image.values, spec->x, spec->y, arena), layer->weight->values,
                 1, spec->outputs});
    float *values = output->values;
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
    matrix gradient = pixels_of(pass->output, slopes, arena);
    if (pass->gradients) {
        nn_tensor image = padded(spec, pass->input, arena);
        correlate(windows_of(&image, image.values, spec->x, spec->y, arena), gradient,
                  pass->gradients + layer->weight->offset);
        for (int n = 0; n < spec->outputs; n++) {
            lanes sum = {};
            for (int i = n; i < size / NN_LANES; i += spec->outputs) {
                sum += gradient.values[i];
            }
            pass->gradients[layer->bias->offset + n] += total(&sum);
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
    mix((mixing){windows_of(&larger, larger.values, spec->x, spec->y, arena), gradient,
                 layer->weight->values, spec->outputs, 1});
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
