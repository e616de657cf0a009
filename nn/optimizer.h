// Rules that turn a gradient into a change of the weights.
#ifndef NN_OPTIMIZER_H
#define NN_OPTIMIZER_H

#include "nn/weights.h"

// A thin matrix learns better by Adam.
static inline bool nn_suits_muon(const nn_parameter *parameter) {
    enum { LEAST_SIDE = 32 };
    return parameter->rows >= LEAST_SIDE && parameter->columns >= LEAST_SIDE;
}

typedef enum {
    NN_SGD,
    NN_ADAM,
    // Muon (Jordan et al. 2024): momentum with all its singular values set to about 1, scaled so
    // that it takes Adam's rates. For matrices only.
    NN_MUON,
} nn_rule;

typedef struct {
    nn_rule rule;
    float rate, momentum;
    float decay; // the weights shrink by rate * decay of themselves
    long number; // of this step, from 1
} nn_step;

// Running means of the gradient and of its square, laid out like a gradient; they start as zeros.
typedef struct {
    float *mean, *square;
} nn_moments;

// Different parameters may be updated from different threads at once.
void nn_update(nn_parameter *parameter, const float *gradients, const nn_moments *moments,
               const nn_step *step, cr_arena *arena);

#endif
