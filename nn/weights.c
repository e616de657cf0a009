#include "nn/weights.h"

#include "nn/bfloat.h"

#include <assert.h>
#include <stdio.h>

nn_parameter *nn_weights_add(nn_weights *weights, const char *prefix, const char *name, int rows,
                             int columns) {
    assert(weights->count < NN_MAX_PARAMETERS);
    nn_parameter *parameter = &weights->parameters[weights->count++];
    *parameter = (nn_parameter){.rows = rows, .columns = columns, .offset = weights->total};
    snprintf(parameter->name, sizeof parameter->name, "%.27s.%.19s", prefix, name);
    parameter->values = CR_ZEROS(&weights->memory, float, rows *columns);
    // Each parameter's gradient starts on a cache line.
    weights->total += ((size_t)rows * columns + 15) / 16 * 16;
    return parameter;
}

void nn_parameter_randomize(nn_parameter *parameter, float deviation, cr_random *random) {
    for (int i = 0; i < nn_parameter_size(parameter); i++) {
        parameter->values[i] = deviation * cr_normal(random);
    }
    nn_parameter_repack(parameter);
}

void nn_weights_accelerate(nn_weights *weights, bool for_training) {
    if (!nn_bfloat_available()) {
        return;
    }
    for (int i = 0; i < weights->count; i++) {
        nn_parameter *parameter = &weights->parameters[i];
        if (parameter->rows % 2 || parameter->columns % 2) {
            continue; // the kernels take numbers in pairs
        }
        int pairs = nn_parameter_size(parameter) / 2;
        parameter->packed = CR_TAKE(&weights->memory, uint32_t, pairs);
        if (for_training) {
            parameter->packed_transposed = CR_TAKE(&weights->memory, uint32_t, pairs);
        }
        nn_parameter_repack(parameter);
    }
}

void nn_parameter_repack(nn_parameter *parameter) {
    if (parameter->packed) {
        nn_bfloat_pack(parameter->values, parameter->rows, parameter->columns, parameter->packed);
    }
    if (parameter->packed_transposed) {
        nn_bfloat_pack_transposed(parameter->values, parameter->rows, parameter->columns,
                                  parameter->packed_transposed);
    }
}

void nn_weights_free(nn_weights *weights) {
    cr_arena_free(&weights->memory);
    weights->count = 0;
    weights->total = 0;
}
