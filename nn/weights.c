#include "nn/weights.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

nn_parameter *nn_weights_add(nn_weights *weights, const char *prefix, const char *name, int rows,
                             int columns) {
    assert(weights->count < NN_MAX_PARAMETERS);
    nn_parameter *parameter = &weights->parameters[weights->count++];
    *parameter = (nn_parameter){
        .rows = rows, .columns = columns, .offset = weights->total, .coarsest = NN_FLOATS};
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
    for (nn_parameter *p = weights->parameters; p < weights->parameters + weights->count; p++) {
        int group = (int)p->coarsest;
        while (p->rows % group || p->columns % group ||
               !nn_arithmetic_available((nn_arithmetic)group)) {
            group /= 2;
        }
        if (group == NN_FLOATS) {
            continue;
        }
        int words = nn_parameter_size(p) / group;
        p->packed.arithmetic = (nn_arithmetic)group;
        p->packed.words = CR_TAKE(&weights->memory, uint32_t, words);
        if (for_training) {
            p->packed.transposed = CR_TAKE(&weights->memory, uint32_t, words);
            p->packed.row_sums = CR_TAKE(&weights->memory, float, p->rows);
        }
        nn_parameter_repack(p);
    }
}

void nn_parameter_repack(nn_parameter *parameter) {
    if (parameter->packed.words) {
        nn_pack(parameter->values, parameter->rows, parameter->columns, &parameter->packed);
    }
}

void nn_weights_get(const nn_weights *weights, float *values) {
    for (const nn_parameter *p = weights->parameters; p < weights->parameters + weights->count;
         p++) {
        memcpy(values + p->offset, p->values, sizeof(float) * nn_parameter_size(p));
    }
}

void nn_weights_set(nn_weights *weights, const float *values) {
    for (nn_parameter *p = weights->parameters; p < weights->parameters + weights->count; p++) {
        memcpy(p->values, values + p->offset, sizeof(float) * nn_parameter_size(p));
        nn_parameter_repack(p);
    }
}

void nn_weights_free(nn_weights *weights) {
    cr_arena_free(&weights->memory);
    weights->count = 0;
    weights->total = 0;
}
