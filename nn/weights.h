// Named trainable parameters. A gradient is a plain array of `total` floats, in which each
// parameter has its `offset`, so that every thread can keep one of its own.
#ifndef NN_WEIGHTS_H
#define NN_WEIGHTS_H

#include "base/arena.h"
#include "base/random.h"
#include "nn/pack.h"

enum { NN_MAX_NAME = 48, NN_MAX_PARAMETERS = 160 };

typedef struct {
    char name[NN_MAX_NAME];
    int rows, columns; // a matrix is inputs by outputs; anything else has one row
    size_t offset;
    float *values;
    nn_arithmetic coarsest; // that its layer can do with
    nn_packed packed;       // for the vector kernel; with no words, OpenBLAS takes the floats
} nn_parameter;

// All zeros is an empty set. It must not move once it has parameters.
typedef struct {
    cr_arena memory;
    int count;
    size_t total;
    nn_parameter parameters[NN_MAX_PARAMETERS];
} nn_weights;

static inline int nn_parameter_size(const nn_parameter *parameter) {
    return parameter->rows * parameter->columns;
}

// A new parameter of zeros named `prefix`.`name`; the set must have room.
nn_parameter *nn_weights_add(nn_weights *weights, const char *prefix, const char *name, int rows,
                             int columns);
void nn_parameter_randomize(nn_parameter *parameter, float deviation, cr_random *random);

// Gives each matrix the coarsest arithmetic that it and this CPU allow. Only training needs the
// transposes. After any change of a parameter's values, call nn_parameter_repack.
void nn_weights_accelerate(nn_weights *weights, bool for_training);
void nn_parameter_repack(nn_parameter *parameter);
// Copies all values out to an array laid out like a gradient, or back in.
void nn_weights_get(const nn_weights *weights, float *values);
void nn_weights_set(nn_weights *weights, const float *values);
void nn_weights_free(nn_weights *weights);

#endif
