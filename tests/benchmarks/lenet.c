// Samples a CPU second of a LeNet-5 training step on one thread: batches of 64 random images, tanh,
// mean pooling, a softmax loss and SGD with momentum.
#include "base/common.h"
#include "nn/lanes.h"
#include "nn/loss.h"
#include "nn/optimizer.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { BATCH = 64, SIDE = 32, CLASSES = 10, WARM_UP = 50, STEPS = 500 };

static const nn_layer_spec LENET[] = {{NN_CONVOLUTION, 6, 0, {5, 1, 1, 0}, {5, 1, 1, 0}},
                                      NN_ACTIVATION(NN_TANH),
                                      NN_POOL(NN_MEAN_POOL, 2),
                                      {NN_CONVOLUTION, 16, 0, {5, 1, 1, 0}, {5, 1, 1, 0}},
                                      NN_ACTIVATION(NN_TANH),
                                      NN_POOL(NN_MEAN_POOL, 2),
                                      {NN_CONVOLUTION, 120, 0, {5, 1, 1, 0}, {5, 1, 1, 0}},
                                      NN_ACTIVATION(NN_TANH),
                                      NN_LINEAR(84, 0),
                                      NN_ACTIVATION(NN_TANH),
                                      NN_LINEAR(CLASSES, 0)};

// Adds the gradient of one part of the batch.
static float learn(const nn_net *net, nn_tensor images, float *gradients, cr_arena *arena) {
    cr_arena_mark mark = cr_arena_here(arena);
    nn_trace trace;
    nn_tensor output = nn_net_forward(net, images, &trace, arena);
    float *slopes = CR_TAKE(arena, float, nn_tensor_size(&output)), loss = 0;
    for (int lane = 0; lane < NN_LANES; lane++) {
        float scores[CLASSES], own[CLASSES] = {};
        nn_lane_get(output.values, lane, scores, CLASSES);
        loss += nn_class_loss(scores, CLASSES, lane % CLASSES, 1.0F / BATCH, own);
        nn_lane_put(slopes, lane, own, CLASSES);
    }
    nn_net_backward(net, &trace, slopes, gradients, false, arena);
    cr_arena_rewind(arena, mark);
    return loss;
}

int main(void) {
    static nn_weights weights;
    cr_arena arena = {};
    cr_random random = {1};
    nn_net net;
    nn_net_build(&net, "lenet", LENET, CR_COUNT(LENET), 1, &weights);
    nn_net_randomize(&net, &random);
    nn_net_use_lanes(&net);
    nn_tensor parts[BATCH / NN_LANES];
    for (nn_tensor *part = parts; part < parts + CR_COUNT(parts); part++) {
        *part = nn_tensor_new(&arena, SIDE, SIDE, NN_LANES);
        for (int i = 0; i < nn_tensor_size(part); i++) {
            part->values[i] = cr_normal(&random);
        }
    }
    nn_moments moments = {CR_ZEROS(&arena, float, weights.total), nullptr};
    float *gradients = CR_TAKE(&arena, float, weights.total), loss = 0;
    clock_t start = 0;
    for (int step = 0; step < WARM_UP + STEPS; step++) {
        start = step == WARM_UP ? clock() : start;
        memset(gradients, 0, sizeof(float) * weights.total);
        loss = 0;
        for (int i = 0; i < CR_COUNT(parts); i++) {
            loss += learn(&net, parts[i], gradients, &arena);
        }
        for (int i = 0; i < weights.count; i++) {
            nn_update(&weights.parameters[i], gradients, &moments,
                      &(nn_step){NN_SGD, 0.01F, 0.9F, 0, step + 1}, &arena);
        }
    }
    printf("{\"samples_per_cpu_s\": %.0f, \"last_loss\": %.4f}\n",
           (double)BATCH * STEPS * CLOCKS_PER_SEC / (double)(clock() - start), loss / BATCH);
    nn_weights_free(&weights);
    cr_arena_free(&arena);
    return 0;
}
