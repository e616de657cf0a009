// Labelled images in MNIST's format.
#ifndef NN_IDX_H
#define NN_IDX_H

#include "base/arena.h"
#include "base/error.h"

#include <stdint.h>

typedef struct {
    int count, height, width;
    const uint8_t *pixels; // [image][row][column]
    const uint8_t *labels;
} nn_idx_set;

// Reads FOLDER/NAME-images-idx3-ubyte.gz, and if `labelled` its NAME-labels-idx1-ubyte.gz.
bool nn_idx_load(const char *folder, const char *name, bool labelled, nn_idx_set *set,
                 cr_arena *arena, cr_error *error);

static inline const uint8_t *nn_idx_image(const nn_idx_set *set, int index) {
    return set->pixels + (size_t)index * set->height * set->width;
}

#endif
