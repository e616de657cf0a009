#include "nn/optimizer.h"

#include "base/common.h"
#include "nn/brick.h"

#include <string.h>

constexpr float ADAM_SQUARE_MOMENTUM = 0.99F;
constexpr float TINY = 1e-12F;
constexpr float ADAM_TYPICAL_STEP = 0.2F; // root mean square, in rates

static void transpose(const float *matrix, int rows, int columns, float *turned) {
    enum { BAND = 16 };
    for (int first = 0; first < rows; first += BAND) {
        for (int column = 0; column < columns; column++) {
            for (int row = first; row < cr_min(first + BAND, rows); row++) {
                turned[column * rows + row] = matrix[row * columns + column];
            }
        }
    }
}

// c[rows][columns] = a[rows][depth] b[depth][columns], as a linear layer with no bias.
static void multiply(float *a, float *b, float *c, int rows, int depth, int columns, bool halves,
                     cr_arena *arena) {
    cr_arena_mark mark = cr_arena_here(arena);
    nn_parameter weight = {.rows = depth, .columns = columns, .values = b};
    nn_parameter bias = {.values = CR_ZEROS(arena, float, columns)};
    weight.packed.arithmetic = NN_HALVES;
    weight.packed.words = halves ? CR_TAKE(arena, uint32_t, depth / 2 * columns) : nullptr;
    nn_parameter_repack(&weight);
    nn_convolution.forward(&(nn_layer){NN_LINEAR(columns, 0), &nn_convolution, &weight, &bias},
                           &(nn_tensor){1, rows, depth, a}, &(nn_tensor){1, rows, columns, c},
                           arena);
    cr_arena_rewind(arena, mark);
}

// Newton-Schulz iterations on a tall matrix x of unit norm: x <- x (a + b G + c G G), G = x'x.
// The matrix `spare` has the same size; the result is in one of the two.
static float *orthogonalize(float *x, float *spare, int rows, int columns, bool halves,
                            cr_arena *arena) {
    constexpr float A = 3.4445F;
    constexpr float B = -4.775F;
    constexpr float C = 2.0315F;
    float *gram = CR_TAKE(arena, float, columns *columns);
    float *factor = CR_TAKE(arena, float, columns *columns);
    for (int iteration = 0; iteration < 5; iteration++) {
        transpose(x, rows, columns, spare);
        multiply(spare, x, gram, columns, rows, columns, halves, arena);
        multiply(gram, gram, factor, columns, columns, columns, halves, arena);
        for (int i = 0; i < columns * columns; i++) {
            factor[i] = B * gram[i] + C * factor[i];
        }
        for (int i = 0; i < columns; i++) {
            factor[i * columns + i] += A;
        }
        multiply(x, factor, spare, rows, columns, columns, halves, arena);
        float *done = spare;
        spare = x;
        x = done;
    }
    return x;
}

CR_VECTORIZED static const float *muon_direction(const nn_parameter *parameter,
                                                 const float *gradient, float *mean, float momentum,
                                                 cr_arena *arena) {
    int size = nn_parameter_size(parameter), rows = parameter->rows, columns = parameter->columns;
    float *direction = CR_TAKE(arena, float, size), *spare = CR_TAKE(arena, float, size);
    float norm = 0;
#pragma omp simd reduction(+ : norm)
    for (int i = 0; i < size; i++) {
        mean[i] = momentum * mean[i] + gradient[i];
        direction[i] = momentum * mean[i] + gradient[i];
        norm += direction[i] * direction[i];
    }
    float scale = 1 / (sqrtf(norm) + TINY);
    for (int i = 0; i < size; i++) {
        direction[i] *= scale;
    }
    bool halves = parameter->packed.words;
    if (rows >= columns) {
        return orthogonalize(direction, spare, rows, columns, halves, arena);
    }
    transpose(direction, rows, columns, spare);
    float *turned = orthogonalize(spare, direction, columns, rows, halves, arena);
    float *result = turned == spare ? direction : spare;
    transpose(turned, columns, rows, result);
    return result;
}

CR_VECTORIZED static const float *adam_direction(int size, const float *gradient, float *mean,
                                                 float *square, const nn_step *step,
                                                 cr_arena *arena) {
    float *direction = CR_TAKE(arena, float, size), momentum = step->momentum;
    float unbias = sqrtf(1 - powf(ADAM_SQUARE_MOMENTUM, (float)step->number)) /
                   (1 - powf(momentum, (float)step->number));
    for (int i = 0; i < size; i++) {
        mean[i] += (1 - momentum) * (gradient[i] - mean[i]);
        square[i] += (1 - ADAM_SQUARE_MOMENTUM) * (gradient[i] * gradient[i] - square[i]);
        direction[i] = unbias * mean[i] / sqrtf(square[i] + TINY);
    }
    return direction;
}

CR_VECTORIZED void nn_update(nn_parameter *parameter, const float *gradients,
                             const nn_moments *moments, const nn_step *step, cr_arena *arena) {
    cr_arena_mark mark = cr_arena_here(arena);
    int size = nn_parameter_size(parameter);
    const float *gradient = gradients + parameter->offset;
    float *mean = moments->mean + parameter->offset, *values = parameter->values;
    const float *direction = mean;
    float rate = step->rate, kept = 1 - step->rate * step->decay, momentum = step->momentum;
    if (step->rule == NN_MUON) {
        direction = muon_direction(parameter, gradient, mean, momentum, arena);
        rate *= ADAM_TYPICAL_STEP * sqrtf((float)cr_max(parameter->rows, parameter->columns));
    } else if (step->rule == NN_ADAM) {
        direction =
            adam_direction(size, gradient, mean, moments->square + parameter->offset, step, arena);
    } else {
        for (int i = 0; i < size; i++) {
            mean[i] = momentum * mean[i] + gradient[i];
        }
    }
    for (int i = 0; i < size; i++) {
        values[i] = kept * values[i] - rate * direction[i];
    }
    nn_parameter_repack(parameter);
    cr_arena_rewind(arena, mark);
}
