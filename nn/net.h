// A chain of layers.
#ifndef NN_NET_H
#define NN_NET_H

#include "nn/brick.h"

enum { NN_MAX_LAYERS = 20 };

typedef struct {
    int count;
    int output_channels;
    nn_layer layers[NN_MAX_LAYERS];
} nn_net;

// What the backward pass needs of a forward pass: the input, then each layer's output.
typedef struct {
    nn_tensor tensors[NN_MAX_LAYERS + 1];
} nn_trace;

// Adds the layers' parameters, all zeros, to `weights`. False if the specs, which may come from a
// file, make no sense or are too large.
bool nn_net_build(nn_net *net, const char *name, const nn_layer_spec *specs, int count,
                  int input_channels, nn_weights *weights);
// Scales by fan-in, so that the signal keeps its size from layer to layer.
void nn_net_randomize(nn_net *net, cr_random *random);

// With no trace, only the output stays in the arena.
nn_tensor nn_net_forward(const nn_net *net, nn_tensor input, nn_trace *trace, cr_arena *arena);
// Adds to `gradients` unless it is nullptr, and overwrites `output_gradient`. Returns the input's
// gradient if that is wanted.
float *nn_net_backward(const nn_net *net, const nn_trace *trace, float *output_gradient,
                       float *gradients, bool input_wanted, cr_arena *arena);

#endif
