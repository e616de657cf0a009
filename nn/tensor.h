// The one data type that bricks exchange.
#ifndef NN_TENSOR_H
#define NN_TENSOR_H

#include "base/arena.h"

// values[x][y][channel]: columns are contiguous, so a line of any length is a run of columns, and
// a batch of vectors is a tensor of height 1.
typedef struct {
    int width, height, channels;
    float *values;
} nn_tensor;

static inline int nn_tensor_size(const nn_tensor *tensor) {
    return tensor->width * tensor->height * tensor->channels;
}

static inline float *nn_tensor_at(const nn_tensor *tensor, int x, int y) {
    return tensor->values + ((size_t)x * tensor->height + y) * tensor->channels;
}

// The values are not cleared.
static inline nn_tensor nn_tensor_new(cr_arena *arena, int width, int height, int channels) {
    return (nn_tensor){width, height, channels, CR_TAKE(arena, float, width * height * channels)};
}

static inline nn_tensor nn_tensor_zeros(cr_arena *arena, int width, int height, int channels) {
    return (nn_tensor){width, height, channels, CR_ZEROS(arena, float, width * height * channels)};
}

#endif
