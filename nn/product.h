// The vector kernel: a matrix product whose operands are found through tables of offsets, so
// that a convolution and both its gradients need no unrolled copy.
#ifndef NN_PRODUCT_H
#define NN_PRODUCT_H

#include <stdint.h>

// Each is also how many of its numbers fill a 32-bit word.
typedef enum {
    NN_FLOATS = 1, // on OpenBLAS
    NN_HALVES = 2, // bfloat16 where the CPU has it, and otherwise 12-bit integers
    NN_BYTES = 4   // unsigned on the left and signed on the right
} nn_arithmetic;

// Whether this CPU can do it. Nothing below may be called for one that it cannot.
bool nn_arithmetic_available(nn_arithmetic arithmetic);

// The largest magnitude that a signed integer of this arithmetic may have on this CPU, or 0 if its
// numbers are floating.
int nn_signed_limit(nn_arithmetic arithmetic);

// Rounds to what the kernel takes on its left. An integer is `value` * `gain` + `zero`; one with a
// sign is rounded up or down at random, so that small values survive on average.
void nn_round_to_halves(const float *values, int count, float gain, void *numbers);
void nn_round_to_bytes(const float *values, int count, float gain, int zero, void *numbers);

// c[c_rows[i] + n] = `scale` times the sum over steps j of the word at a[a_rows[i] + a_steps[j]]
// dotted with the word b[b_steps[j] + n], plus bias[n] and addend[c_rows[i] + n] where given.
// `addend` may be `c`.
typedef struct {
    nn_arithmetic arithmetic;
    int rows, columns, steps;
    const uint8_t *a;
    int zero; // what the bytes of `a` lie around; it changes only the speed
    const int *a_rows, *a_steps;
    const uint32_t *b;
    const int *b_steps;
    float *c;
    const int *c_rows;
    float scale;
    const float *bias, *addend;
    bool rectify; // negative results become 0
} nn_product;

void nn_multiply(const nn_product *product);

#endif
