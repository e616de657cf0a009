// A layer, and what each kind of brick must provide.
#ifndef NN_BRICK_H
#define NN_BRICK_H

#include "nn/tensor.h"
#include "nn/weights.h"

// Model files hold these numbers: add at the end only.
typedef enum {
    NN_CONVOLUTION, // also time-delay (a window one high) and linear (a window of one)
    NN_MAX_POOL,
    NN_MEAN_POOL,
    NN_RELU,
    NN_TANH,
    NN_SIGMOID,
    NN_EUCLIDEAN,
    NN_BRICK_KINDS
} nn_brick_kind;

// What a convolution does to its sums while they are still in registers.
enum {
    NN_RESIDUAL = 1, // adds its input, which has the output's shape
    NN_RECTIFY = 2,  // then sets what is negative to 0
};

// A window along one axis; `padding` zeros lie before and after the input.
typedef struct {
    int32_t size, stride, dilation, padding;
} nn_axis;

typedef struct {
    int32_t kind, outputs, fused;
    nn_axis x, y;
} nn_layer_spec;

// clang-format off
#define NN_POINT {1, 1, 1, 0}
#define NN_THREE(stride, dilation) {3, stride, dilation, dilation}
#define NN_LINEAR(outputs, fused) {NN_CONVOLUTION, outputs, fused, NN_POINT, NN_POINT}
#define NN_TIME_DELAY(outputs, fused, dilation) \
    {NN_CONVOLUTION, outputs, fused, NN_THREE(1, dilation), NN_POINT}
#define NN_PROTOTYPES(outputs) {NN_EUCLIDEAN, outputs, 0, NN_POINT, NN_POINT}
#define NN_POOL(kind, size) {kind, 0, 0, {size, size, 1, 0}, {size, size, 1, 0}}
#define NN_ACTIVATION(kind) {kind, 0, 0, NN_POINT, NN_POINT}
// clang-format on

static inline int nn_axis_reach(nn_axis axis) {
    return (axis.size - 1) * axis.dilation + 1;
}

static inline int nn_axis_outputs(nn_axis axis, int inputs) {
    int room = inputs + 2 * axis.padding - nn_axis_reach(axis);
    return room < 0 ? 0 : room / axis.stride + 1;
}

typedef struct nn_brick nn_brick;

typedef struct {
    nn_layer_spec spec;
    const nn_brick *brick;
    nn_parameter *weight, *bias; // nullptr in a brick that learns nothing
} nn_layer;

typedef struct {
    const nn_tensor *input, *output;
    float *output_gradient; // the brick may overwrite it
    float *input_gradient;  // to be filled; nullptr if not wanted
    float *gradients;       // of the weights, to be added to; nullptr if they are frozen
} nn_backward;

// What a brick takes from the arena is given back after the call.
struct nn_brick {
    bool learns;
    void (*forward)(const nn_layer *layer, const nn_tensor *input, const nn_tensor *output,
                    cr_arena *arena);
    void (*backward)(const nn_layer *layer, const nn_backward *pass, cr_arena *arena);
};

extern const nn_brick nn_convolution, nn_max_pool, nn_mean_pool, nn_relu, nn_tanh, nn_sigmoid,
    nn_euclidean;

#endif
