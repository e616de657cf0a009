// Multiply-adds a second of a convolution's forward and backward pass on one thread, on each path,
// beside OpenBLAS's own rate on a large square product.
#include "base/common.h"
#include "nn/net.h"

#include <cblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SQUARE = 768, ROUNDS = 100 };

static double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static double sgemm_rate(cr_arena *arena) {
    float *a = CR_ZEROS(arena, float, SQUARE *SQUARE), *c = CR_ZEROS(arena, float, SQUARE *SQUARE);
    double start = cpu_seconds();
    for (int round = 0; round < 10; round++) {
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, SQUARE, SQUARE, SQUARE, 1, a, SQUARE,
                    a, SQUARE, 0, c, SQUARE);
    }
    return 10e-9 * SQUARE * SQUARE * SQUARE / (cpu_seconds() - start);
}

static double layer_rate(const nn_layer_spec *spec, nn_tensor shape, nn_arithmetic arithmetic,
                         bool backward, cr_arena *arena) {
    nn_weights *weights = CR_ZEROS(arena, nn_weights, 1);
    nn_net net;
    nn_net_build(&net, "net", spec, 1, shape.channels, weights);
    net.layers[0].weight->coarsest = arithmetic;
    nn_weights_accelerate(weights, true);
    nn_tensor input = nn_tensor_zeros(arena, shape.width, shape.height, shape.channels), output;
    float *gradients = CR_ZEROS(arena, float, weights->total);
    cr_arena_mark mark = cr_arena_here(arena);
    double start = cpu_seconds();
    for (int round = 0; round < ROUNDS; round++) {
        nn_trace trace;
        output = nn_net_forward(&net, input, &trace, arena);
        if (backward) {
            nn_net_backward(&net, &trace, output.values, gradients, true, arena);
        }
        cr_arena_rewind(arena, mark);
    }
    double work =
        (backward ? 3e-9 : 1e-9) * ROUNDS * nn_tensor_size(&output) * net.layers[0].weight->rows;
    nn_weights_free(weights);
    return work / (cpu_seconds() - start);
}

int main(void) {
    static const nn_tensor SHAPES[] = {{200, 20, 32, nullptr},
                                       {100, 10, 64, nullptr},
                                       {100, 5, 96, nullptr},
                                       {100, 1, 192, nullptr}};
    cr_arena arena = {};
    printf("OpenBLAS sgemm, %s kernel: %.0f GMAC/s\n", openblas_get_corename(), sgemm_rate(&arena));
    printf("input          OpenBLAS read, train     halves read, train   bytes read, train\n");
    for (int i = 0; i < CR_COUNT(SHAPES); i++) {
        nn_tensor shape = SHAPES[i];
        nn_layer_spec spec = NN_TIME_DELAY(shape.channels, NN_RESIDUAL | NN_RECTIFY, 1);
        spec.y = shape.height > 1 ? spec.x : spec.y;
        printf("%3d x %2d x %3d ", shape.width, shape.height, shape.channels);
        for (int way = 0; way < 6; way++) {
            printf(" %9.0f",
                   layer_rate(&spec, shape, (nn_arithmetic)(1 << way / 2), way % 2, &arena));
        }
        printf("\n");
    }
    cr_arena_free(&arena);
    return 0;
}
