// Flattens the light: greys become amounts of ink, 0 for the paper and about 1 for a full stroke.
#ifndef PIPELINE_STAGES_LIGHT_H
#define PIPELINE_STAGES_LIGHT_H

#include "nn/tensor.h"

// In place, on a tensor of one channel.
void cr_greys_to_ink(const nn_tensor *image, cr_arena *arena);

#endif
