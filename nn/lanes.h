// Batches of small images, for nets with too few channels to fill a vector. A tensor then holds
// values[x][y][channel][sample], so that every operation is on NN_LANES samples at once.
#ifndef NN_LANES_H
#define NN_LANES_H

#include "nn/net.h"

enum { NN_LANES = 16 };

// From here on the net takes and gives tensors with NN_LANES times its channels, in float32.
void nn_net_use_lanes(nn_net *net);

// Copies one sample's `count` numbers into its lane of a batch, or out of it.
static inline void nn_lane_put(float *batch, int lane, const float *sample, int count) {
    for (int i = 0; i < count; i++) {
        batch[i * NN_LANES + lane] = sample[i];
    }
}

static inline void nn_lane_get(const float *batch, int lane, float *sample, int count) {
    for (int i = 0; i < count; i++) {
        sample[i] = batch[i * NN_LANES + lane];
    }
}

#endif
